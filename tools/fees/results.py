"""What the tools for fees give back."""

from collections.abc import Sequence
from decimal import Decimal

from store.brokerage.fees import Fee
from tools.fees import charges
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Table, View, Words
from tools.language import wording
from tools.language.phrases import _, plural

PURPOSE_NAMES = {"sale": _("any sale"), "resale": _("a resale"), "rent": _("a letting")}


class FeeRow(Record):
    name: str
    purpose: str
    percent: Number | None = None
    months_of_rent: Number | None = None
    amount: Number | None = None
    currency: str | None = None
    charge: Words = for_the_view("")

    @classmethod
    def of(cls, fee: Fee) -> "FeeRow":
        row = cls(name=fee.name, purpose=fee.purpose, charge=charges.in_words(fee.charge, fee.currency, fee.purpose))
        figure = wording.number(Decimal(fee.charge.removesuffix("%").removesuffix(charges.MONTHS)))
        if charges.is_an_amount(fee.charge):
            row.amount, row.currency = figure, fee.currency or None
        elif fee.charge.endswith("%"):
            row.percent = figure
        else:
            row.months_of_rent = figure
        return row


class FeeList(Result):
    total: int
    results: list[FeeRow]

    @classmethod
    def of(cls, fees: Sequence[Fee]) -> "FeeList":
        in_order = sorted(fees, key=lambda each: list(PURPOSE_NAMES).index(each.purpose))
        return cls(total=len(fees), results=list(map(FeeRow.of, in_order)))

    def view(self) -> View:
        if not self.results:
            return View(text=_("The firm lists no fees. A manager can add one, with its name and its amount."))
        rows = [[each.name, PURPOSE_NAMES[each.purpose], each.charge] for each in self.results]
        table = Table([_("Fee"), _("Paid on"), _("Amount")], rows, text_columns=2)
        return View(plural("{n} fee", "{n} fees", self.total), table=table)
