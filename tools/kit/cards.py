"""The result by which a tool withdraws cards. The loop ends them, as it alone may end an approval."""

from store.chat.approvals import Approval
from tools.kit.results import Record, Result
from tools.kit.views import Item, View
from tools.language.phrases import _, joined


class CardRow(Record):
    id: int
    title: str
    call_id: str
    facts: dict[str, str] = {}

    @classmethod
    def of(cls, card: Approval, *, with_its_facts: bool = False) -> "CardRow":
        facts = card.view.get("facts", {}) if with_its_facts else {}
        return cls(id=card.id, title=card.view["title"], call_id=card.call_id, facts=facts)

    def item(self) -> Item:
        return Item(_("{title} (card {id})", title=self.title, id=self.id), facts=self.facts)


class CardsWithdrawn(Result):
    withdrawn: list[CardRow]

    def view(self) -> View:
        if not self.withdrawn:
            return View(text=_("You have no open card here."))
        titles = joined(", ", [each.title for each in self.withdrawn])
        return View(text=_("Withdrawn: {titles}. Nothing was changed.", titles=titles))
