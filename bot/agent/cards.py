"""What a card says of how it stands, on any surface."""

from collections.abc import Sequence

from store.chat.approvals import Approval, CardState
from tools.language.phrases import Phrase, _, joined


def ending_of(approval: Approval) -> Phrase:
    who = approval.decided_by
    endings = {
        CardState.APPLIED: _("Approved by {who}.", who=who),
        CardState.REJECTED: _("Rejected by {who}. Nothing was changed.", who=who),
        CardState.REFUSED: _("{who} approved, but it could not be done. Nothing was changed.", who=who),
        CardState.CHANGED: _(
            "{who} approved, but the details had changed. Nothing was done: see the new card.", who=who
        ),
        CardState.REPLACED: _("Replaced by a newer card. Nothing was changed."),
        CardState.EXPIRED: _("Expired. Nothing was changed."),
        CardState.WITHDRAWN: _("Withdrawn, so it can no longer be approved. Nothing was changed."),
    }
    return joined(" ", [endings[approval.status], approval.detail])


def shown_together(approval: Approval, pending: Sequence[Approval]) -> list[Approval]:
    """The cards that Approve all decides: those of one message, and not any that went to another place."""
    return [
        each for each in pending if (each.batch, each.is_confidential) == (approval.batch, approval.is_confidential)
    ]
