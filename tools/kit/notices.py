"""Telling a member something at once, in the transaction that makes it true."""

from collections.abc import Iterable, Sequence

from store.chat import outbox
from store.chat.posts import Address, Notice
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import access
from store.firm.members import Member
from tools.kit.views import View


def tell(
    db: Db,
    member: Member,
    view: View,
    customer_ids: Sequence[int] = (),
    *,
    news: Json | None = None,
    topic: str | None = None,
    private_to: str | None = None,
) -> None:
    """`customer_ids` are of those whom it names. `news` is what a model is told of it, in place of all its facts."""
    if not member.is_staff:
        return
    told: Json = {"you_sent_the_user": view.title, **(view.facts if news is None else news)}
    shown = view.stored(member.language)
    post = Notice(view=shown, news=told, customers=list(customer_ids), private_to=private_to)
    outbox.put(db, Address.of(member), post, topic=topic)


def tell_each(
    db: Db, readers: Iterable[Member], view: View, customer_ids: Sequence[int] = (), *, news: Json | None = None
) -> None:
    """For what they may see only by their rank. One who loses that rank is not sent it, or reminded of it."""
    for reader in readers:
        tell(db, reader, view, customer_ids, news=news, private_to=access.of(db, reader).circle)


def replace(db: Db, member: Member, view: View, topic: str) -> None:
    """Redraw what they were told on a topic, even if they have left. The view must hold nothing private."""
    outbox.put(
        db, Address.of(member), Notice(view=view.stored(member.language), news={}, is_an_update=True), topic=topic
    )
