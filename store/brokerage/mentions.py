"""Which conversations hold which customers' details, so that erasing a customer can find them."""

from collections.abc import Collection

from sqlalchemy import Index, bindparam, false
from sqlalchemy.orm import Mapped

from store.brokerage.customers import Customer
from store.engine.db import Db, columns, in_batches
from store.engine.tables import Owned, within_org


class Mention(Owned):
    __tablename__ = "mentions"
    __table_args__ = (
        within_org("customer_id", "customers", cascades=True, is_a_use=false),
        within_org("conversation_id", "conversations", cascades=True),
        Index(None, "org_id", "customer_id"),
        Index(None, "org_id", "conversation_id"),
    )

    customer_id: Mapped[int]
    conversation_id: Mapped[int]


_IS_KNOWN = columns(Mention, Mention.id).where(
    Mention.customer_id == Customer.id, Mention.conversation_id == bindparam("conversation")
)
_NEW = columns(Customer, Customer.id).where(Customer.id.in_(bindparam("ids", expanding=True)), ~_IS_KNOWN.exists())


def add(db: Db, conversation_id: int, customer_ids: Collection[int]) -> None:
    for batch in in_batches(sorted(customer_ids)):
        new = db.execute(_NEW, conversation=conversation_id, ids=batch).scalars()
        db.insert(Mention, *({"customer_id": each, "conversation_id": conversation_id} for each in new))


def conversations_about(db: Db, customer: Customer) -> set[int]:
    return set(
        db.execute(columns(Mention, Mention.conversation_id).where(Mention.customer_id == customer.id)).scalars()
    )
