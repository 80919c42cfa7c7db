"""What all tables share: UTC times, exact money, and keys that cannot cross orgs."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import Any, ClassVar

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    ForeignKeyConstraint,
    Integer,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Json = dict[str, Any]

# Amounts are whole thousandths: SQLite has no exact decimal, and dinars have three places.
MILLS = 1000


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

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-2)
    org_id: Mapped[int] = mapped_column(ForeignKey("orgs.id", ondelete="CASCADE"), sort_order=-1)


def referable(*others: Any) -> tuple[Any, ...]:
    """Table options for rows that others point to. Their ids are never reused, as buttons and transcripts keep them."""
    return (UniqueConstraint("org_id", "id"), *others, {"sqlite_autoincrement": True})


def within_org(column: str, table: str) -> ForeignKeyConstraint:
    """A reference that the database refuses unless both rows have the same org."""
    return ForeignKeyConstraint(["org_id", column], [f"{table}.org_id", f"{table}.id"], ondelete="CASCADE")
