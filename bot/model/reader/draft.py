"""The call that a message would be if it meant one tool, and the words that this would leave unused."""

from dataclasses import dataclass, field
from functools import cached_property

from bot.model.reader.examples import DAYS_OF_NEWS, vocabulary_of
from bot.model.reader.slots import Slot, slots_of
from bot.model.reader.thread import Call
from bot.model.reader.values import Values
from store.engine.tables import Json
from tools.kit.finding import Evidence, Found
from tools.kit.registry import Tool
from tools.language import moods, speech, vocabulary
from tools.language.message import Message

_GENERAL_VERBS = ("change", "give", "call", "forget")  # The last is the term for "drop".
# Verbs that the glossary does not have as actions, or that a finder takes as part of a value.
_OPENING_A_REQUEST = ("give", "called", "register", "ادي", "كلمت", "سجل")
_STATING = ("is", "are", "was", "has", "its", "be", "should be", "فيها", "طلعت")
_LIMITS = ("minimum", "min", "maximum", "max", "at least", "at most", "حد ادني", "اقل حاجه")  # A limit is no price.
_LABELS = ("phone", "email", "commission", "address", "agent")  # Each is expected beside the argument of that name.
_CONTACTS = ("phone", "other_phone", "email")
_DISOWNING = ("wrong", "old", "former", "previous", "invalid", "incorrect", "غلط", "خطا", "قديم", "قديمه")
_DEALS = ("sale", "lease", "rent", "rental", "purchase", "بيع", "ايجار")
_RENTS = ("rent", "rental", "renting", "ايجار")
_EXACT = ("day", "time", "price")
_LOOSELY = ("after", "every", "each", "كل")  # "After 5" is no hour, and "every Monday" no day.
_ENDINGS = ("off_market", "fell_through", "lost", "sold", "rented", "available")
_PRONOUNS = ("one", "واحده", "واحد")  # As in "the Wednesday one".


@dataclass
class Draft:
    tool: Tool
    values: Values
    chance: float  # The classifier's, that this is the tool asked for.
    earlier: Call | None = None  # The call that this one changes.
    given: dict[Slot, list[Found]] = field(default_factory=dict)
    dropped: set[Slot] = field(default_factory=set)
    used: set[int] = field(default_factory=set)
    arguments: Json = field(default_factory=dict)
    strangers: set[int] = field(default_factory=set)  # The words that name a client whom we cannot find.

    @property
    def message(self) -> Message:
        return self.values.message

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.tool)

    @property
    def missing(self) -> list[Slot]:
        needed = (slot for slot in self.slots if slot.is_required and slot.finder.stand_in not in self.arguments)
        return [slot for slot in needed if slot.name not in self.arguments]

    @property
    def needs_a_subject(self) -> bool:
        """Unlike a change to many, which only has filters."""
        return bool(self.tool.required) or any(slot.is_required for slot in self.slots)

    @property
    def lacks_a_change(self) -> bool:
        """Whether it is an update that has its subject and nothing else."""
        has_options = any(not slot.is_required for slot in self.slots)
        return self.tool.name.startswith("update_") and has_options and self.arguments.keys() <= set(self.tool.required)

    @property
    def is_complete(self) -> bool:
        return not self.missing and not self.lacks_a_change

    @cached_property
    def asking(self) -> list[int]:
        """The actions and topics that ask for this tool, such as "cancel" and "viewing"."""
        return [at for at in self.values.actions_and_topics if self.message.term(at) in vocabulary_of(self.tool)]

    @property
    def is_ordered(self) -> bool:
        """Whether some word says that something is to be done, or has happened. Values alone do not."""
        return bool(self.asking or self.earlier) or self.has_a_verb

    @property
    def has_a_verb(self) -> bool:
        """Its own, a general one such as "set", or a state such as "sold"."""
        is_a_choice = any(found.value in speech.CHOICES for found in self.stated if isinstance(found.value, str))
        general = self.message.places_of(*_GENERAL_VERBS) or self.message.places_of_words(*_STATING)
        return self.is_asked_anew or is_a_choice or bool(general)

    @property
    def has_its_verb(self) -> bool:
        return any(self.message.words[at].kind == "actions" for at in self.asking)

    @property
    def is_asked_anew(self) -> bool:
        """Whether it has a verb that makes a request of it, and no mere value."""
        return self.has_its_verb or self.message.key(moods.opening(self.message)) in _OPENING_A_REQUEST

    @property
    def is_about_the_last_rows(self) -> bool:
        """Whether it needs one of the things that the thread has just shown, as "accept it" does after an offer."""
        last = self.values.reading.thread[0].rows if self.values.reading.thread else []
        shown = [row[name] for row in last for name in ("id", "ref") if name in row]
        found = (self.given[slot][0].value for slot in self.slots if slot.is_required and slot in self.given)
        return next(found, None) in shown

    @property
    def stated(self) -> list[Found]:
        """The values that the words themselves give."""
        given = (found for slot, each in self.given.items() if not slot.finder.takes_the_rest for found in each)
        return [found for found in given if found.evidence == "stated"]

    @property
    def spare(self) -> list[tuple[Slot, Found]]:
        """Values that it could have taken, had it not taken another: the Glim of "Smouha or Glim"."""
        return [(slot, found) for slot, found in self.offers("stated") if self.used.isdisjoint(found.words)]

    @property
    def in_free_text(self) -> set[int]:
        texts = (given[0] for slot, given in self.given.items() if slot.finder.is_text and not slot.finder.is_name)
        return {at for found in texts for at in found.words}

    @property
    def unused(self) -> list[int]:
        """The telling words that are neither a value of this call nor a way to ask for it."""
        words = enumerate(self.message.words)
        strange = (at for at, word in words if word.is_telling and not self._is_expected(at))
        # A "not" that nothing has taken account of could reverse a search. A write's are judged by the safeguards.
        doubtful = self._qualifiers if self.tool.is_a_write else self.message.places_of("not")
        return [at for at in sorted({*strange, *doubtful}) if at not in self.used]

    @property
    def _qualifiers(self) -> list[int]:
        """Words that are elsewhere harmless, but that here may make a value mean something else."""
        message = self.message
        found = message.places_of_words(*_LIMITS)
        exact = (given[0] for slot, given in self.given.items() if slot.name in _EXACT and given[0].words)
        found += [at for each in exact if message.key(at := min(each.words) - 1) in _LOOSELY]
        if not any(slot.inside for slot in self.slots):  # A budget is only ever one of a client's needs.
            found += message.places_of_words(*speech.BUDGETS)
        ends_something = any(each.value is False or str(each.value) in _ENDINGS for each in self.stated)
        if self.tool.name.startswith(("update_", "create_")) and not ends_something:
            found += message.places_of("delete", "withdraw")  # "Remove the lift", "he refused 900k"
        if self.tool.name.startswith("update_") and any(slot.name in ("phone", "email") for slot in self.given):
            found += message.places_of_words(*speech.OTHER_PEOPLE)  # "His wife's number"
        contacts = (given[0] for slot, given in self.given.items() if slot.name in _CONTACTS and given[0].words)
        labels = (message.before(max(each.words), ("is", "phone", "number", "email")) for each in contacts)
        found += [at for at in labels if _disowns(message, at)]
        if self.tool.name.startswith("update_") and any(slot.name in ("size", "price") for slot in self.given):
            found += message.places_of_words(*speech.ROOMS)  # "Its kitchen is 20 m²"
        return found

    @property
    def takes_anything(self) -> bool:
        """Whether it would explain any message, as a reminder or a search of the documents does."""
        for slot, (found, *_others) in self.given.items():
            is_the_whole_message = slot.finder.is_text and len(found.words) == len(self.message.words)
            if slot.finder.takes_the_rest or is_the_whole_message:
                return True
        return False

    @property
    def _takes_a_day(self) -> bool:
        return any(slot.name == "day" for slot in self.slots)

    def has(self, evidence: Evidence) -> bool:
        return any(found.evidence == evidence for given in self.given.values() for found in given)

    def offers(self, evidence: Evidence) -> list[tuple[Slot, Found]]:
        offers = ((slot, found) for slot in self.slots for found in self.values.for_slot(slot))
        return [(slot, found) for slot, found in offers if found.evidence == evidence and self._may_take(slot, found)]

    def give(self, slot: Slot, found: Found) -> None:
        self.given.setdefault(slot, []).append(found)
        self.used.update(found.words)

    def _may_take(self, slot: Slot, found: Found) -> bool:
        """Beside a stranger's name, the thread supplies no client, and that name is no colleague's."""
        if found.evidence in ("pointed", "implied"):
            return not (self.strangers and slot.is_of_a_client)
        return slot.finder.is_text or self.strangers.isdisjoint(found.words)

    def _is_expected(self, at: int) -> bool:
        word, is_a_write = self.message.words[at], self.tool.is_a_write
        if word.key in _PRONOUNS and all(at not in each.words for each in self.values.reading.quantities):
            return True
        is_this_morning = word.term in ("morning", "evening") and self.message.key(at - 1) == "this"
        if word.kind == "measures" and is_a_write and not is_this_morning:
            return False
        if is_a_write and (is_this_morning or vocabulary.WEEKDAYS.exactly(word.key) in DAYS_OF_NEWS):
            return not vocabulary_of(self.tool).isdisjoint(DAYS_OF_NEWS) and not self._takes_a_day
        if (
            is_a_write
            and (label := word.term or word.key) in _LABELS
            and any(label in each.name for each in self.given)
        ):
            return True
        if is_a_write and word.key in _DEALS and "deal" in self.tool.name:
            return True
        if word.key in _RENTS and any(slot.name in ("tenancy", "cheque") for slot in self.slots):
            return True
        if word.term:
            return word.term in vocabulary_of(self.tool)
        is_harmless = word.key in vocabulary_of(self.tool) or (is_a_write and speech.is_an_aside(word.key))
        return is_harmless and at not in self.values.stated_words


def _disowns(message: Message, at: int) -> bool:
    """As the "wrong" of "her wrong number is 010…" does. In "her number is wrong 010…", the right one follows."""
    if message.key(at) not in _DISOWNING:
        return False
    return message.term(at + 1) in ("phone", "number", "email") or message.typed([at]).startswith("ال")
