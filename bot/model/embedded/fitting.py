"""The call that a message would be if it meant one tool, and the words that this would leave unused."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.model.embedded.shifting import shifted
from bot.model.embedded.slots import Slot, asking_for, slots_of, vocabulary_of
from bot.model.embedded.thread import Call
from bot.model.embedded.values import Values
from store.engine.tables import Json
from tools.kit.finding import Evidence, Found
from tools.kit.registry import Tool
from tools.kit.results import Refusal
from tools.language.text import key

NEW_REQUEST = 2  # Of `Finder.novelty`.
_LEANING = ("instead", "only", "them", "forget", "anywhere")
_OPENING_A_CORRECTION = ("and", "but", "no", "not")
_DROPPING = ("forget", "delete", "not", "no", "anywhere")


@dataclass
class Fit:
    tool: Tool
    values: Values
    earlier: Call | None = None  # The call that this one changes.
    given: dict[Slot, list[Found]] = field(default_factory=dict)
    dropped: set[Slot] = field(default_factory=set)
    used: set[int] = field(default_factory=set)
    arguments: Json = field(default_factory=dict)

    @classmethod
    def of(cls, tool: Tool, values: Values, earlier: Call | None) -> "Fit":
        fit = cls(tool, values)
        fit._take_stated()
        if earlier and fit._follows(earlier):
            fit.earlier = earlier
            fit._drop_filters()
        fit._take_from_thread("pointed")
        fit._take_guessed()
        fit._take_from_thread("implied")
        fit._shift()
        fit._pass_over_old_values()
        fit._take_text()
        fit._merge()
        return fit

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.tool)

    @property
    def missing(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_required and slot.name not in self.arguments]

    @property
    def lacks_a_change(self) -> bool:
        """Whether it is an update that has its subject and nothing else."""
        has_options = any(not slot.is_required for slot in self.slots)
        return self.tool.name.startswith("update_") and has_options and self.arguments.keys() <= set(self.tool.required)

    @cached_property
    def cues(self) -> list[int]:
        """The words that ask for this tool."""
        words = enumerate(self.values.message.words)
        said = {at: word.term or word.key for at, word in words if not self.values.is_inside_a_name(at)}
        asking = asking_for(self.tool, set(said.values()))
        return [at for at, term in said.items() if term in asking]

    @property
    def stated(self) -> list[Found]:
        """The values that the words themselves give."""
        given = (found for slot, each in self.given.items() if not slot.finder.takes_the_rest for found in each)
        return [found for found in given if found.evidence == "stated"]

    @property
    def spare(self) -> list[tuple[Slot, Found]]:
        """Values that it could have taken, had it not taken another: the Glim of "Smouha or Glim"."""
        return [(slot, found) for slot, found in self._offers("stated") if self.used.isdisjoint(found.words)]

    @property
    def unused(self) -> list[int]:
        """The telling words that are neither a value of this call nor a way to ask for it."""
        words = enumerate(self.values.message.words)
        strange = (at for at, word in words if word.is_telling and not self._is_expected(at))
        # A "not" that nothing has taken account of could reverse the meaning of a search.
        doubtful = [] if self.tool.is_a_write else self.values.message.places_of("not")
        return [at for at in sorted({*strange, *doubtful}) if at not in self.used]

    @property
    def takes_anything(self) -> bool:
        """Whether it would explain any message, as a reminder or a search of the documents does."""
        for slot, (found, *_others) in self.given.items():
            is_the_whole_message = slot.finder.is_text and len(found.words) == len(self.values.message.words)
            if slot.finder.takes_the_rest or is_the_whole_message:
                return True
        return False

    def _is_expected(self, at: int) -> bool:
        word = self.values.message.words[at]
        if word.term:
            return word.term in vocabulary_of(self.tool)
        return word.key in vocabulary_of(self.tool) and at not in self.values.stated_words

    def _give(self, slot: Slot, found: Found) -> None:
        self.given.setdefault(slot, []).append(found)
        self.used.update(found.words)

    def _has_room(self, slot: Slot, found: Found) -> bool:
        given = self.given.get(slot, [])
        if not slot.is_list and (found.is_one_of_several or (given and not self._is_another(slot, found))):
            return False
        if found.value in [each.value for each in given]:
            return False
        return self.used.isdisjoint(found.words) or found.is_one_of_several or found.is_shared

    def _is_another(self, slot: Slot, found: Found) -> bool:
        """As the Glim of "Smouha or Glim" is. "A duplex apartment" is one thing."""
        others = [at for each in self.given[slot] for at in each.words]
        is_adjacent = found.words[0] - 1 in others or found.words[-1] + 1 in others
        return slot.finder.takes_several and (slot.finder.is_name or not is_adjacent)

    def _offers(self, evidence: Evidence) -> list[tuple[Slot, Found]]:
        offers = ((slot, found) for slot in self.slots for found in self.values.for_slot(slot))
        return [(slot, found) for slot, found in offers if found.evidence == evidence]

    def _take_stated(self) -> None:
        """The longest reading of any words wins, so that "Ahmed Samir" is not Ahmed."""
        offers = sorted(self._offers("stated"), key=lambda offer: -len(offer[1].words))
        for slot, found in offers:
            if self._has_room(slot, found):
                self._give(slot, found)
        in_text = {at for slot, given in self.given.items() if slot.finder.is_text for at in given[0].words}
        for slot, found in offers:
            is_said_twice = found.value in [each.value for each in self.given.get(slot, ())]
            is_needed = slot.is_required and slot not in self.given and not slot.finder.is_text
            is_needed &= not any(each.evidence == "pointed" for each in self.values.for_slot(slot))
            if is_said_twice:
                self.used.update(found.words)
            elif is_needed and in_text.issuperset(found.words):  # A note may be all that names its customer.
                self._give(slot, found)

    def _pass_over_old_values(self) -> None:
        """In "6, not 5" the 5 is what the card said."""
        is_about_something = any(slot.is_required and not given[0].is_weak for slot, given in self.given.items())
        if (is_about_something and not self._lacks_a_value()) or (self.earlier and self.earlier.is_open):
            self.used.update(self.values.plain_nouns)
        for slot in self.given if self.tool.is_a_write else ():
            for found in filter(self.values.is_negated, self.values.reading.found(slot.finder.find)):
                self.used.update(found.words)

    def _lacks_a_value(self) -> bool:
        return any(slot.is_required and slot not in self.given and not slot.finder.is_text for slot in self.slots)

    def _follows(self, earlier: Call) -> bool:
        message = self.values.message
        if earlier.missing:
            return True
        if earlier.is_dismissed and not self._only_corrects(earlier):
            return False
        if not message.terms.isdisjoint(_LEANING) or message.term(0) in _OPENING_A_CORRECTION:
            asks_for_another = message.key(len(message.words) - 1) in ("too", "also", "كمان")
            return not (self.tool.is_a_write and asks_for_another)
        if any(message.words[at].kind in ("actions", "topics") and at not in self.used for at in self._own_words()):
            return False
        if self.tool.is_a_write and self._has_a_subject_of_its_own(earlier):
            return False
        novelty = 0.0
        for slot, given in self.given.items():
            is_repeated = key(str(earlier.arguments.get(slot.name))) == key(str(given[0].value))
            novelty += slot.finder.novelty / (2 if is_repeated else 1)
        return novelty < NEW_REQUEST

    def _only_corrects(self, earlier: Call) -> bool:
        """Whether it gives other values for what a card had, and asks for nothing anew."""
        is_asked_anew = any(self.values.message.words[at].kind == "actions" for at in self._own_words())
        had_them = all(slot.path in _flat(earlier.arguments) for slot in self.given)
        return had_them and not is_asked_anew and not self._has_a_subject_of_its_own(earlier)

    def _has_a_subject_of_its_own(self, earlier: Call) -> bool:
        """As "S1002 is sold" has, after a card about the price of S1001."""
        required = [slot for slot in self.slots if slot.is_required]
        if len(self.given) < 2 or not required or not all(slot in self.given for slot in required):
            return False
        subject: object = self.given[required[0]][0].value
        return subject != earlier.arguments.get(required[0].name)

    def _own_words(self) -> list[int]:
        """Those that name the tool itself, such as "book" or "viewings"."""
        named = set(self.tool.name.split("_")) | ({"book"} if self.tool.is_a_write else set())
        words = self.values.message.words
        return [at for at in self.cues if words[at].kind == "actions" or {words[at].term, f"{words[at].term}s"} & named]

    def _drop_filters(self) -> None:
        """As in "forget the budget", "any price" and "without the balcony"."""
        assert self.earlier
        message = self.values.message
        cues = message.places_of(*_DROPPING) + message.places_of_words("any", "اي")
        if not cues or self.tool.is_a_write:
            return
        named = {at: message.term(at) for at, word in enumerate(message.words) if word.kind == "fields"}
        named |= dict.fromkeys(message.places_of("anywhere", "city"), "district")
        for slot in (each for each in self.slots if each.name in self.earlier.arguments and not each.is_required):
            places = [at for at, term in named.items() if term == slot.finder.field and at not in self.used]
            places = [at for at in places if any(abs(at - cue) <= 4 for cue in cues)]
            is_given_anew = any(each.finder.field == slot.finder.field for each in self.given if each.finder.field)
            keeps_its_city = (
                slot.name == "city" and "district" in self.earlier.arguments and "district" in message.terms
            )
            if places and (is_given_anew or keeps_its_city):
                continue
            places += self._naming_its_value(slot)
            if places:
                self.dropped.add(slot)
                self.used.update(places)
        if self.dropped or self.given:
            self.used.update(at for at in cues if self.dropped or message.key(at) == "drop")

    def _naming_its_value(self, slot: Slot) -> list[int]:
        """As in "forget Smouha". "Not in Smouha" drops it too, but asks for more than that, and so stays unused."""
        assert self.earlier
        message, in_force = self.values.message, key(str(self.earlier.arguments[slot.name]))
        for found in self.values.reading.found(slot.finder.find):
            before = message.before(min(found.words, default=0), skipping=("the", "is", "details"))
            if key(str(found.value)) == in_force and message.term(before) in ("forget", "delete"):
                self.given.pop(slot, None)
                return list(found.words)
        for words, _ in message.phrases(lambda phrase: phrase if phrase == in_force else None):
            if message.term(message.before(words[0])) in ("forget", "delete"):
                return list(words)
        return []

    def _take_guessed(self) -> None:
        """A value that the words only suggest goes where one is needed, or where the call that it changes had one."""
        before = _flat(self.earlier.arguments) if self.earlier else {}
        for slot, found in self._offers("guessed"):
            is_wanted = slot.is_required and slot.path not in before
            is_a_change = slot.path in before and not slot.finder.is_name and not slot.finder.is_text
            if (is_wanted or is_a_change) and self._has_room(slot, found):
                self._give(slot, found)

    def _take_from_thread(self, evidence: Evidence) -> None:
        before = self.earlier.arguments if self.earlier else {}
        for slot, found in self._offers(evidence):
            is_pointed_at = found.evidence == "pointed"
            is_wanted = slot.name not in before and (slot.is_required or (is_pointed_at and not self.earlier))
            is_compared = found.is_one_of_several or "compare" in self.values.message.terms
            joins_the_others = is_pointed_at and is_compared and slot.is_list
            has_a_place = joins_the_others or (is_wanted and slot not in self.given)
            if has_a_place and self._has_room(slot, replace(found, words=())):
                self._give(slot, found)

    def _shift(self) -> None:
        said = {slot.name: given[0] for slot, given in self.given.items()}
        known = (self.earlier.arguments if self.earlier else {}) | {name: found.value for name, found in said.items()}
        for slot, found in shifted(self.values.reading, self.slots, known).items():
            self.given.pop(slot, None)
            self._give(slot, found)

    def _take_text(self) -> None:
        message = self.values.message
        awaited = self.earlier.missing if self.earlier else ()
        before = self.earlier.arguments if self.earlier else {}
        for slot in (each for each in self.slots if each.finder.is_text and each not in self.given):
            if slot.finder.takes_the_rest and slot.name not in before:
                self._take_the_rest(slot)
            elif awaited and slot.name == awaited[0] and not self.given and message.words:
                self._give(slot, Found(message.text, range(len(message.words))))

    def _take_the_rest(self, slot: Slot) -> None:
        message = self.values.message
        asking = [at for at in self.cues if message.words[at].kind == "actions"][:1]
        gone = self.used | set(asking)
        for at in sorted(gone, reverse=True):  # "On Sunday at 11" goes with its little words.
            while message.term(at - 1) in ("on", "at", "the", "in", "for") and at - 1 not in gone:
                at -= 1
                gone.add(at)
        rest = [at for at in range(len(message.words)) if at not in gone]
        while rest and _is_padding(self.values, rest[0]):
            rest.pop(0)
        while rest and (message.words[rest[-1]].is_break or message.term(rest[-1]) in ("please", "and")):
            rest.pop()
        if rest:
            runs = [message.typed(run) for run in _runs(rest)]
            self._give(slot, Found(" ".join(runs).strip(" ,،"), rest))

    def _merge(self) -> None:
        """What was in force, less what is dropped or displaced, with what is given."""
        flat = _flat(self.earlier.arguments) if self.earlier else {}
        for slot in self.slots:
            if slot.path in flat and (slot in self.dropped or self._displaces(slot, flat[slot.path])):
                del flat[slot.path]
        for slot, given in self.given.items():
            in_order = sorted(given, key=lambda found: min(found.words, default=0))
            flat[slot.path] = slot.value_of([found.value for found in in_order])
        self._keep_what_is_stored(flat)
        for slot in self.slots:
            if slot.path in flat:
                into = self.arguments.setdefault(slot.inside, {}) if slot.inside else self.arguments
                into[slot.name] = flat[slot.path]

    def _displaces(self, slot: Slot, old: object) -> bool:
        """Whether something new takes the place of a value that was in force."""
        if slot.finder.is_passing:
            return bool(self.dropped) or any(not each.finder.is_passing for each in self.given)
        for other, (found, *_) in self.given.items():
            if other is slot and slot.finder.takes_the_rest:
                continue
            if other.finder.find is not slot.finder.find or found.goes_with == old:
                continue
            is_other_bound = {"min", "max"} <= {slot.finder.roles[0], other.finder.roles[0]}
            if not is_other_bound or _crosses(slot, old, found.value):
                return True
        return False

    def _keep_what_is_stored(self, flat: Json) -> None:
        """Only where one of them is changed: "move it" alone must still be asked when to."""
        kept = [slot for slot in self.slots if slot.kept]
        if not any(slot.path in flat for slot in kept):
            return
        for slot in (each for each in kept if each.path not in flat):
            assert slot.kept
            with suppress(KeyError, Refusal):  # What it belongs to is missing or unclear, and will be asked for.
                stored = slot.kept.present(self.values.reading.ctx, flat)
                value = stored.get(slot.name) if slot.inside else stored
                if value is not None and not self._displaces(slot, value):
                    flat[slot.path] = value


def _crosses(slot: Slot, old: object, new: object) -> bool:
    """Whether a new bound leaves nothing between it and the opposite one."""
    if not isinstance(old, int | float) or not isinstance(new, int | float):
        return True
    return old >= new if slot.finder.roles[0] == "min" else old <= new


def _is_padding(values: Values, at: int) -> bool:
    word = values.message.words[at]
    is_grammar = word.term in ("me", "to", "of", "and", "with", "please", "hello", "is", "the") or word.is_break
    is_part_of_a_word = word.kind != "small" and values.message.is_joined(at)
    return is_grammar or is_part_of_a_word or word.key in ("about", "that", "set", "add", "اني", "-")


def _runs(places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in places:
        if runs and runs[-1][-1] == at - 1:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs


def _flat(arguments: Json) -> Json:
    flat: Json = {}
    for name, value in arguments.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": each for inner, each in value.items() if each is not None}
        else:
            flat[name] = value
    return flat
