"""A phone's contacts, as a table."""

from typing import Any

import vobject
from vobject.base import VObjectError

from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets.tables import Row, Table, at_most, texts

HEADERS = ["Full name", "Phone", "Email", "Notes"]


def read(name: str, text: str) -> Table:
    try:
        return Table(HEADERS, at_most(name, map(_row, vobject.readComponents(text, allowQP=True))), 1)
    except (VObjectError, ValueError, LookupError) as error:
        raise Refusal(_("{file} is cut off, or is not a file of contacts.", file=name)) from error


def _row(card: Any) -> Row:
    def every(part: str) -> list[str]:
        return [" ".join(str(line.value).split()).removeprefix("tel:") for line in card.contents.get(part, ())]

    names = every("fn") or every("n")
    return texts(
        [" ".join(names[:1]), " / ".join(every("tel")), " ".join(every("email")[:1]), "\n".join(every("note"))]
    )
