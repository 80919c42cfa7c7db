"""The rate of VAT on a commission, and how the reader finds one in a message."""

from collections.abc import Iterator
from typing import Annotated

from store.brokerage import deals
from tools.kit.arguments import Percent, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder, Found, Reading
from tools.kit.results import Refusal
from tools.language import numbers, wording
from tools.language.money_talk import PERCENT, compiled, cue, said, words_of
from tools.language.phrases import _

_LABEL, _RATE = rf"(?P<label>{cue('vat')})", rf"(?P<rate>{PERCENT})"
_OF_A_DEAL = r"(?: (?:on|for|of|على|في) (?:deal|(?:ال)?صفق[هة]) \d+)?"
_RATE_AFTER = compiled(rf"{_LABEL}{_OF_A_DEAL}(?: (?:is|was|of|at|to|should be))?:? {_RATE}")
_RATE_BEFORE = compiled(rf"{_RATE} {_LABEL}(?![ -](?:incl|on top))")


def is_foreign(ctx: ToolContext, currency: str) -> bool:
    """Whether the firm's own rate of VAT may not hold for money in that currency."""
    return bool(ctx.org.vat and ctx.org.currency and currency) and currency != ctx.org.currency


def rate_in(ctx: ToolContext, currency: str, given: float | None) -> float:
    """The rate that was given, the firm's own, or in another currency that of its last deal in it."""
    if given is not None:
        return given
    if not is_foreign(ctx, currency):
        return ctx.org.vat
    if last := deals.matching(ctx.db, currency=currency, limit=1):
        return float(last[0].terms.get("vat", 0))
    reason = _(
        "What is the VAT on a commission in {currency}? Give a percentage, or 0% for none.",
        currency=wording.currency_name(currency),
    )
    raise Refusal(reason, hint="Ask.", asks_for="vat")


def rates(reading: Reading) -> Iterator[Found]:
    """As in "VAT 5%", "5% VAT" and "no VAT"."""
    message = reading.message
    for _words, match in [*message.matches(_RATE_AFTER), *message.matches(_RATE_BEFORE)][:1]:
        if (rate := numbers.percentage(match["rate"])) is not None:
            words = sorted([*words_of(message, match, "label"), *words_of(message, match, "rate")])
            yield Found(f"{numbers.plain(rate)}%", words, is_shared=True)  # Its label may be part of "including VAT".
    yield from (Found("0%", words) for words in said(message, "no_vat"))


VatRate = Annotated[Percent, about("%, if not the usual"), Finder(rates)]
