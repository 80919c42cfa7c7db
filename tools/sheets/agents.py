"""The agents that a sheet names. One who is not a member is expected, and gets their work when they are."""

from collections.abc import Iterable

from store.firm import members
from store.firm.members import EXPECTED, Member
from tools.kit.context import ToolContext
from tools.kit.members import named_in_a_sheet
from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.language.wording import some


class NamedAgents:
    def __init__(self, ctx: ToolContext, names: Iterable[str | None]) -> None:
        self._ctx = ctx
        everyone = members.every(ctx.db)
        staff = [each for each in everyone if each.is_staff]
        others = [each for each in everyone if each.account_type in (EXPECTED, "outsider")]
        matches = {
            name: named_in_a_sheet(name, staff) or named_in_a_sheet(name, others) for name in set(filter(None, names))
        }
        self._known = {name: found[0] for name, found in matches.items() if len(found) == 1}
        self._strangers = sorted(matches.keys() - self._known.keys())

    def is_the_caller(self, name: str) -> bool:
        return self._known.get(name) is self._ctx.user

    def known(self, name: str) -> Member | None:
        return self._known.get(name)

    def is_member(self, name: str, member_id: int | None) -> bool:
        return name in self._known and self._known[name].id == member_id

    def staff(self, name: str) -> Member:
        """For work that is taken from somebody, and so cannot wait for whoever is expected."""
        if name not in self._known or not self._known[name].is_staff:
            raise Refusal(_("No one member is called {name}.", name=name))
        return self._known[name]

    def doubt(self) -> str | None:
        awaited = sorted({*self._strangers, *(name for name, each in self._known.items() if not each.is_staff)})
        if not awaited:
            return None
        return _(
            "No one member is called {names}. Until one is, only managers see what is theirs.", names=some(awaited)
        )

    def member(self, name: str) -> Member:
        """It may write, so it is for applying."""
        if name not in self._known:
            self._known[name] = members.expect(self._ctx.db, name)
        return self._known[name]
