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
    opening = _("Here is one that may suit you:") if len(adverts) == 1 else _("Here are some that may suit you:")
    texts = []
    for wording in (_in_full, _in_brief):
        body = joined("\n\n", [opening, *map(wording, adverts)])
        texts.append(say(letter(ctx, customer.name if customer else None, body), language))

    phone = customer.phone if customer else None
    links = {text: phones.whatsapp_link(phone, text, LONGEST_LINK) for text in texts}
    text = next((each for each in texts if _holds_its_text(links[each])), texts[0])
    return SharedListings(text=text, whatsapp=links[text], note=note_beside(links[text]))


def note_beside(link: str) -> str:
    if _holds_its_text(link):
        return _("Nothing is sent until you send it in WhatsApp.")
    return _("It is too long for the button, so copy it from here.")


def letter(ctx: ToolContext, name: str | None, body: str) -> str:
    """With a greeting and the sender's signature."""
    greeting = _("Hello {name},", name=name) if name else _("Hello,")
    signature = joined("\n", [ctx.user.name if ctx.own_agent_id else None, ctx.org.firm_name])
    return joined("\n\n", [joined("\n", [greeting, body]), signature])


def _holds_its_text(link: str) -> bool:
    return "?text=" in link


def _in_full(advert: Advert) -> str:
    state = [advert.details.get(FIELDS["finishing"].label), *advert.amenities[:4]]
    delivery, permit = (advert.details.get(FIELDS[name].label) for name in ("delivery", "permit"))
    lines = [
        joined(" · ", [joined(" ", [advert.title, advert.purpose]), advert.place]),
        joined(" · ", [advert.size, *state]),
        joined(" · ", [advert.price, advert.cheques, _("ref {ref}", ref=advert.ref)]),
        advert.plans_in_brief(),
        delivery and joined(": ", [FIELDS["delivery"].label, delivery]),
        permit and joined(": ", [FIELDS["permit"].label, permit]),
        advert.url,
    ]
    return joined("\n", lines)


def _in_brief(advert: Advert) -> str:
    return joined(" · ", [advert.title, advert.place, advert.price, advert.ref])
