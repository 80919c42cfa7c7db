"""What a brochure says: one listing on a page, or several side by side."""

import re
from collections.abc import Sequence
from datetime import date

from store.brokerage import photos
from store.brokerage.listings import Listing
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import File, Result, for_the_view
from tools.kit.views import View, Words, filled
from tools.language import phones, wording
from tools.language.phrases import _, joined, plural, say
from tools.language.text import is_arabic, one_line, shorten
from tools.listings.details import photos_of
from tools.listings.fields import FIELDS
from tools.listings.plans import schedule
from tools.listings.plans.results import labels
from tools.listings.plans.wording import payments_in_words
from tools.sharing.adverts import Advert
from tools.sharing.printing import Printing, Source

PHOTOS_OF_ONE = 4
LONGEST_DESCRIPTION = 600
_NOT_COMPARED = (FIELDS["phase"].label, FIELDS["sale_type"].label)
_NOT_IN_THE_FONT = re.compile("[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]")  # Emoji and their like would be boxes.


class Brochure(Result):
    file: str
    properties: list[str]
    notes: list[Words] = []
    pdf: bytes = for_the_view()

    @property
    def attachment(self) -> File:
        return File(self.file, self.pdf)

    def view(self) -> View:
        return View(text=_("A brochure of {refs}.", refs=joined(", ", self.properties)), notes=self.notes)


def make(ctx: ToolContext, listings: Sequence[Listing], language: str) -> Brochure:
    adverts = [Advert.of(ctx.db, each) for each in listings]
    content = _frame(ctx) | {"listings": list(map(_listing, adverts)), "rows": _side_by_side(adverts)}
    content["schedules"] = _schedules(adverts[0], ctx.today) if len(adverts) == 1 else []
    sources = tuple(_photos(ctx, each, PHOTOS_OF_ONE if len(listings) == 1 else 1) for each in listings)
    printed = ctx.errands.result(Printing(to_json(_worded(content, language)), language, sources))

    notes: list[str] = []
    if printed.unfetched:
        count = plural("{n} photo", "{n} photos", len(printed.unfetched))
        notes.append(_("It lacks {count}. {cause}", count=count, cause=printed.unfetched[0]))
    if not (ctx.user.phone or ctx.user.email):
        notes.append(_("It has no phone for you. Tell me yours, and I will put it on the next."))
    if not ctx.org.firm_name:
        notes.append(_("It has no name for the firm. A manager can set one in the settings."))
    refs = [each.ref for each in listings]
    stem = re.sub(r"[^\w-]+", "_", "-".join(refs))[:80]
    return Brochure(file=f"{stem}-{language}.pdf", properties=refs, notes=notes, pdf=printed.pdf)


def _frame(ctx: ToolContext) -> Json:
    agent = ctx.user
    return {
        "firm": ctx.org.firm_name or "",
        "agent": agent.name if ctx.own_agent_id else "",
        "contacts": list(filter(None, [agent.phone and phones.spaced(agent.phone), agent.email])),
        "words": {
            "details": _("Details"),
            "plan": _("Payment plan"),
            "comparison": _("Side by side"),
            "viewing": _("To arrange a viewing"),
            "assumed": _("There is no interest. Fees are not included."),
            "schedule": _("Payment schedule"),
            "dated": _(
                "The dates are for a contract signed on {day}. There is no interest.", day=wording.day(ctx.today)
            ),
            "as_of": _("As of {day}. Prices and availability may change.", day=wording.day(ctx.today)),
        },
    }


def _listing(advert: Advert) -> Json:
    description = shorten(one_line(advert.description), LONGEST_DESCRIPTION)
    return {
        **{name: getattr(advert, name) for name in ("title", "purpose", "place", "price", "amenities")},
        "ref": _("ref {ref}", ref=advert.ref),
        "headlines": list(advert.headlines.items()),
        "details": list(advert.details.items()),
        "plan": list(advert.plan_in_full().items()),
        "description": description,
        "description_is_arabic": is_arabic(description),
    }


def _schedules(advert: Advert, signed: date) -> list[Json]:
    """One for each plan that has a schedule."""
    found = []
    for place, plan in enumerate(advert.plans, 1):
        if not plan.parts:
            continue
        payments = schedule.payments(plan, plan.parts, signed, advert.delivery)
        rows = [
            [label, each.when, wording.money(each.amount, plan.currency)]
            for label, each in zip(labels(payments), payments, strict=True)
        ]
        name = _("Plan {number}", number=place) if len(advert.plans) > 1 else _("Payment plan")
        total = wording.money(plan.price, plan.currency)
        caveat = _("The developer's contract has the real dates of what is still owed.") if plan.is_a_resale else None
        found.append(
            {"name": name, "terms": joined(". ", [payments_in_words(plan), caveat]), "rows": rows, "total": total}
        )
    return found


def _side_by_side(adverts: Sequence[Advert]) -> list[list[str]]:
    """A row for each fact that any of them has."""
    groups = (
        [each.headlines for each in adverts],
        [each.details | filled({_("Has"): joined(", ", each.amenities)}) for each in adverts],
        [each.plan_in_full() for each in adverts],
        [{FIELDS["more_plans"].label: f"{len(each.plans) - 1}"} if each.plans[1:] else {} for each in adverts],
    )
    rows = []
    for facts in groups:
        fullest_first = sorted(facts, key=len, reverse=True)
        for label in dict.fromkeys(label for each in fullest_first for label in each if label not in _NOT_COMPARED):
            rows.append([label, *(each.get(label, "–") for each in facts)])
    return rows


def _photos(ctx: ToolContext, listing: Listing, most: int) -> tuple[Source, ...]:
    dropped: list[Source] = [each.jpeg for each in photos.of(ctx.db, listing.id)[:most]]
    return (*dropped, *photos_of(listing))[:most]


def _worded(content: object, language: str) -> object:
    match content:
        case str():
            return _NOT_IN_THE_FONT.sub("", say(content, language))
        case dict():
            return {name: _worded(each, language) for name, each in content.items()}
        case list() | tuple():
            return [_worded(each, language) for each in content]
    return content
