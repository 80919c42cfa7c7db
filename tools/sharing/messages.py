"""A message about some listings, ready for WhatsApp."""

from collections.abc import Sequence

from store.brokerage.customers import Customer
from tools.kit.context import ToolContext
from tools.kit.results import Result
from tools.kit.views import Link, View, Words
from tools.language import phones
from tools.language.phrases import _, joined, say
from tools.listings.fields import FIELDS
from tools.sharing.adverts import Advert

LONGEST_LINK = 3000  # A Slack button's. An Arabic letter takes six characters of it.


class SharedListings(Result):
    text: str
    whatsapp: str
    note: Words

    def view(self) -> View:
        button = Link(_("Open in WhatsApp"), self.whatsapp, is_button=True)
        return View(_("To send the customer"), text=self.text, notes=[self.note], links=[button])


def compose(ctx: ToolContext, adverts: Sequence[Advert], customer: Customer | None, language: str) -> SharedListings:
    """In full if that fits in the button, or else in brief. If neither does, in full, to be copied."""
    greeting = _("Hello {name},", name=customer.name) if customer else _("Hello,")
    opening = _("Here is one that may suit you:") if len(adverts) == 1 else _("Here are some that may suit you:")
    signature = joined("\n", [ctx.user.name if ctx.own_agent_id else None, ctx.org.firm_name])
    texts = []
    for wording in (_in_full, _in_brief):
        paragraphs = [joined("\n", [greeting, opening]), *map(wording, adverts), signature]
        texts.append(say(joined("\n\n", paragraphs), language))

    phone = customer.phone if customer else None
    for text in texts:
        if "?text=" in (link := phones.whatsapp_link(phone, text, LONGEST_LINK)):
            return SharedListings(text=text, whatsapp=link, note=_("Nothing is sent until you send it in WhatsApp."))
    return SharedListings(text=texts[0], whatsapp=link, note=_("It is too long for the button, so copy it from here."))


def _in_full(advert: Advert) -> str:
    state = [advert.details.get(FIELDS["finishing"].label), *advert.amenities[:4]]
    delivery = advert.details.get(FIELDS["delivery"].label)
    lines = [
        joined(" · ", [_heading(advert), advert.place]),
        joined(" · ", [advert.size, *state]),
        joined(" · ", [advert.price, _("ref {ref}", ref=advert.ref)]),
        advert.plans_in_brief(),
        delivery and joined(": ", [FIELDS["delivery"].label, delivery]),
        advert.url,
    ]
    return joined("\n", lines)


def _in_brief(advert: Advert) -> str:
    return joined(" · ", [advert.title, advert.place, advert.price, advert.ref])


def _heading(advert: Advert) -> str:
    return joined(" ", [advert.title, advert.purpose])
