"""How the reader finds the parts in which a commission falls due."""

from collections.abc import Iterator, Sequence

from tools.deals.deal_talk import is_about_a_deal
from tools.kit import finders
from tools.kit.finding import Found, Reading
from tools.language import numbers
from tools.language.money_talk import places_said, said
from tools.language.quantities import Quantity
from tools.listings.finders import written_refs


def parts(reading: Reading) -> Iterator[Found]:
    """Two or more in a row, such as "60% on 1 March and the rest on delivery", or else one day that it all is due."""
    message = reading.message
    if not is_about_a_deal(reading):
        return
    run = _longest_run(reading)
    if len(run) > 1:
        leads_in = [at for words in said(message, "in_parts") if 0 < run[0][0] - words[-1] <= 3 for at in words]
        for words in run:
            written = message.typed(words)
            if message.key(words[0] - 1) == "و" or written.startswith("وال"):
                written = written.removeprefix("و")
            yield Found(written, [*words, *(leads_in if words is run[0] else ())])
    else:
        for words in said(message, "falls_due"):
            if when := _when_after(reading, words[-1] + 1, stops=()):
                yield Found(f"100% {message.typed(when)}", range(words[0], when.stop))


def _longest_run(reading: Reading) -> list[range]:
    message, sizes = reading.message, _sizes(reading)
    runs: list[list[range]] = []
    for size in sizes:
        if when := _when_after(reading, size.stop, stops=[each.start for each in sizes]):
            between = range(runs[-1][-1].stop, size.start) if runs else None
            if between is None or any(message.words[at].is_telling for at in between):
                runs.append([])
            runs[-1].append(range(size.start, when.stop))
    run = max(runs, key=len, default=[])
    shares = [numbers.percentage(message.typed(size)) for size in sizes for part in run if part.start == size.start]
    is_whole_without_its_first = len(run) > 2 and all(shares[1:]) and sum(filter(None, shares[1:])) == 100
    return run[1:] if is_whole_without_its_first else run  # "At 2% on Monday, 50% now and 50% on delivery"


def _sizes(reading: Reading) -> list[range]:
    in_a_date = finders.words_taken(reading, finders.days)

    def is_a_size(number: Quantity) -> bool:
        is_an_amount = number.value >= 1000 and not (number.is_bare and 2020 <= number.value < 2100)
        return (number.unit == "percent" or is_an_amount) and number.start not in in_a_date

    figures = [each.words for each in reading.quantities if is_a_size(each)]
    in_words = [
        each for each in said(reading.message, "rest", "half") if not any(each[0] in words for words in figures)
    ]
    return sorted([*figures, *in_words], key=lambda words: words.start)


def _when_after(reading: Reading, start: int, stops: Sequence[int]) -> range | None:
    """The words that say when a part is due, as far as the end of their clause."""
    message = reading.message
    if start not in places_said(message, "when"):
        return None
    end = min([message.clause(start).stop, *(at for at in stops if at > start)])
    names_a_listing = any(
        start <= each.words[0] < end for each in reading.found(written_refs) if each.evidence == "stated"
    )
    return None if names_a_listing else range(start, end)
