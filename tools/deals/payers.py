"""Those who pay a commission: what people call them, and how they are shown."""

from store.brokerage.deals import DealKind, Payer
from tools.language.phrases import _
from tools.language.vocabulary import Lexicon

BOTH = "both"
NOBODY = ("none", "nobody", "no one", "محدش", "لا احد")
PAYERS = Lexicon(
    {
        Payer.BUYER.value: [
            *("the buyer", "tenant", "the tenant", "client", "the client", "customer", "the customer"),
            *("المشتري", "مشتري", "المستأجر", "مستأجر", "العميل", "عميل"),
        ],
        Payer.SELLER.value: [
            *("the seller", "landlord", "the landlord", "owner", "the owner", "vendor"),
            *("البائع", "البايع", "بائع", "بايع", "المالك", "مالك", "المؤجر", "مؤجر"),
        ],
        Payer.DEVELOPER.value: ["the developer", "المطور", "مطور", "الشركة المطورة"],
        BOTH: [
            *("both sides", "both parties", "each side", "buyer and seller", "tenant and landlord"),
            *("الطرفين", "طرفين", "كل طرف", "الاتنين", "البائع والمشتري"),
        ],
    }
)
_OF_A_SALE = {Payer.BUYER: _("the buyer"), Payer.SELLER: _("the seller"), Payer.DEVELOPER: _("the developer")}
_OF_A_LETTING = _OF_A_SALE | {Payer.BUYER: _("the tenant"), Payer.SELLER: _("the landlord")}


def payer_name(payer: Payer, developer: str | None, kind: DealKind) -> str:
    """A seller is never named, as that is for the listing's holder alone."""
    if payer == Payer.DEVELOPER and developer:
        return developer
    return (_OF_A_SALE if kind == DealKind.SALE else _OF_A_LETTING)[payer]
