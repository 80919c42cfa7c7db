"""The campaign and the advert that brought a customer, as a person types them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, NamedTuple

from store.brokerage import campaigns, enquiries
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.engine.db import Condition, Db
from tools.kit.arguments import Line
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.hooks import Consequence
from tools.kit.views import filled
from tools.language import wording
from tools.language.money_talk import any_of, compiled, words_of
from tools.language.phrases import _
from tools.language.text import fold

LABELS = {"campaign": _("Campaign"), "advert": _("Advert")}

_CAMPAIGN = any_of(("campaign", "حملة", "كامبين"))
_ENDS_A_NAME = """
    a an the our my this that each every which what by per his her their one
    from on of for in to via through with and is was as until last best
    report spend cost costs results today yesterday phone note advert ad set show
    في من على عن لحد الشهر شهر النهارده امبارح اليوم أمس رقمه رقمها إعلان كام كم
    جابت كلفت كلفتنا أحسن أفضل دي هذه كانت
"""
_WORD = rf"(?!{any_of(_ENDS_A_NAME.split())})(?!\d+(?:[.,]\d|k\b|m\b| ?[أا]لف)|\d{{5}})\w[\w&|-]*(?![\w'’])"
_NAME = rf"(?P<name>{_WORD}(?: {_WORD}){{0,3}})"
_QUOTED = r"[\"“«](?P<name>[^\"”»]+)[\"”»]"
_WAY_IN = any_of(("from", "on", "for", "of", "via", "through", "to", "the", "our"))
_WRITTEN = (
    compiled(rf"{_CAMPAIGN}:? {_QUOTED}"),
    compiled(rf"{_QUOTED} {_CAMPAIGN}"),
    compiled(rf"{_WAY_IN} {_NAME} campaign\b"),
    compiled(rf"{_CAMPAIGN}(?: ?[:=]| is| was| to)? {_NAME}"),
)
_ADVERT = compiled(rf"(?:{any_of(('advert', 'ad', 'إعلان'))} ?[:=]|\badvert\b|(?<=[,،] )(?:ad|[إا]علان)\b) {_NAME}")


class CameBy(NamedTuple):
    """What is said of how one enquiry came."""

    source: str | None = None
    campaign: str | None = None
    advert: str | None = None

    def facts(self) -> dict[str, str]:
        return filled({_("Source"): self.source, LABELS["campaign"]: self.campaign, LABELS["advert"]: self.advert})


def key_of(name: str) -> str:
    """Spellings that differ only by case or spacing are one. A sign is kept, as "Villas" is not "Villas+"."""
    return "".join(fold(name).split())


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """By their keys. The first that is given is the usual one."""
    return {key_of(name): name for name in reversed(list(names))}


def came_by(db: Db, campaign: str) -> Condition:
    return campaigns.came_by([each for each in campaigns.spellings(db) if key_of(each) == key_of(campaign)])


def add(ctx: ToolContext, customer: Customer, came_by: CameBy) -> None:
    """Record that they have just enquired."""
    ctx.db.add(Enquiry(customer_id=customer.id, at=ctx.db.now, **came_by._asdict()))


def correction(ctx: ToolContext, customer: Customer, said: dict[str, str | None]) -> Consequence:
    """A correction of their latest enquiry. If they have none, it records how they first came."""
    db = ctx.db
    latest = next(reversed(enquiries.of(db, customer.id)), None) if said else None
    before = {name: getattr(latest, name, None) for name in said}
    changed = {name: value for name, value in said.items() if value != before[name]}

    def apply() -> None:
        if latest:
            db.change(latest, **changed, revision=None)
        else:
            db.add(Enquiry(customer_id=customer.id, at=customer.added_at or db.now, source=customer.source, **changed))
        db.touched.append(customer)
        db.journal.append({"table": "enquiries", "before": before, "after": changed})

    lines: dict[str, str] = {
        LABELS[name]: wording.change(before[name] or _("none"), changed[name] or _("none")) for name in changed
    }
    return Consequence(lines, apply) if changed else Consequence()


def named_campaigns(reading: Reading) -> Iterator[Found]:
    """A name beside the word "campaign". One that the firm has is taken whole, whatever words are in it."""
    message = reading.message
    if not (cues := [at for places, _match in message.matches(compiled(_CAMPAIGN)) for at in places]):
        return
    if known := max(known_campaigns(reading), key=lambda each: len(each.words), default=None):
        # In "the Sahel campaign", the article would make a place of the name.
        article = [at for at in [known.words[0] - 1] if message.term(at) == "the"]
        yield Found(known.value, sorted({*article, *known.words, *cues}))
        return
    for _places, match in (each for pattern in _WRITTEN for each in message.matches(pattern)):
        yield Found(match["name"], sorted({*words_of(message, match, "name"), *cues}))
        return


def known_campaigns(reading: Reading) -> Iterator[Found]:
    db, message = reading.ctx.db, reading.message
    paid_for = campaigns.paid_for(db) if reading.ctx.access.runs_the_office else []
    known = usual_spellings([*campaigns.spellings(db), *paid_for])
    for name in (name for its_key, name in known.items() if its_key in key_of(message.text)):
        for places, _match in islice(message.matches(compiled(any_of([name]))), 1):
            yield Found(name, places)


def named_adverts(reading: Reading) -> Iterator[Found]:
    """Only beside a campaign, as "ad" is also a source, and something to write."""
    for places, match in reading.message.matches(_ADVERT) if reading.found(named_campaigns) else ():
        yield Found(match["name"], places)


Campaign = Annotated[Line, Finder(named_campaigns, _("For which campaign?"), is_name=True)]
Advert = Annotated[Line, Finder(named_adverts, is_name=True)]
