"""What the tools for spend give back."""

from datetime import date

from store.brokerage.spend import Spend
from store.engine.tables import Json
from tools.deals.results import amount
from tools.kit.results import Number, Result, for_the_view
from tools.kit.views import Action, Item, View, more_button
from tools.language import wording
from tools.language.phrases import _, joined, plural


class SpendRow(Result):
    id: int
    campaign: str
    amount: Number
    currency: str
    day: date
    until: date
    is_removed: bool = False

    @classmethod
    def of(cls, spend: Spend) -> "SpendRow":
        days = {"day": spend.first_day, "until": spend.last_day}
        return cls(
            id=spend.id, campaign=spend.campaign, amount=amount(spend.amount_mills), currency=spend.currency, **days
        )

    def facts(self) -> dict[str, str]:
        return {
            _("Campaign"): self.campaign,
            _("Spent"): wording.money(self.amount, self.currency),
            _("Period"): self._days_in_words(),
        }

    def item(self) -> Item:
        correct = Action(_("Correct the amount"), "update_spend", {"spend": str(self.id)}, asks=["amount"])
        remove = Action(_("Remove"), "remove_spend", {"spend": str(self.id)})
        title = joined(" · ", [self.campaign, wording.money(self.amount, self.currency)])
        about = joined(" · ", [self._days_in_words(), _("spend {id}", id=self.id)])
        return Item(title, [about], actions=[correct, remove])

    def view(self) -> View:
        return View(_("Removed"), facts=self.facts()) if self.is_removed else View(items=[self.item()])

    def _days_in_words(self) -> str:
        if self.day == self.until:
            return wording.day(self.day)
        return _("{first} to {last}", first=wording.day(self.day), last=wording.day(self.until))


class SpendList(Result):
    total: int
    results: list[SpendRow]
    next_page: int | None = None
    arguments: Json = for_the_view({})

    def view(self) -> View:
        return View(
            plural("{n} sum spent on campaigns", "{n} sums spent on campaigns", self.total),
            items=[row.item() for row in self.results],
            actions=more_button("list_spend", self.arguments, self.next_page),
        )
