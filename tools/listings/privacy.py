"""Who may see a listing's private details, and who may change it."""

from collections.abc import Iterable

from store.brokerage.listings import Listing, Stated
from store.brokerage.stock import ListingValues
from store.engine.tables import Json
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language import phones
from tools.language.phrases import _
from tools.listings.fields import PRIVATE

FOUND_PHONES = "Phone in the text"


def has_secrets(listing: Stated) -> bool:
    return any(getattr(listing, name) is not None for name in PRIVATE)


def is_trusted_with(ctx: ToolContext, listing: Stated) -> bool:
    return ctx.access.sees_work_of(listing.holder_id)


def may_show(ctx: ToolContext, listing: Stated) -> bool:
    return is_trusted_with(ctx, listing) and ctx.address.is_direct


def without_secrets(listing: ListingValues) -> ListingValues:
    emptied: Json = dict.fromkeys(PRIVATE)
    return listing._replace(**emptied)


def reveal(ctx: ToolContext, listing: Listing) -> bool:
    """Whether its private details may go into this answer. If so, the answer is for its asker alone."""
    is_allowed = has_secrets(listing) and may_show(ctx, listing)
    ctx.db.has_shown_secrets |= is_allowed
    return is_allowed


def whom_to_ask(listing: Listing) -> str:
    return listing.holder or _("a manager")


def require_right_to_change(ctx: ToolContext, listing: Listing) -> None:
    if listing.holder and not is_trusted_with(ctx, listing):
        about = {"ref": listing.ref, "holder": listing.holder}
        raise Refusal(_("{ref} is held by {holder}. Only its holder or a manager can change it.", **about))
    if listing.status == "removed" and not ctx.access.is_manager:
        raise Refusal(_("Only a manager can change a deleted listing."))


def hide_contacts(texts: Json, names: Iterable[str], private: dict[str, str]) -> None:
    """Move any contact details from those texts to the private columns."""
    for name in names:
        if name in texts and (split := phones.hidden_in(texts[name])):
            texts[name], hidden = split
            private[FOUND_PHONES] = ", ".join(filter(None, [private.get(FOUND_PHONES), hidden]))
