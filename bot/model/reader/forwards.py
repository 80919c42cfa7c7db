"""A forwarded lead with two requests beside it, as in "save him, and book him for tomorrow".

The second is about a client who is not stored yet, so it is kept on the first call, and read once that is approved.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.agent import items
from bot.model.reader import splitting
from store.chat.conversations import Entry
from store.engine.tables import Json
from tools.kit import captions
from tools.kit.context import ToolContext
from tools.kit.finding import Reading
from tools.language.message import Message
from tools.leads import drafts
from tools.leads.tools import save_lead
from tools.listings.finders import written_refs

THEN = "then"  # On a call: what is to be read when it has been approved.


class Sequel(NamedTuple):
    text: str
    ref: str | None  # Of the one listing that the forwarded message names.


def saving_first(ctx: ToolContext, text: str, transcript: Sequence[Entry]) -> list[Json]:
    """The call that saves the lead. Nothing, unless the message begins by asking for that."""
    quoted = items.data_in(transcript[-1].item).get("quoted", []) if transcript else []
    forwarded = "\n".join(each.get("text", "") for each in quoted if each.get("how") == "forwarded")
    if not {"name", "phone"} <= (lead := drafts.lead_in(forwarded)).keys():
        return []
    for first, second in splitting.cuts(Message(text)):
        caption = captions.read(ctx, save_lead, first, given={"text": forwarded})
        if caption.asks and caption.is_all_it_says:
            refs = {
                each.value for each in written_refs(Reading(Message(lead["note"]), ctx)) if each.evidence == "stated"
            }
            sequel = Sequel(second, refs.pop() if len(refs) == 1 else None)
            return [items.call("create_customer", lead) | {THEN: sequel._asdict()}]
    return []


def sequel_of(transcript: Sequence[Entry]) -> Sequel | None:
    """What is left to do, if the last item tells that such a call was approved."""
    last = transcript[-1].item
    news = items.data_in(last)
    call_id = news.get("call_id") or last.get("call_id")
    for call, result in items.steps(transcript):
        if call["call_id"] == call_id and THEN in call and "approved_by" in (news.get("result") or result or {}):
            return Sequel(**call[THEN])
    return None
