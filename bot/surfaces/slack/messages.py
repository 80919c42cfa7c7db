"""What each post looks like. Pure: rows in, blocks out."""

from bot.agent import cards
from bot.surfaces.slack import blocks
from bot.surfaces.slack.blocks import Message, actions, button, context, sections
from bot.surfaces.slack.drawing import draw
from bot.surfaces.slack.text import safe, safe_markdown
from store.chat.approvals import Approval, CardState
from store.chat.posts import Announcement, Notice, Reply
from store.engine.tables import Json
from tools.kit.views import View
from tools.language.phrases import _, say
from tools.language.text import shorten

_SIGNS = {
    CardState.APPLIED: ":white_check_mark:",
    CardState.REJECTED: ":no_entry_sign:",
    CardState.REFUSED: ":warning:",
}


def reply(post: Reply, language: str) -> list[Message]:
    drawn = blocks.markdown(safe_markdown(post.text, post.links))
    for at, view in enumerate(post.views):
        if at:
            drawn.append(blocks.DIVIDER)
        drawn += draw(View.load(view))
    if post.rated_event:
        drawn.append(thumbs(post.rated_event, language))
    return blocks.packed(drawn)


def notice(post: Notice | Announcement) -> list[Message]:
    return blocks.packed(draw(View.load(post.view)))


def card(approval: Approval, language: str) -> list[Message]:
    """All the facts, over several messages if need be. Only the last one changes when the card is decided."""
    *earlier, last = blocks.packed(draw(View.load(approval.view)))
    if approval.status == CardState.PENDING:
        asked = _("Asked by {who}. Nothing changes until this is approved.", who=approval.requester.name)
        footer = [*decision_buttons(approval, language, with_its_batch=True), *context(safe(say(asked, language)))]
    else:
        ending = shorten(say(cards.ending_of(approval), language), 600)
        footer = sections(f"{_SIGNS.get(approval.status, ':heavy_minus_sign:')} {safe(ending)}")
    return [*earlier, blocks.message([*last.blocks, *footer])]


def decision_buttons(approval: Approval, language: str, *, with_its_batch: bool = False) -> list[Json]:
    card = f"{approval.id}:{approval.token}"
    buttons = [
        button(say(_("Approve"), language), "approve", card, "primary"),
        button(say(_("Reject"), language), "reject", card, "danger"),
    ]
    if with_its_batch and approval.batch_size > 1:
        buttons.append(button(say(_("Approve all"), language), "approve_all", card))
    return actions(*buttons)


def thumbs(event_id: int, language: str) -> Json:
    def thumb(label: str, verdict: str) -> Json:
        return {"text": blocks.plain(say(label, language)), "value": f"{verdict}:{event_id}"}

    buttons = {"positive_button": thumb(_("Good answer"), "good"), "negative_button": thumb(_("Bad answer"), "bad")}
    return {"type": "context_actions", "elements": [{"type": "feedback_buttons", "action_id": "feedback", **buttons}]}
