"""One request's readings, the best first."""

from dataclasses import dataclass

from bot.model.reader import filling, safeguards, scoring
from bot.model.reader.classifier import classifier_for
from bot.model.reader.draft import Draft
from bot.model.reader.thread import Call, Thread
from bot.model.reader.values import Values
from tools.kit.context import ToolContext
from tools.kit.finding import Reading
from tools.kit.registry import Registry
from tools.language.message import Message

MOST_TRIED = 14  # Of the tools that the classifier finds likeliest.
# A rival whose score is closer than this to the best is also likely. By whether the rival is a write.
CLOSE = {True: 2.5, False: 0.3}
CLOSE_FOR_A_LONG_SHOT = 1.8  # For a write that the words hardly suggest.
FAR = 5  # Beyond this, no tool is a rival.
# How many times the best's chance another tool has. A ratio stays the same however many tools share the chances.
LIKELIER = 1.5
FAR_LIKELIER = 8


@dataclass(frozen=True)
class Ranking:
    values: Values
    drafts: list[Draft]  # Those that are likelier than no tool at all.
    scores: list[float]
    tried: list[Draft]  # Those too that are not.

    @property
    def best(self) -> Draft | None:
        return self.drafts[0] if self.drafts else None

    @property
    def likeliest_by_its_words(self) -> Draft:
        """The classifier's own choice."""
        return max(self.tried, key=lambda draft: draft.chance)

    @property
    def rival(self) -> Draft | None:
        """Another that scores nearly as well as the best, and that accounts for the message as fully."""
        others = zip(self.drafts[1:], self.scores[1:], strict=True)
        close = (draft for draft, score in others if self._is_close(draft, self.scores[0] - score))
        return next(filter(self._accounts_as_fully, close), None) or self._asked_for_instead

    @property
    def _asked_for_instead(self) -> Draft | None:
        """The write that the verb plainly asks for, if the best leads only as it has a place for some value.

        Accepting takes no price, and yet "accept it at 2m" closes no deal.
        """
        best, asked = self.best, self.likeliest_by_its_words
        if not best or best.earlier or asked.chance < best.chance * LIKELIER:
            return None
        is_ordered = asked.tool.is_a_write and asked.has_its_verb and asked.is_complete and not asked.takes_anything
        has_the_same_words = set(best.asking) <= set(asked.asking)
        return asked if is_ordered and has_the_same_words and not safeguards.is_negated(asked) else None

    def _is_close(self, other: Draft, margin: float) -> bool:
        """A write that no verb of its own asks for is also rivalled by any tool that the words suggest more."""
        best = self.drafts[0]
        is_inferred = best.tool.is_a_write and not best.has_its_verb and not best.earlier
        is_likelier = other.chance > best.chance * (1 if other.tool.is_a_write else LIKELIER)
        if is_inferred and is_likelier and len(other.stated) >= len(best.stated) and margin < FAR:
            return True
        is_a_long_shot = other.chance * FAR_LIKELIER < best.chance and margin > CLOSE_FOR_A_LONG_SHOT
        return other.is_complete and margin < CLOSE[other.tool.is_a_write] and not is_a_long_shot

    def _accounts_as_fully(self, other: Draft) -> bool:
        """Free text uses any word, so a word that only it has used does not count against a likelier tool."""
        best = self.drafts[0]
        excused = best.in_free_text if other.chance > best.chance else set()
        return excused.issuperset(other.unused) and not other.takes_anything


def rank(ctx: ToolContext, registry: Registry, text: str, thread: Thread) -> Ranking:
    tools = [tool for tool in registry if tool.examples]
    latest = thread.latest
    message = Message(text, is_a_correction=bool(latest and (latest.is_open or latest.is_undone)))
    values = Values(Reading(message, ctx, thread.shown(ctx)), tools)
    chances = classifier_for(registry).chances(message, ignoring=values.inside_names, names=values.inside_full_names)
    likeliest = sorted(chances, key=chances.__getitem__, reverse=True)[:MOST_TRIED]
    worth_trying = (tool for tool in tools if tool.name in likeliest or thread.to_follow(tool))
    tried = [filling.fill(tool, values, chances[tool.name], thread.to_follow(tool)) for tool in worth_trying]
    scored = sorted(((scoring.of_draft(each), each) for each in tried), key=lambda each: -each[0])
    is_a_whole_order = scored[0][1].has_its_verb and scored[0][1].is_complete
    for score, draft in scored:
        # While a card is open, "Karim will take her" is about that card.
        is_awaited = bool(latest and (latest.missing or (latest.is_open and not is_a_whole_order)))
        is_unrivalled = draft is scored[0][1] or is_awaited or _is_only_a_period(draft)
        if draft.earlier and draft.earlier is latest and is_unrivalled and _only_follows_up(draft):
            return Ranking(values, [draft], [score], tried)
    least = scoring.of_no_tool(values, chances[likeliest[0]])
    likely = [(score, draft) for score, draft in scored if score > least]
    if likely and _is_better_read(likely[0][1], [draft for _score, draft in likely[1:]], latest):
        likely = [(score, draft) for score, draft in likely if not draft.tool.is_a_write]
    return Ranking(values, [draft for _score, draft in likely], [score for score, _draft in likely], tried)


def _is_better_read(best: Draft, others: list[Draft], latest: Call | None) -> bool:
    """A question asks for no change, and nor do bare values, so long as some read takes the very same words."""
    if not best.tool.is_a_write:
        return False
    has_only_a_subject = best.lacks_a_change and not best.has_its_verb and "change" not in best.message.terms
    reads = [each for each in others if not each.tool.is_a_write and not each.takes_anything]
    if best.missing and not best.is_ordered and any(_has_the_better_claim(each, best) for each in reads):
        return True
    telling = {at for at in best.used if best.message.term(at) != "it"}
    alike = [each for each in reads if each.is_complete and not each.unused and each.used >= telling]
    # After a payment plan, "try it with 3m down" asks for another plan, and changes no listing.
    again = (
        each for each in alike if latest and each.tool is latest.tool and any(slot.is_required for slot in each.slots)
    )
    goes_on = any(not slot.is_required for each in again for slot in each.given)
    is_unordered = not best.is_ordered or has_only_a_subject or (goes_on and not best.has_its_verb)
    is_unordered |= bool(best.missing and best.unused) and not (best.has_its_verb or best.earlier)  # "Liked viewings"
    return bool(alike) and (is_unordered or safeguards.is_questioned(best))


def _is_only_a_period(draft: Draft) -> bool:
    """As "for last month" is, which asks for the last answer again, whichever tool such words mostly go with."""
    rest = (word for at, word in enumerate(draft.message.words) if at not in draft.used and not word.is_break)
    says_no_more = all(word.term in ("for", "in", "of", "the", "and", "instead", "please") for word in rest)
    is_a_period = {slot.name for slot in draft.given} <= {"day", "until", "language"}
    return is_a_period and says_no_more and not draft.tool.is_a_write and not draft.values.actions_and_topics


def _has_the_better_claim(read: Draft, write: Draft) -> bool:
    """Whether the words suggest it more, and it takes every value that the write does."""
    taken = {at for found in write.stated for at in found.words}
    return bool(taken) and read.is_complete and read.chance > write.chance * LIKELIER and read.used >= taken


def _only_follows_up(draft: Draft) -> bool:
    """Whether it just answers our question, or changes the last call."""
    assert draft.earlier
    message = draft.message
    if not (draft.given or draft.dropped) or (draft.takes_anything and not draft.earlier.missing):
        return False
    is_about_the_card = "it" in message.terms and draft.earlier.is_open  # "Move it to 6" changes the card.
    tolerated = set(message.places_of("move")) if is_about_the_card else set()
    if {*draft.values.actions_and_topics, *draft.unused} - draft.used - tolerated:
        return False
    draft.used.update(tolerated)
    return True
