"""Which stored customer each person in a sheet is."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from rapidfuzz.distance import OSA

from store.brokerage import customers
from store.brokerage.customers import Customer
from store.brokerage.exclusions import Exclusions
from store.engine.tables import Json
from tools.customers.sheet.rows import Person, Reading
from tools.kit.context import ToolContext
from tools.language.phrases import _
from tools.language.text import key
from tools.sheets.agents import NamedAgents
from tools.sheets.memory import Memory
from tools.sheets.problems import Problem

MOST_TYPOS = 1  # In a phone: a digit that is wrong, or two that have changed places.


class Directory:
    def __init__(self, ctx: ToolContext, everyone: Iterable[Json], memory: Memory, agents: NamedAgents) -> None:
        self._ctx, self._memory, self._agents, self._erased = ctx, memory, agents, Exclusions(ctx.db)
        stored = {each["id"]: each for each in everyone}
        self._present: dict[str, Json] = {}  # By a phone or an email that is theirs.
        self._former: dict[str, list[Json]] = defaultdict(list)  # By one that was, or by their key in a sheet.
        self._named: dict[str, list[Json]] = defaultdict(list)
        for alias in customers.aliases(ctx.db):
            if alias.kind == "name":
                self._named[key(alias.value)].append(stored[alias.customer_id])
            elif alias.is_current:
                self._present[alias.value] = stored[alias.customer_id]
            else:
                self._former[alias.value].append(stored[alias.customer_id])
        for row_id, saying in memory:
            self._former[saying.key].append(stored[row_id])
        for each in stored.values():
            self._present |= {each[name].lower(): each for name in ("phone", "other_phone", "email") if each[name]}
            self._named[key(each["name"])].append(each)

    def identify(self, read: Reading) -> list[tuple[Person, Json | None]]:
        """Those who cannot be imported are left out, and join the unusable rows."""
        found = [(person, self._by_their_keys(person)) for person in read.people]
        claimed = {stored["id"] for _person, stored in found if stored}
        left_behind, usable = self._memory.left_behind(claimed), []
        for person, by_key in found:
            stored = by_key or self._with_a_corrected_phone(person, claimed, left_behind)
            if cause := self._obstacle(person, stored):
                read.unusable.append(Problem(person.row, cause))
            else:
                usable.append((person, stored))
                claimed.update([stored["id"]] if stored else [])
        return usable

    def phones_after(self, person: Person, stored: Json, last: Json) -> list[str]:
        """A new phone takes the place of one that the sheet had and has dropped. Otherwise it is one more."""
        held = [each for each in (stored["phone"], stored["other_phone"]) if each]
        is_corrected = not any(self._has_had(stored, each) for each in person.phones)
        if not last and is_corrected and (saying := self._memory.last(stored["id"], None, person.key)):
            last = saying.cells
        said_before = [last.get("phone"), last.get("other_phone")]
        fresh = [each for each in person.phones if each not in (*held, *said_before)]
        fresh = [each for each in fresh if last or not self._has_had(stored, each)]
        dropped = [each for each in said_before if each and each not in person.phones]
        for old, new in zip(dropped, list(fresh), strict=False):
            if held:  # If it is no longer held, a person has corrected it too, and the two are shown to differ.
                held[held.index(old) if old in held else min(said_before.index(old), len(held) - 1)] = new
                fresh.remove(new)
        return [*held, *fresh][:2]

    def _has_had(self, stored: Json, contact: str) -> bool:
        return self._present.get(contact) is stored or stored in self._former.get(contact, ())

    def _by_their_keys(self, person: Person) -> Json | None:
        """The surest first. A phone that was corrected here may really be somebody else's, so the name must agree."""
        by_card = self._former.get(person.key, []) if person.uid else []
        by_phone = [self._present[each] for each in person.own_phones if each in self._present]
        formerly = [
            each for contact in person.keys for each in self._former.get(contact, ()) if self._is_called(each, person)
        ]
        if formerly and by_phone and not self._is_called(by_phone[0], person):
            by_phone = []
        by_email = [self._present[person.email]] if person.email in self._present else []
        by_email = [each for each in by_email if not (person.phones and each["phone"])]
        by_name = [] if person.phones or person.email else self._named.get(key(person.name), [])
        by_name = [each for each in reversed(by_name) if not each["phone"]]
        known_formerly, known_by_name = filter(self._may_know, formerly), filter(self._may_know, by_name)
        return next(chain(by_card, by_phone, known_formerly, formerly, by_email, known_by_name), None)

    def _with_a_corrected_phone(self, person: Person, claimed: set[int], left_behind: set[int]) -> Json | None:
        """A namesake whom the sheet otherwise lacks, if more than the name says that it is them."""

        def is_them(stored: Json) -> bool:
            has_their_email = bool(person.email) and self._has_had(stored, person.email)
            is_a_slip = any(OSA.distance(each, stored["phone"] or "") <= MOST_TYPOS for each in person.phones)
            has_another_email = bool(person.email and stored["email"]) and not has_their_email
            is_likely = stored["id"] in left_behind or (is_a_slip and bool(self._memory.of(stored["id"])))
            return has_their_email or (is_likely and not has_another_email)

        namesakes = self._named.get(key(person.name), []) if person.is_named else []
        found = {each["id"]: each for each in namesakes if each["id"] not in claimed and is_them(each)}
        return next(filter(self._may_know, found.values()), None) if len(found) == 1 else None

    def _is_called(self, stored: Json, person: Person) -> bool:
        in_sheets = (each.cells.get("name", "") for each in self._memory.of(stored["id"]))
        name = key(person.name)
        return any(each is stored for each in self._named.get(name, ())) or name in map(key, in_sheets)

    def _may_know(self, stored: Json) -> bool:
        ctx = self._ctx
        return ctx.access.runs_the_office or (ctx.may_see(stored["agent_id"]) and not stored["offered_at"])

    def _obstacle(self, person: Person, stored: Json | None) -> str | None:
        may_be_erased = self._erased and not (stored and self._is_called(stored, person))
        if may_be_erased and any(each in self._erased for each in (*person.keys, person.email)):
            return _("it is a customer who was erased, and can be added again only by hand")
        if person.agent and not self._ctx.access.runs_the_office and not self._agents.is_the_caller(person.agent):
            return _("it is {agent}'s, and only a manager can import a colleague's", agent=person.agent)
        if stored and not self._may_know(stored):
            holder = self._ctx.db.one(Customer, stored["id"]).agent
            return _("its phone is taken, by {agent}", agent=holder.name if holder else _("a lead"))
        not_theirs = (each for each in person.own_phones if not (stored and self._has_had(stored, each)))
        if any(each in self._present for each in not_theirs):
            return _("its two phones belong to two customers")
        return None
