"""All that a message holds, as found by the argument types of every tool."""

from collections.abc import Iterable

from bot.model.reader.slots import Slot, slots_of
from tools.customers.finders import stored_customers
from tools.kit.finding import Finder, Found, Reading
from tools.kit.registry import Tool


class Values:
    def __init__(self, reading: Reading, tools: Iterable[Tool]) -> None:
        self.reading, self.message = reading, reading.message
        finders = {slot.finder.find: slot.finder for tool in tools for slot in slots_of(tool)}
        stated = [
            (finder, found)
            for finder in finders.values()
            for found in reading.found(finder.find)
            if found.evidence == "stated" and (finder.is_name or not finder.is_text)
        ]
        self._names = [set(found.words) for finder, found in stated if finder.is_name]
        self._named = {(tuple(found.words), str(found.value)) for finder, found in stated if finder.is_name}
        self.stated = [found for finder, found in stated if not self._is_part_of_a_name(finder, found)]
        self.plain_nouns = {at for finder, found in stated if finder.is_a_plain_noun for at in found.words}
        self.subjects = [found for finder, found in stated if finder.is_a_subject and found.words]
        self.firm = [found for found in self.stated if found.words and not found.is_weak]
        self.names_something = any(finder.is_name and not found.is_weak for finder, found in stated)
        self.stated_words = {at for found in self.stated for at in found.words}
        self._ruled_out = {at for finder, found in stated if finder.excludes for at in found.words}
        asking = (at for at, word in enumerate(self.message.words) if word.kind in ("actions", "topics"))
        self.actions_and_topics = [at for at in asking if not self._is_inside_a_name(at)]
        self.inside_names = {at for at in range(len(self.message.words)) if self._is_a_lookalike(at, stated)}
        self._for_finder: dict[Finder, list[Found]] = {}

    @property
    def unknown_words(self) -> list[int]:
        words = enumerate(self.message.words)
        return [at for at, word in words if word.is_telling and not word.term and at not in self.stated_words]

    @property
    def inside_full_names(self) -> set[int]:
        """The words of a client's name that is written in full, whatever else they could mean."""
        clients = (each for each in self.reading.found(stored_customers) if len(each.words) > 1)
        return {at for each in clients if self.message.typed(each.words) == each.value for at in each.words}

    def for_slot(self, slot: Slot) -> list[Found]:
        finder = slot.finder
        if finder not in self._for_finder:
            every = self.reading.found(finder.find) or (self.reading.found(finder.implied) if finder.implied else [])
            found = (each for each in every if each.role in finder.roles)
            self._for_finder[finder] = [each for each in found if self._is_usable(finder, each)]
        return self._for_finder[finder]

    def _is_a_lookalike(self, at: int, stated: list[tuple[Finder, Found]]) -> bool:
        """Whether a term is part of a place's name, as the "park" of Juniper Park could be."""
        places = (found.words for finder, found in stated if finder.is_name and finder.field)
        return bool(self.message.term(at)) and any(at in words and len(words) > 1 for words in places)

    def _is_inside_a_name(self, at: int) -> bool:
        """As the "new" of New Cairo is."""
        return any(at in name and len(name) > 1 for name in self._names)

    def is_negated(self, found: Found) -> bool:
        is_a_switch = isinstance(found.value, bool)
        return bool(found.words) and not is_a_switch and self.message.is_negated(min(found.words))

    def _is_usable(self, finder: Finder, found: Found) -> bool:
        if found.evidence in ("pointed", "implied") or (finder.is_text and not finder.is_name) or finder.excludes:
            return True
        if not self._ruled_out.isdisjoint(found.words) and not isinstance(found.value, bool):
            return False
        if found.evidence == "guessed" and not self.stated_words.isdisjoint(found.words):
            return False
        return not self.is_negated(found) and not self._is_part_of_a_name(finder, found)

    def _is_part_of_a_name(self, finder: Finder, found: Found) -> bool:
        words = set(found.words)
        if finder.is_name:
            return any(words < name for name in self._names)
        if finder.is_text or finder.excludes or not words:
            return False
        # An id is found by a name, as "Sara's viewing" is. Any other value is a second reading of the same words.
        is_another = isinstance(found.value, str) and (tuple(found.words), found.value) not in self._named
        return any(words < name or (words == name and is_another) for name in self._names)
