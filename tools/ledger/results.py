"""What the tools for payouts, terms and teams give back."""

from datetime import date
from decimal import Decimal

from store.brokerage.agent_terms import AgentTerms
from store.brokerage.ledger import EntryKind
from tools.deals.results import PAYMENT_NAMES, amount, bulleted
from tools.kit.results import Number, Record, Result
from tools.kit.views import Item, View, Words, filled, only_the_first
from tools.language import wording
from tools.language.phrases import _, joined


class PaidOnADeal(Record):
    deal: int
    name: Words
    amount: Number  # Below zero if it is set against the rest.
    currency: str

    def in_words(self) -> str:
        size = wording.money(abs(self.amount), self.currency)
        return joined(" · ", [size if self.amount >= 0 else _("less {amount}", amount=size), self.name])


class Payout(Result):
    payment: int
    kind: EntryKind
    agent: str
    amount: Number
    left: Number
    currency: str
    day: date
    total: int
    deals: list[PaidOnADeal]

    def facts(self) -> dict[str, str]:
        comes_back = self.kind == EntryKind.REPAID
        return {
            _("From") if comes_back else _("To"): self.agent,
            PAYMENT_NAMES[self.kind]: wording.money(self.amount, self.currency),
            _("Date"): wording.day(self.day),
            _("Still owed back") if comes_back else _("Left to pay"): wording.money(self.left, self.currency),
            _("Deals"): bulleted([*(each.in_words() for each in self.deals), *only_the_first(self.deals, self.total)]),
        }

    def view(self) -> View:
        return View(facts=self.facts(), notes=[_("payment {id}", id=self.payment)])


class TermsRow(Result):
    agent: str
    share: Number  # This and the override are percentages.
    per_million: Number = 0
    currency: str = ""
    override: Number = 0
    day: date | None = None  # From when they hold, if that is not today.
    team: list[str] = []

    @classmethod
    def of(cls, agent: str, terms: AgentTerms, day: date | None, team: list[str]) -> "TermsRow":
        rates = {name: wording.number(Decimal(str(getattr(terms, name)))) for name in ("share", "override")}
        per_million = {"per_million": amount(terms.per_million_mills), "currency": terms.currency}
        return cls(agent=agent, day=day, team=team, **rates, **per_million if terms.per_million_mills else {})

    def facts(self) -> dict[str, str]:
        pay = _("{share}% of the commission", share=self.share)
        if self.per_million:
            rate = wording.money(self.per_million, self.currency)
            pay = _(
                "{rate} for each million sold, and {share}% of the commission on other deals",
                rate=rate,
                share=self.share,
            )
        facts = {
            _("Pay"): pay,
            _("Override"): _("{share}% on the team's deals", share=self.override) if self.override else None,
            _("Team"): joined(", ", self.team),
            _("Starting"): wording.day(self.day) if self.day else None,
        }
        return filled(facts)

    def view(self) -> View:
        return View(facts={_("Agent"): self.agent, **self.facts()})


class TermsList(Result):
    total: int
    results: list[TermsRow]

    def view(self) -> View:
        rows = [Item(each.agent, facts=each.facts()) for each in self.results]
        return View(_("Agents' terms"), items=rows, notes=only_the_first(rows, self.total))


class Team(Result):
    leader: str
    members: list[str]

    def view(self) -> View:
        return View(facts={_("Leader"): self.leader, _("Team"): joined(", ", self.members) or _("none")})
