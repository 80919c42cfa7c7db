"""The Home tab: a member's own views, with their open cards among them."""

from dataclasses import replace

from bot.surfaces.slack import buttons, messages
from bot.surfaces.slack.blocks import DIVIDER, context, sections
from bot.surfaces.slack.drawing import draw
from bot.surfaces.slack.text import pieces, safe
from store.chat import approvals, post_tokens
from store.chat.approvals import Approval
from store.engine.db import Db
from store.engine.tables import Json
from store.firm.members import Member
from tools.firm import home
from tools.kit.context import Policy, ToolContext
from tools.kit.invoke import Caller
from tools.kit.views import View
from tools.language.phrases import _, say
from tools.lead_sources.home import sources
from tools.reports import summaries

MOST_APPROVALS = 8
# A card that is longer than this must be read, and approved, in its thread.
WHOLE_CARD = 1500


def view(db: Db, member: Member, policy: Policy) -> Json:
    if not member.is_staff:
        return {"type": "home", "blocks": sections(_("Sorry, I work only with full members of this workspace."))}
    ctx = Caller(member.user_id, policy).context(db)
    parts = [_drawn(ctx, home.upcoming_viewings(ctx)), _open_cards(ctx)]
    own = (home.cold_customers, summaries.month_so_far, home.agenda_switch, home.own_details)
    parts += [_drawn(ctx, part(ctx)) for part in own]
    if of_the_team := summaries.teams_month(ctx):
        parts.append(_drawn(ctx, of_the_team))
    if not db.org.markets:
        parts.insert(0, _drawn(ctx, home.first_steps()))
    if ctx.access.is_manager:
        parts.append(_drawn(ctx, home.the_firm(ctx)))
    if ctx.access.runs_the_office:
        parts.append(_drawn(ctx, sources(ctx)))
    drawn = parts[0]
    for part in parts[1:]:
        drawn += [DIVIDER, *part]
    return {"type": "home", "blocks": buttons.stamped(drawn, post_tokens.issue(db))}


def _drawn(ctx: ToolContext, part: View) -> list[Json]:
    return draw(View.load(part.stored(ctx.user.language)))


def _open_cards(ctx: ToolContext) -> list[Json]:
    waiting = approvals.pending_of(ctx.db, ctx.user)
    notes: list[str] = [] if waiting else [_("Nothing.")]
    if len(waiting) > MOST_APPROVALS:
        notes.append(_("There are more in their threads."))
    drawn = _drawn(ctx, View(_("Waiting for my approval"), notes=notes, is_card=True))
    for approval in waiting[:MOST_APPROVALS]:
        drawn += _open_card(approval, ctx.user.language)
    return drawn


def _open_card(approval: Approval, language: str) -> list[Json]:
    card = replace(View.load(approval.view), is_card=False)
    text = "\n".join(block["text"]["text"] for block in draw(card))
    if len(text) <= WHOLE_CARD:
        return sections(text) + messages.decision_buttons(approval, language)
    return sections(f"{next(pieces(text, 200))} …") + context(
        safe(say(_("Read and decide it in its thread."), language))
    )
