"""A phone's contacts, as a table."""

import re
from typing import Any

import vobject
from vobject.base import VObjectError

from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets.tables import Row, Table, at_most, texts

HEADERS = ["Full name", "Phone", "Email", "Notes"]
_OWN_LABEL = re.compile(r";X-CUSTOM\([^)\n]*\)")  # Android's, which is not vCard.


def read(name: str, text: str) -> Table:
    text = _OWN_LABEL.sub("", text)
    try:
        return Table(HEADERS, at_most(name, map(_row, vobject.readComponents(text, allowQP=True))), 1)
    except (VObjectError, ValueError, LookupError) as error:
        raise Refusal(_("{file} is cut off, or is not a file of contacts.", file=name)) from error


def _row(card: Any) -> Row:
    def every(part: str) -> list[str]:
        return [" ".join(str(line.value).split()).removeprefix("tel:") for line in card.contents.get(part, ())]

    is_a_fax = ["FAX" in str([line.params, line.singletonparams]).upper() for line in card.contents.get("tel", ())]
    phones = [phone for phone, is_one in zip(every("tel"), is_a_fax, strict=True) if not is_one]
    names = every("fn") or every("n")
    return texts([" ".join(names[:1]), " / ".join(phones), " ".join(every("email")[:1]), "\n".join(every("note"))])
