"""What the reader puts into the transcript: a call, or a question in its place. It words no result."""

from itertools import count, takewhile

from bot.agent import items
from bot.model.reader.courtesies import examples_in
from bot.model.reader.draft import Draft
from bot.model.reader.safeguards import Doubt
from bot.model.reader.slots import Slot
from bot.model.reader.thread import AWAITS, CONSENT, Call
from store.engine.tables import Json
from tools.kit.registry import Tool
from tools.language.message import Message, Word
from tools.language.phrases import _, joined, say
from tools.language.text import shorten


def call(tool: Tool, arguments: Json, *, replaces: str | None) -> Json:
    return items.call(tool.name, arguments) | ({items.REPLACES: replaces} if replaces else {})


def calling(draft: Draft, language: str) -> list[Json]:
    remarks = _remarks(draft)
    said = [items.answer(say(joined("\n", remarks), language))] if remarks else []
    return [*said, call(draft.tool, draft.arguments, replaces=_replaced(draft))]


def asking_for_the_rest(draft: Draft, language: str) -> list[Json]:
    """Free text is asked for by itself, since the whole of the next message is its answer."""
    wanted = [slot for slot in draft.missing if not slot.finder.is_text] or draft.missing[:1]
    question = joined(" ", map(_question, wanted)) if wanted else _("Change what, and to what?")
    return _asking(draft, question, [slot.name for slot in draft.missing] or ["change"], language)


def asking_for_consent(draft: Draft, doubt: Doubt, language: str) -> list[Json]:
    if doubt is Doubt.UNUSED_WORDS:
        question = _("Shall I go ahead without that? Say yes, or put it another way.")
    else:
        found = next(each for given in draft.given.values() for each in given if each.evidence == "guessed")
        question = _(
            "Does “{typed}” mean {meant}? Say yes, or put it another way.",
            typed=draft.message.typed(found.words),
            meant=found.value,
        )
    return _asking(draft, question, [CONSENT], language)


def nothing_changed(doubt: Doubt, language: str) -> list[Json]:
    if doubt is Doubt.NEGATED:
        line = _("I have changed nothing. Is there something that you do want done?")
    else:
        line = _("That may be only a question, so I have changed nothing. Do you want it done? Then tell me to.")
    return [items.answer(say(line, language))]


def nothing_open(language: str) -> list[Json]:
    line = _("There is no card or question open here, so I have changed nothing. Answer any other card in its thread.")
    return [items.answer(say(line, language))]


def dropping_the_question(language: str) -> list[Json]:
    return [said | {AWAITS: None} for said in nothing_changed(Doubt.NEGATED, language)]


def asking_anew(card: Call, slot: Slot, language: str) -> list[Json]:
    """For one of a card's values. The others are kept on the question."""
    assert card.tool
    others = {name: value for name, value in card.arguments.items() if name != slot.name}
    kept = {"tool": card.tool.name, "arguments": others, "missing": [slot.name], "replaces": card.call_id}
    return [items.answer(say(_question(slot), language)) | {AWAITS: kept}]


def which_of(tools: list[Tool], language: str) -> list[Json]:
    examples = joined(_(" or "), [_("“{words}”", words=examples_in(language, each)[0]) for each in tools])
    question = _("I am not sure what you want done. Is it like {examples}? Please say it that way.", examples=examples)
    return [items.answer(say(question, language))]


def one_at_a_time(language: str) -> list[Json]:
    question = _("That is more than one request, and I take one thing at a time. Which shall I do first?")
    return [items.answer(say(question, language))]


def _asking(draft: Draft, question: str, missing: list[str], language: str) -> list[Json]:
    """The draft is kept on the question, for the next message to complete."""
    kept = {"tool": draft.tool.name, "arguments": draft.arguments, "missing": missing, "replaces": _replaced(draft)}
    if draft.strangers:  # A "he" in the next message is that person.
        first = min(draft.strangers)
        name = draft.message.typed(takewhile(draft.strangers.__contains__, count(first)))
        kept["about"] = {"customer": name.removesuffix("'s").removesuffix("’s")}
    return [items.answer(say(joined("\n", [*_remarks(draft), question]), language)) | {AWAITS: kept}]


def _replaced(draft: Draft) -> str | None:
    return draft.earlier.call_id if draft.earlier and draft.tool.is_a_write else None


def _remarks(draft: Draft) -> list[str]:
    """What was passed over, and what was read as a typo."""
    lines: list[str] = []
    if unused := _unused_phrases(draft):
        lines.append(_("I didn't use: {words}", words=shorten(" · ".join(unused), 300)))
    for word in (draft.message.words[at] for at in sorted(draft.used)):
        if word.is_mended and _is_a_value(draft, word):
            typed = draft.message.text[word.start : word.end]
            lines.append(_("I read “{typed}” as “{meant}”.", typed=typed, meant=word.key))
    return lines


def _is_a_value(draft: Draft, word: Word) -> bool:
    """Names and free text are taken as they were typed."""
    words = draft.message.words
    read = (given for slot, given in draft.given.items() if not slot.finder.is_text and not slot.finder.is_name)
    return not word.term and any(words[at] is word for given in read for found in given for at in found.words)


def _question(slot: Slot) -> str:
    if slot.finder.question is not None:
        return slot.finder.question
    return _("Which {name}?", name=slot.name.replace("_", " "))


def _unused_phrases(draft: Draft) -> list[str]:
    """Each run of unused words, with the little words that belong to it: "with a view"."""
    message = draft.message
    ends_of_numbers = {each.start: each.end for each in draft.values.reading.quantities}
    runs: list[range] = []
    for at in draft.unused:
        start, end = at, ends_of_numbers.get(at, at + 1)
        while start > 0 and start - 1 not in draft.used and _leads_in(message, start - 1):
            start -= 1
        while start < at and message.term(start) in ("and", "is", "me"):
            start += 1
        if end < len(message.words) and end not in draft.used and message.words[end].kind == "fields":
            end += 1
        if runs and start <= runs[-1].stop:
            earlier = runs.pop()
            start, end = earlier.start, max(end, earlier.stop)
        runs.append(range(start, end))
    return [message.typed(run) for run in runs]


def _leads_in(message: Message, at: int) -> bool:
    word = message.words[at]
    return word.kind in ("small", "fields") or word.key == "-"
