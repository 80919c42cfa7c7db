"""A phone's contacts, as a table. Only the lines that a client needs are read, so a damaged photo costs nothing."""

import io
import re
from collections import defaultdict

from vobject.base import ContentLine, VObjectError, getLogicalLines, parseLine

from tools.kit.results import Refusal
from tools.language.phrases import _, cause_of
from tools.language.text import one_line
from tools.sheets.tables import BrokenRow, Row, Table, at_most, texts

HEADERS = ["Full name", "Phone", "Email", "Notes", "UID"]
_START = re.compile(r"BEGIN:VCARD[ \t]*$", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"^END:VCARD", re.IGNORECASE | re.MULTILINE)
_NEEDED = re.compile(r"(?:[\w-]+\.)?(?:FN|N|TEL|EMAIL|NOTE|UID)[;:]", re.IGNORECASE)
_OWN_LABEL = re.compile(r";X-CUSTOM\([^)\n]*\)")  # Android's, which is not vCard.
_NAME_PARTS = (3, 1, 2, 0, 4)  # They are stored as family, given, middle, prefix and suffix.


def read(name: str, text: str) -> Table:
    cards = at_most(name, _START.split(re.sub(r"\r+\n?", "\n", _OWN_LABEL.sub("", text)))[1:])
    if not any(map(_END.search, cards)):
        raise Refusal(_("{file} is cut off, or is not a file of contacts.", file=name))
    rows, broken = [], []
    for number, card in enumerate(cards, 1):
        try:
            rows.append(_row(card))
        except ValueError as error:
            rows.append([])
            broken.append(BrokenRow(number, cause_of(error)))
    return Table(HEADERS, rows, 1, broken=broken)


def _row(card: str) -> Row:
    if not _END.search(card):
        raise ValueError(_("its card is cut off"))
    values: dict[str, list[str]] = defaultdict(list)
    for line, _number in getLogicalLines(io.StringIO(card), allowQP=True):
        is_a_fax = "FAX" in line.partition(":")[0].upper()
        if _NEEDED.match(line) and not is_a_fax:
            label, value = _parsed(line)
            values[label].append(_full_name(value) if label == "N" else _unescaped(value))
    name = next(filter(None, values["FN"] + values["N"]), "")
    phones = [each.removeprefix("tel:") for each in values["TEL"] if each]
    email, uid = (" ".join(values[label][:1]) for label in ("EMAIL", "UID"))
    return texts([name, " / ".join(phones), email, "\n".join(values["NOTE"]), uid])


def _parsed(line: str) -> tuple[str, str]:
    """A line's label and its value. A letter that a phone has cut in half is shown as a mark."""
    try:
        label, parameters, value, _group = parseLine(line)
        return label.upper(), ContentLine(label, parameters, value).value
    except UnicodeDecodeError as error:
        return label.upper(), bytes(error.object).decode(error.encoding, "replace")
    except (VObjectError, ValueError, LookupError):
        raise ValueError(_("its card is damaged")) from None


def _full_name(value: str) -> str:
    parts = re.split(r"(?<!\\);", value)
    return _unescaped(" ".join(parts[at] for at in _NAME_PARTS if at < len(parts)))


def _unescaped(value: str) -> str:
    return one_line(re.sub(r"\\([\\,;:nN])", lambda escape: " " if escape[1] in "nN" else escape[1], value))
