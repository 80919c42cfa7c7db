"""Checking what a model wrote against all that its writer may see of the thread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bot.agent import items, sources
from bot.agent.turn import Turn
from bot.figures import references
from bot.figures.check import Checked, Doubt, check
from bot.figures.records import LONGEST_REQUEST, Records
from bot.figures.rows import UNSOURCED
from store.chat.conversations import Entry
from store.engine.database import to_json
from store.engine.tables import Json
from tools.kit.annotations import Sentences
from tools.kit.results import Refusal
from tools.kit.views import View
from tools.language import claims
from tools.language.phrases import _, joined
from tools.language.prose import Prose

FOOTNOTE = _("⚠ marks what is not from the records.")


def checked(turn: Turn, text: str, *, is_for_a_customer: bool = False) -> Checked:
    return check(text, _records(turn), turn.language, partial(_false_claims, turn, is_for_a_customer))


def second_chance(found: Sequence[Doubt]) -> Json:
    reason = (
        "Your last answer was not shown, as the results do not bear out these parts: a figure must be its own row's, "
        "in its currency, unit and period. Your next one is shown in its place. Use references in it."
    )
    return items.check(reason, [doubt.words for doubt in found])


def written_out(turn: Turn, call: Json) -> Json:
    """A call with its references written out. Its doubts go back once for a message, and then reach the card."""
    texts = _checked_arguments(turn, call)
    doubts = [doubt.words for each in texts.values() for doubt in each.doubts]
    if doubts and not was_refused_for_its_sentences(turn):
        hint = "Correct them from the results, and call again."
        raise Refusal(_("Parts of the text are not from the records."), hint=hint, unsourced=doubts)
    given = items.arguments_of(call)
    changed = {name: each.text for name, each in texts.items() if each.text != given[name].strip()}
    return call | {"arguments": to_json(given | changed)} if changed else call


def was_refused_for_its_sentences(turn: Turn) -> bool:
    return any(f'"{UNSOURCED}":[' in entry.item.get("output", "") for entry in turn.own_entries)


def on_a_card(turn: Turn, position: int, card: View) -> View:
    """The marks are for whoever decides. What is sent has none."""
    calls = [entry.item for entry in turn.entries if entry.position == position]
    marked = {
        each.text: each.marked for call in calls for each in _checked_arguments(turn, call).values() if each.doubts
    }
    if not marked:
        return card
    facts = {label: marked.get(fact, fact) for label, fact in card.facts.items()}
    return replace(card, facts=facts, warning=joined(" ", [card.warning, FOOTNOTE]))


def _checked_arguments(turn: Turn, call: Json) -> dict[str, Checked]:
    """Any text may hold references. Figures are checked in those that are the model's own sentences."""
    tool = turn.rules.registry.get(call["name"])
    found = {}
    for name, text in items.arguments_of(call).items() if tool and turn.uses_model else ():
        if isinstance(text, str) and tool and name in tool.marked(Sentences):
            found[name] = checked(turn, text.strip(), is_for_a_customer=True)
        elif isinstance(text, str) and "{" in text:
            written = references.write(text.strip(), _records(turn), turn.language)
            found[name] = Checked(written.text, [Doubt(why, span.end) for span, why in written.unresolved.items()])
    return found


def _records(turn: Turn) -> Records:
    thread = [entry.item for entry in turn.visible(turn.entries)]
    records = sources.in_conversation(turn.conversation.id, thread, turn.origin.at)
    records.currency = turn.org.currency
    for approval in turn.proposed:
        if not turn.rules.registry.find(approval.tool).marked(Sentences):
            records.add(approval.facts)
    return records


def _false_claims(turn: Turn, is_for_a_customer: bool, prose: Prose) -> list[tuple[int, int]]:
    claimed, thread = list(claims.made_in(prose)), turn.visible(turn.entries)
    one_of_each = {claim.kind: claim for claim in claimed}
    done = {kind for kind, claim in one_of_each.items() if _was_done(turn, thread, claim, is_for_a_customer)}
    return [(claim.start, claim.end) for claim in claimed if claim.kind not in done]


def _was_done(turn: Turn, thread: Sequence[Entry], claim: claims.Claim, is_for_a_customer: bool) -> bool:
    """An earlier booking does not bear out "booked" when another has just been asked for."""
    latest = _since_the_request(thread)
    request = _request(thread)
    signs = re.compile("|".join(claim.signs), re.IGNORECASE)
    if is_for_a_customer:  # The user may be passing on news, or the booking may be on the card beside this one.
        is_passed_on = any(each.signs == claim.signs for each in claims.made_in(Prose(request)))
        if not claim.signs or is_passed_on or any(signs.search(each.tool) for each in turn.pending):
            return True
    tries_to_write = any(turn.is_a_write(entry.item) for entry in latest)
    is_news = tries_to_write or (claim.is_own and not claims.asks_what_happened(request))
    for name, result in _outcomes(latest if is_news and not is_for_a_customer else thread):
        is_applied = "approved_by" in result
        if is_applied and signs.search(f"{name} {result}"):
            return True
        is_a_read = "error" not in result and result.get("note") != "Not done." and result != items.AWAITING
        tells_of_the_past = not claim.is_own or not is_news or is_for_a_customer
        if is_a_read and tells_of_the_past and claim.signs and not turn.proposed and signs.search(str(result)):
            return True
    return False


def _since_the_request(thread: Sequence[Entry]) -> Sequence[Entry]:
    asked_at = (at for at in reversed(range(len(thread))) if items.typed_in(thread[at].item) is not None)
    return thread[next(asked_at, 0) :]


def _request(thread: Sequence[Entry]) -> str:
    return (items.typed_in(_since_the_request(thread)[0].item) or "")[:LONGEST_REQUEST]


def _outcomes(entries: Sequence[Entry]) -> Iterator[tuple[str, Json]]:
    for call, result in items.steps(entries):
        if result:
            yield call["name"], result
    for news in filter(None, (items.data_in(entry.item) for entry in entries)):
        yield news.get("outcome_of", ""), news.get("result", news)
