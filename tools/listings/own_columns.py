"""Who sees the columns that a sheet brought along."""

import json

from store.brokerage import stock
from store.engine.database import to_json
from store.engine.db import Db
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal
from tools.kit.views import filled
from tools.language.phrases import _
from tools.language.text import key
from tools.listings import changes, headers, stocktaking
from tools.listings.changes import Change
from tools.listings.fields import PRIVATE
from tools.listings.headers import HEADERS, MAIN_FIELDS
from tools.listings.results import PrivacySet

_SEEN_BY = {
    True: _("A listing's holder, their leader, admins and managers"),
    False: _("Every agent, the model, and channels"),
}


def propose_privacy(ctx: ToolContext, column: str, *, private: bool) -> Proposal:
    moved = _with_column_moved(ctx.db, column, private=private)

    def apply() -> PrivacySet:
        ctx.db.change(ctx.org, private_columns=ctx.org.private_columns | {key(column): private})
        changes.save(ctx, changes=moved)
        stocktaking.refresh(ctx.db)  # Or what it spoke of would still be among the firm's features.
        return PrivacySet(column=column, private=private, listings=len(moved))

    facts = {_("Column"): column, _("Seen by"): _SEEN_BY[private], _("Listings"): f"{len(moved):,}"}
    if private and not moved and not HEADERS.evidence(column).keys().isdisjoint(MAIN_FIELDS):
        facts[WARNING] = _(
            "{column} was read into the listings' own details, which stay as they are."
            " Import its sheet again to take it out of their titles, descriptions and addresses.",
            column=column,
        )
    return Proposal(_("Change who sees a column"), filled(facts), f"column:{key(column)}", apply)


def _with_column_moved(db: Db, header: str, *, private: bool) -> list[Change]:
    leaves, enters = ("extra_json", "private_json") if private else ("private_json", "extra_json")
    moved = []
    for stocked in (each for each in stock.everything(db) if getattr(each.listing, leaves)):
        old, new = (json.loads(getattr(stocked.listing, name) or "{}") for name in (leaves, enters))
        if going := {name: old.pop(name) for name in list(old) if key(name) == key(header)}:
            columns: Json = {leaves: to_json(old) if old else None, enters: to_json(new | going)}
            # What was read from it would give it away.
            columns |= dict.fromkeys(headers.names_of(header) - {*PRIVATE} if private else ())
            moved.append(Change(stocked, stocked.listing._replace(**columns)))
    return moved
