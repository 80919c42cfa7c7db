"""The firm's documents, searched by each database's own full-text index, and files on their way in or out."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Index, UniqueConstraint, column, func, literal_column, table, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from store.engine.db import Db, columns, rows
from store.engine.tables import Owned, referable, within_org


class Upload(Owned):
    __tablename__ = "uploads"
    __table_args__ = {"sqlite_autoincrement": True}  # An old card must not come to mean a new file.

    name: Mapped[str]
    content: Mapped[bytes]
    at: Mapped[datetime]
    surface_id: Mapped[str | None]  # Its id where it was dropped.


class Document(Owned):
    __tablename__ = "documents"
    if_it_names_the_erased = "stay"
    __table_args__ = referable(UniqueConstraint("org_id", "name"))
    audited = True

    name: Mapped[str]
    added_at: Mapped[datetime]
    for_managers: Mapped[bool] = mapped_column(server_default="0")


class Passage(Owned):
    __tablename__ = "passages"
    if_it_names_the_erased = "stay"
    __table_args__ = (within_org("document_id", "documents", cascades=True), Index(None, "org_id", "document_id"))

    document_id: Mapped[int]
    page: Mapped[int | None]
    text: Mapped[str]
    terms: Mapped[str]  # Folded and stemmed; the full-text index is on this.

    document: Mapped[Document] = relationship(viewonly=True, lazy="joined")


_FTS = table("passages_fts", column("rowid"), column("rank"))


def every(db: Db) -> Sequence[Document]:
    return db.all(rows(Document).order_by(Document.name))


def named(db: Db, name: str) -> Document | None:
    return next((document for document in every(db) if document.name.casefold() == name.casefold()), None)


def search(db: Db, terms: Sequence[str], limit: int, within: Sequence[Document]) -> Sequence[Passage]:
    """The passages that best match any of the terms, which are letters and digits only."""
    if db.is_postgres:
        simple = literal_column("'simple'", type_=Passage.terms.type)
        vector, query = func.to_tsvector(simple, Passage.terms), func.to_tsquery(simple, " | ".join(terms))
        found = rows(Passage).where(vector.bool_op("@@")(query)).order_by(func.ts_rank(vector, query).desc())
    else:
        match = text("passages_fts MATCH :terms").bindparams(terms=" OR ".join(f'"{term}"' for term in terms))
        found = rows(Passage).join(_FTS, _FTS.c.rowid == Passage.id).where(match).order_by(_FTS.c.rank)
    found = found.where(Passage.document_id.in_([document.id for document in within]))
    return db.all(found.order_by(Passage.id).limit(limit))


def keep_upload(db: Db, name: str, content: bytes, surface_id: str | None = None) -> int:
    return db.add(Upload(name=name, content=content, at=db.now, surface_id=surface_id)).id


def drop_upload(db: Db, upload_id: int) -> None:
    db.delete(Upload, Upload.id == upload_id)


def uploads_ending(db: Db, suffixes: tuple[str, ...]) -> list[int]:
    uploads = db.execute(columns(Upload, Upload.id, Upload.name))
    return [upload_id for upload_id, name in uploads if name.lower().endswith(suffixes)]
