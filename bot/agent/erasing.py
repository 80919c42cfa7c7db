"""A card that erases someone. The conversation that asked for it names them too, so it is emptied and carries on."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot.agent import sources
from bot.agent.turn import Turn
from store.chat import emptying, inbox
from store.chat.approvals import Approval
from store.chat.events import Click, Message
from store.engine.database import to_json
from store.engine.db import Db
from tools.kit.results import Proposal, Refusal, Result
from tools.kit.views import View
from tools.language.phrases import _

# From an org's id and a test for the erased one's text, to a warning for each copy that is left.
Scrub = Callable[[int, Callable[[str], bool] | None], Awaitable[list[str]]]


@dataclass
class Forgetting:
    db: Db
    turn: Turn
    approval: Approval
    proposal: Proposal | None = None  # Set if the card is an erasure.

    def empty_the_conversation(self, proposal: Proposal) -> None:
        """Before the write, which then finds nothing here to erase. It changes only rows, as it may be rolled back."""
        if not proposal.erases:
            return
        db, turn, self.proposal = self.db, self.turn, proposal
        for event in inbox.all_in(db, turn.conversation.id):
            if not event.outcome and proposal.erases(to_json(event.payload)):
                db.remove(event)
        emptying.empty(db, turn.conversation, self.approval)
        db.change(turn.origin, kind="message", payload={"text": "", "manual": True})
        nameless = replace(proposal, off_the_record={}).view().stored(turn.language)
        db.change(self.approval, arguments="{}", facts=proposal.facts, view=nameless)

    def start_afresh(self, result: Result) -> None:
        """No model is told, as no call is left for it to be told of."""
        db, turn, click = self.db, self.turn, self.turn.event.what
        assert self.proposal
        turn.entries, turn.pending, turn.erased = [], [], self.proposal.erases
        turn.origin.what = Message(text="", manual=True)
        decided = {"ending": self.approval.status, "result": result.as_json(), "has_erased": True}
        inbox.revise(db, turn.event, click.model_copy(update=decided))
        turn.keep_for_the_reply(db, self.approval.tool, result, confidential=self.approval.is_confidential)


def refuse_among_others(proposal: Proposal) -> None:
    if proposal.erases:
        raise Refusal(_("An erasure is approved by itself."))


async def scrub_after(turn: Turn, scrub: Scrub | None) -> None:
    """The click is not finished until this is, so after a crash it is done again."""
    click = turn.event.what
    if not (isinstance(click, Click) and click.has_erased):
        return
    sources.forget_all()
    if scrub:
        for warning in await scrub(turn.event.org_id, turn.erased):
            turn.show_with_the_reply(View(warning=warning))
