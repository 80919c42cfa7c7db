"""What the embedded model puts into the transcript: a call, a question, or what it can do. It words no result."""

from collections.abc import Iterable

from bot.agent import items
from bot.model.embedded.fitting import Fit
from bot.model.embedded.slots import Slot
from bot.model.embedded.thread import AWAITS
from store.engine.tables import Json
from tools.kit.registry import Tool
from tools.language.message import Message, Word
from tools.language.phrases import _, joined, say
from tools.language.text import is_arabic, shorten

MOST_EXAMPLES = 5


def for_fit(fit: Fit, language: str) -> list[Json]:
    if _has_two_requests(fit) or (fit.tool.is_a_write and _has_two_subjects(fit)):
        one_at_a_time = _("I can do one thing at a time. Please send each request as its own message.")
        return [items.answer(say(one_at_a_time, language))]
    lines: list[str] = []
    if unused := _unused_phrases(fit):
        lines.append(_("I didn't use: {words}", words=shorten(" · ".join(unused), 300)))
    for word in (fit.values.message.words[at] for at in sorted(fit.used)):
        if word.is_mended and _is_a_value(fit, word):
            typed = fit.values.message.text[word.start : word.end]
            lines.append(_("I read “{typed}” as “{meant}”.", typed=typed, meant=word.key))
    replaces = fit.earlier.call_id if fit.earlier and fit.tool.is_a_write else None
    if fit.missing or fit.lacks_a_change:
        lines.append(
            joined(" ", map(_question, _to_ask(fit.missing))) if fit.missing else _("Change what, and to what?")
        )
        missing = [slot.name for slot in fit.missing] or ["change"]
        draft = {"tool": fit.tool.name, "arguments": fit.arguments, "missing": missing, "replaces": replaces}
        return [items.answer(say(joined("\n", lines), language)) | {AWAITS: draft}]
    call = items.call(fit.tool.name, fit.arguments) | ({items.REPLACES: replaces} if replaces else {})
    return [items.answer(say(joined("\n", lines), language)), call] if lines else [call]


def for_no_tool(message: Message, tools: Iterable[Tool], language: str) -> list[Json]:
    if any(word.is_telling for word in message.words):
        opening = _("I didn't understand that, or it is not something I can do. These work:")
    else:
        opening = _("I'm here. You can say things like:")
    # Those with the most examples are the most used.
    by_use = sorted(tools, key=lambda tool: (-len(tool.examples), not any(map(is_arabic, tool.examples))))
    in_language = ([each for each in tool.examples if is_arabic(each) == (language == "ar")] for tool in by_use)
    examples = [each[0] for each in in_language if each][:MOST_EXAMPLES]
    return [items.answer("\n".join([say(opening, language), *(f"• {example}" for example in examples)]))]


def _is_a_value(fit: Fit, word: Word) -> bool:
    """Names and free text are taken as they were typed."""
    words = fit.values.message.words
    read = (given for slot, given in fit.given.items() if not slot.finder.is_text and not slot.finder.is_name)
    return not word.term and any(words[at] is word for given in read for found in given for at in found.words)


def _to_ask(missing: list[Slot]) -> list[Slot]:
    """Free text is asked for by itself, since the whole of the next message is its answer."""
    return [slot for slot in missing if not slot.finder.is_text] or missing[:1]


def _question(slot: Slot) -> str:
    if slot.finder.question is not None:
        return slot.finder.question
    return _("Which {name}?", name=slot.name.replace("_", " "))


def _has_two_requests(fit: Fit) -> bool:
    """As in "cancel Sara's and book Omar": one side of an "and" asks for something that this call does not do."""
    message, unused = fit.values.message, set(fit.unused)
    actions = [at for at, word in enumerate(message.words) if word.kind == "actions" and at not in fit.used]
    actions += [at for at in message.places_of("change") if at > 1 and _has_spare_values(fit, after=at)]
    for action in actions:
        joint = message.before(action, skipping=("please", "instead", "me", "is"))
        if message.term(joint) != "and" or not any(word.is_telling for word in message.words[:joint]):
            continue
        first_half = [at for at in range(joint) if at in unused or fit.takes_anything]
        is_left_undone = any(at in fit.values.stated_words or message.words[at].kind == "actions" for at in first_half)
        earlier_terms = {message.term(at) for at in actions if at < joint}
        if earlier_terms == {message.term(action)} and action not in unused and not fit.spare:
            continue  # As in "he agreed, so go ahead and accept".
        is_another_action = bool(earlier_terms - {message.term(action)})
        if action in unused or message.term(action) == "change" or is_left_undone or is_another_action:
            return True
    return False


def _has_spare_values(fit: Fit, after: int) -> bool:
    return any(at > after and at in fit.values.stated_words for at in fit.unused)


def _has_two_subjects(fit: Fit) -> bool:
    """As in "S1001 and S1002 are sold", or "cancel both"."""
    message = fit.values.message
    for slot, spare in fit.spare:
        if not spare.words:
            continue
        beside = (message.before(spare.words[0], skipping=("the", "for", "to")), spare.words[-1] + 1)
        is_joined = spare.is_one_of_several or "and" in map(message.term, beside)
        if slot.is_required and not slot.finder.is_text and is_joined:
            return True
    return False


def _unused_phrases(fit: Fit) -> list[str]:
    """Each run of unused words, with the little words that belong to it: "with a view"."""
    message = fit.values.message
    ends_of_numbers = {each.start: each.end for each in fit.values.reading.quantities}
    runs: list[range] = []
    for at in fit.unused:
        start, end = at, ends_of_numbers.get(at, at + 1)
        while start > 0 and start - 1 not in fit.used and _leads_in(message, start - 1):
            start -= 1
        while start < at and message.term(start) in ("and", "is", "me"):
            start += 1
        if end < len(message.words) and end not in fit.used and message.words[end].kind == "fields":
            end += 1
        if runs and start <= runs[-1].stop:
            earlier = runs.pop()
            start, end = earlier.start, max(end, earlier.stop)
        runs.append(range(start, end))
    return [message.typed(run) for run in runs]


def _leads_in(message: Message, at: int) -> bool:
    word = message.words[at]
    return word.kind in ("small", "fields") or word.key == "-"
