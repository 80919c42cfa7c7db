"""A client's costs, line by line."""

from store.engine.tables import Json
from tools.kit.results import Number, Record, Result, for_the_view
from tools.kit.views import Action, Link, Table, View, Words, filled
from tools.language import wording
from tools.language.phrases import _, joined
from tools.listings.wording import cheques_in_words


class Cost(Record):
    kind: str  # cash, down_payment, sellers_cash, lump_sum, rent, deposit, commission, vat, maintenance or fee.
    name: Words
    basis: Words = ""
    amount: Number
    currency: str | None = None

    def in_words(self) -> str:
        line = _("{name}: {amount}", name=self.name, amount=wording.money(self.amount, self.currency))
        return joined(" · ", [line, self.basis])


class Cheques(Record):
    count: int
    amount: Number  # Of each.
    currency: str | None = None


class Costs(Result):
    property: str
    currency: str | None = None
    price: Number
    period: str | None = None
    cash_needed: Number
    commission_with_vat: Number | None = None
    still_to_pay: Number | None = None  # Of a sale's price, later.
    costs: list[Cost]
    later_cheques: list[Cheques] = []
    notes: list[Words] = []
    text_to_paste: str = ""  # For the client, where that was asked for.
    whatsapp: str = ""
    about: Words = for_the_view("")
    home: Words = for_the_view("")  # As a client may be told of it.
    left_out: list[Words] = for_the_view([])
    arguments: Json = for_the_view({})  # For the button that asks for the text.

    def view(self) -> View:
        if self.whatsapp:
            button = Link(_("Open in WhatsApp"), self.whatsapp, is_button=True)
            return View(_("To send the customer"), self.text_to_paste, notes=self.notes, links=[button])
        total = self._money(self.cash_needed)
        title = _("Moving in costs {total}", total=total) if self.period else _("The buyer needs {total}", total=total)
        facts = self._price() | self._later()
        if self.commission_with_vat:
            facts[_("Commission with VAT")] = self._money(self.commission_with_vat)
        rows = [[each.name, each.basis, self._money(each.amount)] for each in self.costs]
        table = Table([_("Payment"), _("Basis"), _("Amount")], [*rows, [_("Total"), "", total]], text_columns=2)
        texts = [
            Action(label, "calculate_costs", self.arguments | {"language": language})
            for language, label in (("en", _("Text in English")), ("ar", _("Text in Arabic")))
        ]
        return View(title, self.about, facts, notes=self.notes, table=table, actions=texts)

    def for_the_client(self) -> str:
        """Without our own notes, but for what the total leaves out."""
        opening = _("This is what moving in would cost:") if self.period else _("This is what buying would cost:")
        payments = [joined(" ", ["•", each.in_words()]) for each in self.costs]
        summary = {_("Total"): self._money(self.cash_needed), **self._later()}
        summary |= filled({_("Not included"): joined(", ", self.left_out)})
        paragraphs = ([opening, self.home, *_lines(self._price())], payments, _lines(summary))
        return joined("\n\n", [joined("\n", lines) for lines in paragraphs])

    def _price(self) -> dict[str, str]:
        return {_("Rent") if self.period else _("Price"): wording.money(self.price, self.currency, self.period)}

    def _later(self) -> dict[str, str]:
        cheques = [
            _("{cheques} of {amount}", cheques=cheques_in_words(each.count), amount=self._money(each.amount))
            for each in self.later_cheques
        ]
        later = self._money(self.still_to_pay) if self.still_to_pay else joined(_(" and "), cheques)
        return {_("To pay later"): later} if later else {}

    def _money(self, amount: float) -> str:
        return wording.money(amount, self.currency)


def _lines(facts: dict[str, str]) -> list[str]:
    return [joined(": ", pair) for pair in facts.items()]
