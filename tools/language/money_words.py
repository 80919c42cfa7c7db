"""The words that go with an amount: its currency, and how often it is paid."""

from tools.language.message import Message
from tools.language.vocabulary import CURRENCIES, FREQUENCIES

EACH = ("a", "per", "every", "each", "/", "كل", "في", "ف")


def is_currency(message: Message, at: int) -> bool:
    """Not "try", which is also the lira's code."""
    return bool(CURRENCIES.exactly(message.key(at))) and not message.term(at)


def frequency_at(message: Message, start: int) -> tuple[str, range] | None:
    """How often the amount that ends there is paid, and the words that say so, as "every 6 months" does."""
    start += is_currency(message, start)
    first = start + (message.key(start) in EACH)
    for end in range(min(first + 3, len(message.words)), first, -1):
        written = " ".join(map(message.key, range(first, end))).removeprefix("a ")
        every = FREQUENCIES.exactly("quarter" if written == "ربع" and first > start else written)
        if every and not any(word.is_break for word in message.words[first:end]):
            return every, range(start, end)
    return None
