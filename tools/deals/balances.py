"""How a deal's money stands, worked out from its parts, its shares and what has come in. Amounts are mills."""

from collections import Counter
from collections.abc import Iterable
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from store.brokerage.deals import STANDING, Deal, DealKind, DealState, Part, Payer, Role, Share
from store.brokerage.ledger import CREDITED, EntryKind
from tools.deals.commission import apportioned, in_proportion, to_the_coin


class Left(NamedTuple):
    gross: int  # With its VAT.
    net: int


class Balance:
    """Each payer's money settles their parts in order. The VAT in it is in proportion."""

    def __init__(self, deal: Deal, moved: Iterable[tuple[EntryKind, Payer | None, int]]) -> None:
        self._deal = deal
        self.payers = list(dict.fromkeys(part.payer for part in deal.parts))
        self.settled: Counter[Payer] = Counter()  # With any tax that was withheld.
        self.in_hand: Counter[Payer] = Counter()  # Without it.
        for kind, payer, mills in moved:
            # After a correction of who pays, what the wrong one was said to have paid is the right one's.
            whose = payer if payer and payer in self.payers else self.payers[0]
            self.settled[whose] += mills
            self.in_hand[whose] += mills * (kind != EntryKind.WITHHELD)

        self.left_of_parts: dict[Part, Left] = {}
        self.collected = self._counts_for_shares = 0
        unspent = Counter(self.settled)
        for part in deal.parts:
            gross = part.commission_mills + part.vat_mills
            paid = max(0, min(gross, unspent[part.payer]))
            net = in_proportion(part.commission_mills, paid, gross, deal.currency)
            unspent[part.payer] -= paid
            self._counts_for_shares += net * deal.earns
            self.collected += net
            self.left_of_parts[part] = Left(gross - paid, part.commission_mills - net) if deal.earns else Left(0, 0)
        self._beyond_what_is_due = unspent if deal.earns else self.settled
        self.collected += to_the_coin(
            unspent.total() / (1 + Decimal(str(deal.terms.get("vat", 0))) / 100), deal.currency
        )

    @property
    def status(self) -> DealState:
        if self._deal.status not in STANDING:
            return self._deal.status
        return DealState.DUE if self.owed() else DealState.COLLECTED

    @property
    def to_refund(self) -> int:
        return sum(map(self.to_refund_to, self.payers))

    def to_refund_to(self, payer: Payer) -> int:
        return max(0, min(self._beyond_what_is_due[payer], self.in_hand[payer]))

    def owed(self, payer: Payer | None = None) -> int:
        """With its VAT."""
        return sum(left.gross for part, left in self.left_of_parts.items() if payer in (None, part.payer))

    def released(self, share: Share) -> int:
        """In proportion to what has come in. The firm takes up the rounding."""
        deal = self._deal
        if share.role == Role.FIRM:
            return self._counts_for_shares - sum(self.released(each) for each in deal.shares if each is not share)
        return in_proportion(
            share.amount_mills, self._counts_for_shares, deal.commission_mills, deal.currency, ROUND_DOWN
        )

    @property
    def figures(self) -> dict[str, int]:
        """What the deal's entries must add up to."""
        deal = self._deal
        is_counted = deal.status in STANDING and deal.kind != DealKind.RENEWAL
        return {
            "deals": int(is_counted),
            "price_mills": deal.price_mills * is_counted,
            "commission_mills": deal.commission_mills * deal.earns,
            "vat_mills": deal.vat_mills * deal.earns,
            "collected_mills": self.collected,
            "collected_vat_mills": self.settled.total() - self.collected,
        }

    def figures_of(self, share: Share) -> dict[str, int]:
        """What a share's lines must add up to, but for its payouts. A shared sale is one deal for each colleague."""
        deal, credited = self._deal, dict.fromkeys(CREDITED, 0)
        if share in deal.sellers:
            portions, place = [Decimal(str(each.portion)) for each in deal.sellers], deal.sellers.index(share)
            credited = {name: apportioned(self.figures[name], portions, deal.currency)[place] for name in CREDITED}
            credited["deals"] = self.figures["deals"]
        return credited | {"earned_mills": share.amount_mills * deal.earns, "released_mills": self.released(share)}
