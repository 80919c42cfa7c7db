"""A lead in one shape, whichever source it is from. All its text is a stranger's."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field

from store.engine.tables import Json
from tools.language.text import shorten
from tools.lead_sources.labels import Answer
from tools.sheets.headers import spaced

LONGEST_NAME = 200
# The labels that say where a lead came from, the best first.
_ORIGINS = {
    "campaign": ("campaign name", "campaign", "utm campaign", "الحملة", "اسم الحملة", "campaign id"),
    "advert": ("ad name", "advert", "advert name", "ad", "utm content", "الإعلان", "ad id", "creative id"),
    "listing_ref": (
        *("listing reference", "listing ref", "property reference", "property ref", "unit code", "property code"),
        *("كود الوحدة", "كود العقار", "الرقم المرجعي", "reference", "ref", "listing", "listing id", "property id"),
    ),
}
_SECRETS = re.compile(r"(?:.* )?(?:(?:google|api) ?key|secret|password|token|signature|nonce|(?:re)?captcha\b.*)")
_BOOKKEEPING = re.compile(
    r"(?:(?:lead|leadgen|submission|response|entry|entity|event|form|gcl|campaign|adset|adgroup|ad|creative) )?id"
    r"|api version|is test|gclid|fbclid|(?:remote )?ip|user agent|powered by|wpcf\b.*"
    r"|timestamp|(?:created|submitted|received|lead submit) (?:at|time)|event type"
)
_METAS_TEST_ANSWER = "<test lead:"


class Lead(BaseModel):
    answers: list[Answer] = []
    campaign: str | None = None
    advert: str | None = None
    listing_ref: str | None = None
    reply_link: str | None = None
    is_test: bool = False
    # These two are stored beside it.
    key: str = Field("", exclude=True)
    at: datetime | None = Field(None, exclude=True)

    @classmethod
    def of(cls, given: Iterable[Answer]) -> "Lead":
        """Takes out where it came from, and drops secrets and the sender's own bookkeeping."""
        answers = list(dict.fromkeys(given))
        lead = cls(is_test=any(map(_marks_a_test, answers)))
        for name, labels in _ORIGINS.items():
            if found := first_labelled([*answers, *_in_addresses(answers)], labels):
                setattr(lead, name, shorten(found.value, LONGEST_NAME))
                answers = [each for each in answers if each != found]
        lead.answers = [each for each in answers if not _is_dropped(spaced(each.label))]
        return lead

    def stored(self) -> Json:
        return self.model_dump(mode="json", exclude_defaults=True)


def first_labelled(answers: Sequence[Answer], labels: Iterable[str]) -> Answer | None:
    by_label = {spaced(each.label): each for each in reversed(answers)}
    return next(filter(None, (by_label.get(spaced(label)) for label in labels)), None)


def _in_addresses(answers: Iterable[Answer]) -> list[Answer]:
    """The utm fields in the address of the page that the form was on."""
    queries = (each.value.partition("?")[2].partition("#")[0] for each in answers if each.value.startswith("http"))
    found = (pair for query in queries for pair in parse_qsl(query))
    return [Answer(name, value) for name, value in found if name.startswith("utm_") and value.isprintable()]


def _marks_a_test(answer: Answer) -> bool:
    is_googles = answer.label == "is_test" and answer.value.lower() in ("true", "1")
    return is_googles or answer.value.startswith(_METAS_TEST_ANSWER)


def _is_dropped(label: str) -> bool:
    return bool(_SECRETS.fullmatch(label) or _BOOKKEEPING.fullmatch(label))
