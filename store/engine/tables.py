"""What all tables share: UTC times, exact money, and keys that cannot cross orgs."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any, ClassVar, Literal

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    DateTime,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    text,
    true,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.sql.elements import KeyedColumnElement

Json = dict[str, Any]

# Amounts are whole thousandths: SQLite has no exact decimal, and dinars have three places.
MILLS = 1000
# For the inbox and the outbox. Written out, so that both databases see that a query may use the partial index.
UNFINISHED = text("outcome IS NULL")
# For a column's `info`: it is worked out or kept for our own use, so the record of changes leaves it out.
UNAUDITED = {"audited": False}


def is_audited(column: KeyedColumnElement[Any]) -> bool:
    """Whether the record of changes has this column. It never has a sealed one."""
    is_marked = isinstance(column, Column) and not column.info.get("audited", True)
    return not (is_marked or column.key in ("id", "org_id") or column.key.startswith("sealed_"))


def to_mills(amount: Decimal) -> int:
    return round(amount * MILLS)


def from_mills(mills: int) -> Decimal:
    return Decimal(mills) / MILLS


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        if value.tzinfo is None:
            raise ValueError("A stored time needs a zone")
        return value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class State(TypeDecorator[StrEnum]):
    """A `StrEnum` kept as plain text, so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, states: type[StrEnum]) -> None:
        super().__init__()
        self.states = states

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return None if value is None else self.states(value).value

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.states(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {
        # SQLite numbers rows by itself only when the key is spelled INTEGER.
        int: BigInteger().with_variant(Integer, "sqlite"),
        str: Text,
        datetime: UtcTime,
        Json: JSON,
        list[Any]: JSON,
    }


class Owned(Base):
    """A row that belongs to one org, and goes when the org does."""

    __abstract__ = True
    audited: ClassVar[bool] = False
    # What becomes of a row whose text names a customer who is erased: the name is blotted out, the row goes, or it
    # stays as it is. That is for the firm's own records, where they are not the customer but, say, a listing's owner.
    if_it_names_the_erased: ClassVar[Literal["blot", "go", "stay"]] = "blot"

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-2)
    org_id: Mapped[int] = mapped_column(ForeignKey("orgs.id", ondelete="CASCADE"), sort_order=-1)


class AboutAnyRow(Owned):
    """A row that is about one row of any table. It follows that one into a merge, and goes when that one is erased."""

    __abstract__ = True

    table_name: Mapped[str]
    row_id: Mapped[int]


def referable(*others: Any) -> tuple[Any, ...]:
    """Table options for rows that others point to. Their ids are never reused, as buttons and transcripts keep them."""
    return (UniqueConstraint("org_id", "id"), *others, {"sqlite_autoincrement": True})


@dataclass(frozen=True)
class Habits:
    """What is particular to one reference, when the row that it points to is undone or changes hands."""

    # Which of these rows keep an import's undo from removing the row that they point to.
    is_a_use: Callable[[], ColumnElement[bool]] = true
    # For a reference to a member: which rows, at a given time, go to whoever takes over. The rest stay with who did it.
    follows: Callable[[datetime], ColumnElement[bool]] | None = None
    credit: str | None = None  # A column that keeps whose the row was before its first hand-over.


def within_org(column: str, table: str, *, cascades: bool, **habits: Any) -> ForeignKeyConstraint:
    """A reference that the database refuses unless both rows have the same org. `habits` are those of `Habits`.

    If it cascades, the row goes with the one that it points to. If not, that one cannot be deleted while it is there,
    except by an erasure, which keeps this row without the reference if that may be empty.
    """
    targets = [f"{table}.org_id", f"{table}.id"]
    on_delete = "CASCADE" if cascades else None
    return ForeignKeyConstraint(["org_id", column], targets, ondelete=on_delete, info={"habits": Habits(**habits)})


def unfinished_index(name: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=UNFINISHED, postgresql_where=UNFINISHED)


class Org(Base):
    __tablename__ = "orgs"
    __table_args__ = {"sqlite_autoincrement": True}
    audited = True

    id: Mapped[int] = mapped_column(primary_key=True)
    team_id: Mapped[str] = mapped_column(unique=True)
    firm_name: Mapped[str | None]  # As clients are shown it.
    bot_user_id: Mapped[str | None]  # Set for as long as the app is installed.
    sealed_token: Mapped[str | None]
    installed_at: Mapped[datetime | None]
    timezone: Mapped[str | None]
    currency: Mapped[str | None]
    size_unit: Mapped[str] = mapped_column(server_default="sqm")  # What people write and read. Rows hold m².
    # A manager's word on whether a sheet's column is private, by its folded header.
    private_columns: Mapped[Json] = mapped_column(default=dict, server_default="{}")
    has_unread_stock: Mapped[bool] = mapped_column(server_default="0")  # Stored before sheets were read in full.
    has_unread_columns: Mapped[bool] = mapped_column(server_default="0")  # Stored before listings had some fields.
    # That its sheets' columns speak of.
    features: Mapped[list[Any]] = mapped_column(default=list, server_default="[]", info=UNAUDITED)
    viewing_minutes: Mapped[int] = mapped_column(default=30)
    travel_minutes: Mapped[int] = mapped_column(default=30)
    reminders: Mapped[str | None]
    lead_channel: Mapped[str | None]
    lead_minutes: Mapped[int] = mapped_column(server_default="60")  # Then a lead that is waiting goes to the managers.
    work_days: Mapped[str | None]  # As "0,1,2,3,6", where Monday is 0.
    work_hours: Mapped[str | None]  # As "09:00-18:00".
    commission: Mapped[str | None]  # The usual one on a sale, as "2.5%".
    # Percentages of a commission. The firm has what the two shares leave.
    vat: Mapped[float] = mapped_column(server_default="0")
    agent_share: Mapped[float] = mapped_column(server_default="40")
    holder_share: Mapped[float] = mapped_column(server_default="10")
    # How many days before a tenancy's end, and before a cheque's date, its agent is reminded. With commas between.
    renewal_days: Mapped[str] = mapped_column(server_default="120,100")
    cheque_days: Mapped[str] = mapped_column(server_default="3")
    notice_days: Mapped[int | None]  # That a change of rent needs.
    directory_read_at: Mapped[datetime | None]
    # Each (purpose, currency, period) in the stock.
    markets: Mapped[list[Any]] = mapped_column(default=list, info=UNAUDITED)
    # As it was when listings were last deleted.
    last_ref_number: Mapped[int] = mapped_column(server_default="0", info=UNAUDITED)
    revision: Mapped[int] = mapped_column(default=0, info=UNAUDITED)  # Counts approved writes.
