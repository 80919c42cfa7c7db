"""Reading what is said of a listing, in a cell or in a message. A reader raises `ValueError`, with the cause."""

import re
from itertools import pairwise

from tools.kit.homes import property_type
from tools.language import numbers, shares, vocabulary
from tools.language.phrases import _
from tools.language.text import fold, key, words
from tools.language.vocabulary import (
    AREAS,
    BEDROOM_WORDS,
    COUNTS,
    CURRENCIES,
    FEED_CODES,
    FINISHINGS,
    FLOORS,
    FURNISHINGS,
    MONTHS,
    NEGATIONS,
    PERIODS,
    PURPOSES,
    READINESS,
    SALE_TYPES,
    STATUSES,
    TYPES,
)
from tools.listings.plans import reading
from tools.sheets import cells
from tools.sheets.headers import spaced
from tools.sheets.reading import Several

_NOT_NAMES = frozenset(map(key, vocabulary.load("headers")["listings"]["not_names"]))
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SPAN = r"(\d+(?:\.\d)?) ?(months?|years?|شهر|شهور|اشهر|سنه|سنين|سنوات)"
_WITHIN = re.compile(rf"(?:(?:within|in|after|خلال|بعد) )?{_SPAN}")
_CHEQUE = r"(?:cheques?|checks?|chqs?|شيكات|شيك)\b"
_SPELLED = {"single": "1", "twelve": "12", "شيكين": "2", "شيك واحد": "1", "اربع": "4", "ست": "6", "سته": "6"}
CHEQUES = re.compile(
    rf"(?<![a-z\d.,])(\d\d?|one|single|two|three|four|six|twelve|ثلاثه?|اربعه?|سته?)[ -]?{_CHEQUE}|شيكين|شيك واحد"
)
MOST_CHEQUES = 12


def deal(cell: str, header: str = "") -> Several:
    """Firms say sale or rent, sold or available, primary or resale, and a rent's period, all in the same columns."""
    if is_a_flag(cell):
        return Several(status=_answer_to(header, cell))
    if coded := FEED_CODES["purposes"].get(cell):
        return Several(purpose=coded)
    said = Several()
    for name, lexicon in (("status", STATUSES), ("purpose", PURPOSES), ("sale_type", SALE_TYPES), ("period", PERIODS)):
        found = {exact} if (exact := lexicon.exactly(cell)) else lexicon.all_within(cell)
        if len(found) == 1 and (exact or NEGATIONS.isdisjoint(words(cell))):
            said[name] = found.pop()
    if said.get("status", "available") != "available" and STATUSES.exactly(cell):
        return Several(status=said["status"])  # "Not for sale" says nothing of what it was for.
    if not said:
        raise ValueError(_("it is not one of: {names}", names=", ".join([*PURPOSES.names, *STATUSES.names])))
    return said


def is_a_flag(cell: str) -> bool:
    return bool(cells.answer(cell)) or cell.lower() == "x"


def period(cell: str) -> Several:
    return Several(period=coded) if (coded := FEED_CODES["periods"].get(cell)) else deal(cell)


def price(cell: str) -> numbers.Money:
    if (found := numbers.money(cell)).amount is None:
        raise ValueError(_("it holds no amount"))
    return found


def figure(cell: str) -> str:
    """Any amount or percentage, nought included."""
    if not any(letter.isdigit() for letter in cell):
        shares.read(cell)
    elif numbers.percentage(cell) is None:
        numbers.money(cell)
    return cell


def currency(cell: str) -> str:
    return cell if re.fullmatch("[A-Z]{3}", cell) else cells.meaning(CURRENCIES, cell)


def home_type(cell: str) -> str:
    return FEED_CODES["types"].get(cell) or property_type(name(cell))


def names_a_type(cell: str) -> bool:
    return cell in FEED_CODES["types"] or (len(cell) < 40 and bool(TYPES.within(cell)))


def name(cell: str) -> str:
    if cell[0].isdigit() and _is_a_size(cell):
        raise ValueError(_("it is a number"))
    return cells.words_only(cell)


def proper_name(cell: str) -> str | None:
    """A compound's or a developer's name. "Inside compound" and "yes" only say whether there is one."""
    return None if cells.answer(cell) or _NOT_NAMES.issuperset(words(cell)) else cells.words_only(cell)


def bedrooms(cell: str) -> int:
    if (count := numbers.rooms(cell)) != int(count):
        raise ValueError(_("it is not a whole number"))
    return int(count)


def bedrooms_in_cell(cell: str) -> bool:
    return len(cell) < 14 and bedrooms_in_title(cell) is not None


def is_a_size_with_its_unit(cell: str) -> bool:
    return bool(AREAS.within(re.sub(r"\d", " ", cell))) and (numbers.area(cell) or 0) > 30  # "25M" is a price.


def bedrooms_in_title(title: str) -> int | None:
    counts = set()
    for before, word in pairwise(words(title)):
        count = before if before.isdecimal() and len(before) < 3 else COUNTS.exactly(before)
        if word in BEDROOM_WORDS and count:
            counts.add(int(count))
    is_range = re.search(r"\d ?(?:[-/&,]|to|and|or) ?\d+[ -]?b", fold(title))
    return counts.pop() if len(counts) == 1 and not is_range else None


def finishing(cell: str) -> str:
    """Not by `cells.meaning`, since "not finished" is one of them."""
    if len(found := FINISHINGS.all_within(cell)) != 1:
        raise ValueError(_("it is not one of: {names}", names=", ".join(FINISHINGS.names)))
    return found.pop()


def furnished(cell: str) -> bool:
    return answer == "yes" if (answer := FURNISHINGS.exactly(cell)) else cells.yes_or_no(cell)


def floor(cell: str) -> int:
    """Of a home on two floors, "G+1", it is the lower."""
    lowest = re.split(r"[+&]| and | و ", fold(cell))[0].strip()
    numbered = re.fullmatch(r"(?:floor |level |الدور |دور )?(-?\d{1,3})(?:\.0|st|nd|rd|th)?(?: floor)?", lowest)
    if below_ground := re.fullmatch(r"(?:b|basement) ?([1-5])", lowest):
        return -int(below_ground[1])
    spelled = FLOORS.all_within(lowest)
    if not numbered and len(spelled) != 1:
        raise ValueError(_("it is not a floor"))
    return int(numbered[1] if numbered else spelled.pop())


def phase(cell: str) -> str:
    return re.sub(r"^(?:phase|المرحلة|مرحلة)\s+", "", cells.name(cell), flags=re.IGNORECASE)


def delivery(cell: str) -> str:
    """As exact as it was given."""
    text = fold(cell)
    if readiness := READINESS.exactly(text):
        return readiness
    if _WITHIN.fullmatch(text):
        return text
    text = re.sub(r"^(q[1-4]|[a-z]{3,9})[-/ ']+([23]\d)$", r"\1 20\2", text)  # "Dec-28", as a spreadsheet shows it.
    month = re.match(r"\d{4}-(\d\d)", text)
    is_a_span = month and not 1 <= int(month[1]) <= 12  # As "2027-28" is.
    if len(years := _YEAR.findall(text)) != 1 or is_a_span:
        raise ValueError(_("it is not a year, a quarter or ready"))
    if quarter := re.search(r"q ?([1-4])(?!\d)", text):
        return f"Q{quarter[1]} {years[0]}"
    number = month[1] if month else MONTHS.within(_YEAR.sub("", re.sub(r"(?<!\d)\d\d?(?!\d)", "", text)))
    return f"{years[0]}-{int(number):02}" if number else years[0]


def months_until(delivery: str) -> int | None:
    """For "within 6 months" and "3 years"."""
    found = _WITHIN.fullmatch(delivery)
    return round(float(found[1]) * (12 if found[2].startswith(("y", "سن")) else 1)) if found else None


def year_of(delivery: str) -> int | None:
    return int(found[0]) if (found := _YEAR.search(delivery)) else None


def years(cell: str) -> float | None:
    text = fold(cell).replace("سنتين", "2 سنين")
    found = re.fullmatch(
        r"(?:up to |over |حتي |علي )?(\d{1,3}(?:\.\d+)?) ?(years?|yrs?|y|سنين|سنوات|سنه|months|شهر)?", text
    )
    count = found and float(found[1]) / (12 if found[2] in ("months", "شهر") else 1)
    if count is None or count > 40:
        raise ValueError(_("it is not a number of years"))
    return count or None


def cheques_in(found: re.Match[str]) -> int:
    """The number in a match of `CHEQUES`."""
    said = found[1] or found[0]
    return int(_SPELLED.get(said) or COUNTS.exactly(said) or said)


def cheques(cell: str) -> int:
    """Of "1, 2 or 4" and "up to 4 cheques", it is the most."""
    text = CHEQUES.sub(lambda found: f" {cheques_in(found)}", fold(cell)).removesuffix(".0")
    said = [_SPELLED.get(word) or COUNTS.exactly(word) or word for word in words(text)]
    counts = [int(each) for each in said if each.isdecimal()]
    others = {each for each in said if not each.isdecimal()} - {"up", "to", "upto", "or", "max", "او", "حتي", "الي"}
    if not counts or others or re.search(r"\d\.\d|%", text) or not 0 < min(counts) <= max(counts) <= MOST_CHEQUES:
        raise ValueError(_("it is not a number of cheques from 1 to {most}", most=MOST_CHEQUES))
    return max(counts)


def terms(text: str, *, among_other_things: bool = False) -> Several:
    """One plan or several. Their figures are settled with the row's price."""
    written = reading.plans(text, among_other_things=among_other_things)
    maintenance = next((each.maintenance for each in written if each.maintenance), None)
    plans = tuple(each for each in written if each.terms)
    return Several({name: value for name, value in (("plans", plans), ("maintenance", maintenance)) if value})


def lump_sums(text: str) -> str:
    return ", ".join(map(str, reading.lump_sums(text)))


def more_plans(text: str) -> str:
    return "\n".join(str(each.terms) for line in text.splitlines() for each in reading.plans(line))


def _answer_to(header: str, cell: str) -> str:
    """Such as "Sold?". Under that an x is a yes, but under "Available" it could be either."""
    asked = STATUSES.within(spaced(header)) or "available"
    if asked == "available":
        return "available" if cells.yes_or_no(cell) else "off_market"
    return "available" if cells.answer(cell) == "no" else asked


def _is_a_size(cell: str) -> bool:
    try:
        numbers.area(cell)
    except ValueError:
        return False
    return True
