"""A customer's fields. One row gives a field's arguments, card line, JSON key, sheet column and export."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError

from store.engine.database import to_json
from tools.customers import arguments, needs
from tools.customers.results import STAGE_NAMES
from tools.kit.arguments import Email, Phone
from tools.kit.homes import UNSAID
from tools.language import wording
from tools.language.phrases import _

LANGUAGE_NAMES = {"en": _("English"), "ar": _("Arabic")}


@dataclass(frozen=True, eq=False)
class Field:
    name: str  # In arguments and JSON.
    label: str  # Also its header in an export.
    argument: Any  # Its type on update_customer.
    first_argument: Any = True  # On create_customer: the same, another, or None.
    stored_as: str = ""
    words: Callable[[Any], str] = str
    cell: Callable[[Any], Any] = lambda value: value  # For an export.
    can_be_cleared: bool = True
    # A plain one has a line on the card, and a merge fills it from the other record. The rest are handled by name.
    is_plain: bool = True
    headers: tuple[str, ...] = ()  # With these it is read from a sheet, as its argument is.

    @property
    def column(self) -> str:
        return self.stored_as or self.name

    def in_words(self, value: object) -> str:
        return _("none") if value in (None, "", {}) else self.words(value)

    def reader(self) -> Callable[[str], Any]:
        """For a sheet's cells."""
        return partial(_read, TypeAdapter(self.argument))


def _read(argument: TypeAdapter[Any], cell: str) -> Any:
    try:
        return argument.validate_python(cell)
    except ValidationError:
        raise ValueError(_("it is not a value that I can use")) from None


_TABLE = (
    Field("name", _("Name"), arguments.NewName, None, can_be_cleared=False, is_plain=False),
    Field("phone", _("Phone"), Phone, words=wording.left_to_right, is_plain=False),
    Field("other_phone", _("Other phone"), arguments.OtherPhone, words=wording.left_to_right, is_plain=False),
    Field("email", _("Email"), Email),
    Field(
        "needs",
        _("Needs"),
        needs.NewNeeds,
        needs.FirstNeeds,
        words=needs.in_words,
        cell=lambda saved: to_json(needs.as_arguments(saved)),
    ),
    Field(
        "stage",
        _("Stage"),
        arguments.StageName,
        Annotated[arguments.StageName, UNSAID],
        words=STAGE_NAMES.__getitem__,
        cell=str,
        can_be_cleared=False,
        is_plain=False,
    ),
    Field(
        "hot",
        _("Hot"),
        arguments.Hot,
        None,
        stored_as="is_hot",
        words=lambda is_hot: _("yes") if is_hot else _("no"),
        cell=lambda _is_hot: "yes",
        can_be_cleared=False,
        is_plain=False,
    ),
    Field("source", _("Source"), arguments.LeadSource),
    Field("language", _("Language"), arguments.Language, words=LANGUAGE_NAMES.__getitem__),
)

FIELDS = {each.name: each for each in _TABLE}
BY_COLUMN = {each.column: each for each in _TABLE}
PLAIN = [each for each in _TABLE if each.is_plain]
IN_SHEETS = [each for each in _TABLE if each.headers]
_FIRST_EXPORTED = (
    *("Name", "Phone", "Other phone", "Email", "Stage", "Hot", "Source", "Language", "Agent", "Needs"),
    *("Notes", "Last contact", "Added", "Why lost"),
)
EXPORTED = list(dict.fromkeys([*_FIRST_EXPORTED, *(str(each.label) for each in _TABLE)]))  # A new field goes last.
