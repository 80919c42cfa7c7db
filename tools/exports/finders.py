"""How the reader finds which list is wanted as a workbook."""

import json
from collections.abc import Iterator

from store.engine.tables import Json
from tools.exports import lists
from tools.kit.finding import Found, Reading, Shown
from tools.language import speech
from tools.language.text import fold
from tools.language.vocabulary import Lexicon
from tools.reports.finders import report_subjects

NAMES = Lexicon(
    {
        "listings": ["listing", "properties", "stock", "inventory", "units", "homes", "عقارات", "وحدات", "مخزون"],
        "customers": ["customer", "clients", "client", "leads", "contacts", "عملاء", "عملائي", "زباين", "زبائن"],
        "viewings": ["viewing", "appointments", "معاينات", "مواعيد"],
        "offers": ["bids", "عروض"],
        "deals": ["commissions", "صفقات", "صفقاتي", "عمولات"],
        "payments": ["receipts", "ledger", "transactions", "مدفوعات", "دفعات", "مقبوضات"],
        "report": ["figures", "تقرير"],
        "tenancies": ["leases", "عقود الإيجار", "عقود"],
        "cheques": ["checks", "شيكات"],
        "registrations": ["تسجيلات"],
    }
)
_FORMATS: tuple[str, ...] = ("excel", "xlsx", "xls", "spreadsheet", "workbook", "csv", "export", "download", "sheet")
_FORMATS += tuple(map(fold, ("إكسل", "اكسيل", "شيت", "صدر", "تصدير")))
_STATES = ("due", "collected", "fell_through", "sold", "rented", "hot", "won", "lost", "cancelled")
_PASSING = ("page", "limit", "about", "against", "against_until")


def kinds(reading: Reading) -> Iterator[Found]:
    """With no list named, it is the one that was shown last."""
    formats = reading.message.places_of_words(*_FORMATS)
    if not formats or {"import", "link", "unlink", "undo"} & reading.message.terms:
        return
    if named := _named(reading):
        yield Found(named.value, [*named.words, *formats])
    elif last := _last_list(reading):
        yield Found(last[0], formats)


def filters(reading: Reading) -> Iterator[Found]:
    """Those of the list that is pointed at, or else a state that the list's own tool takes, as in "unpaid deals"."""
    for kind in reading.found(kinds):
        if not _named(reading) and (last := _last_list(reading)):
            yield from (Found(pair, [], is_one_of_several=True) for pair in _as_pairs(last[1].arguments))
            continue
        arguments = lists.sources()[kind.value].tool.schema["parameters"]["properties"]
        for name in arguments.keys() & {"status", "stage"}:
            states = Lexicon(
                {each: speech.CHOICES[each] for each in _STATES if each in arguments[name].get("enum", ())}
            )
            for words, state in reading.message.phrases(states.exactly):
                if set(words).isdisjoint(kind.words):
                    yield Found(f"{name}={state}", words)


def _named(reading: Reading) -> Found | None:
    known = lists.sources()
    said = reading.message.phrases(lambda phrase: NAMES.exactly(phrase) or (phrase if phrase in known else None))
    nouns = [Found(kind, words) for words, kind in said if kind in known]
    for subject in (each for each in reading.found(report_subjects) if each.value != "deals" or not nouns):
        words = [*subject.words, *(at for each in nouns if each.value == "report" for at in each.words)]
        return Found("payments" if subject.value == "deals" else subject.value, words)
    is_a_report = [each for each in nouns if each.value == "report"]
    return next(iter(is_a_report or nouns), None)


def _last_list(reading: Reading) -> tuple[str, Shown] | None:
    for shown in reading.thread:
        about = shown.arguments.get("about", "deals")
        for kind, source in lists.sources().items():
            if source.tool.name == shown.tool and source.arguments.get("about", about) == about:
                return kind, shown
    return None


def _as_pairs(arguments: Json) -> Iterator[str]:
    for name, value in arguments.items():
        if name not in _PASSING and value is not None:
            written = ", ".join(map(str, value)) if isinstance(value, list) else value
            yield f"{name}={written if isinstance(written, str) else json.dumps(written)}"
