"""What Dubai's published bands allow at a renewal, from the index's figure. It is arithmetic, and no advice."""

from fractions import Fraction
from math import ceil, floor

from store.brokerage.searching import TIMES_A_YEAR
from store.engine.tables import MILLS, to_mills
from tools.deals.results import amount
from tools.kit.arguments import Sum
from tools.kit.results import Number, Refusal, Result
from tools.kit.views import View
from tools.language import wording
from tools.language.phrases import _, joined

# Decree 43 of 2013: the least percentage below the index of each band, and the rise that it allows.
_BANDS = ((31, 15), (21, 10), (11, 5))
_FAR_BELOW, _HIGHEST_RISE = 40, 20  # Its last band is of all that is over that.


class RentRise(Result):
    """Its amounts are all for the rent's own period."""

    rent: Number
    index: Number
    percent_below: Number
    most_rise: int  # A percentage.
    most_rent: Number
    next_bands_rent: Number | None = None  # For a gap that lies between two bands.
    currency: str
    period: str

    @classmethod
    def of(cls, rent: int, currency: str, period: str, index: Sum) -> "RentRise":
        """The index is of a year's rent, unless it says otherwise."""
        index.require(currency, "")
        if not (rent and index) or period not in TIMES_A_YEAR:
            raise Refusal(_("That needs a rent for a year or a month, and the index's figure."))
        indexed = Fraction(to_mills(index) * TIMES_A_YEAR[index.period or "year"], TIMES_A_YEAR[period])
        below = max(100 * (indexed - rent) / indexed, Fraction(0))
        rise, rounded_up = _rise(below), _rise(ceil(below))
        most, otherwise = (amount(rent + floor(rent * each / 100 / MILLS) * MILLS) for each in (rise, rounded_up))
        return cls(
            rent=amount(rent),
            index=amount(round(indexed)),
            percent_below=wording.number(round(float(below), 1)),
            most_rise=rise,
            most_rent=most,
            next_bands_rent=otherwise if rounded_up > rise else None,
            currency=currency,
            period=period,
        )

    def in_words(self) -> str:
        about = {"index": self._money(self.index), "below": self.percent_below, "most": self._money(self.most_rent)}
        if self.most_rise:
            said = _(
                "The rent is {below}% below an index of {index}, so the bands allow up to {rise}% more: {most}.",
                rise=self.most_rise,
                **about,
            )
        elif not self.percent_below:
            said = _("The rent is not below an index of {index}, so the bands allow no rise.", **about)
        else:
            said = _("The rent is {below}% below an index of {index}, so the bands allow no rise.", **about)
        between = _("That lies between two bands. The next would allow {most}.", most=self._money(self.next_bands_rent))
        return joined(" ", [said, between if self.next_bands_rent else None])

    def view(self) -> View:
        note = _("This is arithmetic on the bands of Dubai's Decree 43 of 2013, and not legal advice.")
        return View(text=self.in_words(), facts={_("Rent"): self._money(self.rent)}, notes=[note])

    def _money(self, figure: Number | None) -> str:
        return wording.money(figure, self.currency, self.period)


def _rise(percent_below: Fraction | int) -> int:
    if percent_below > _FAR_BELOW:
        return _HIGHEST_RISE
    return next((rise for least, rise in _BANDS if percent_below >= least), 0)
