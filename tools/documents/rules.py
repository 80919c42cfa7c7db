"""Who may read which of the firm's documents."""

from store.brokerage import documents
from store.brokerage.documents import Document
from tools.kit.context import ToolContext


def readable(ctx: ToolContext) -> list[Document]:
    """In a channel, a manager's answer is read by everyone."""
    may_read_all = ctx.access.is_manager and ctx.address.is_direct
    return [each for each in documents.every(ctx.db) if may_read_all or not each.for_managers]
