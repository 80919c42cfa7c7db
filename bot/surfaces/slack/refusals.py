"""What a refusal of Slack's says about the blocks of the message that it refused."""

import re

from bot.outbound.delivery import Later, Undeliverable
from store.engine.tables import Json

ATTEMPTS_WITH_BLOCKS = 6  # While Slack answers that it has failed. By then it is more likely the blocks than an outage.
_SLACK_FAILED = ("internal_error", "fatal_error")
# How the codes begin that are about the app, the channel or the message to edit. No plainer message would get past one.
_NOT_ABOUT_BLOCKS = (
    *("not_installed", "not_authed", "invalid_auth", "token_", "account_inactive", "missing_scope"),
    *("channel_not_found", "not_in_channel", "is_archived", "restricted_action", "messages_tab_disabled"),
    *("message_not_found", "cant_update_message", "edit_window_closed"),
)
_POINTER = re.compile(r"json-pointer:/blocks/(\d+)")


class Refused(Undeliverable):
    """Slack's own refusal, with the positions of the blocks that it blamed, if any."""

    def __init__(self, code: str, answer: Json) -> None:
        super().__init__(code)
        self.blamed = {int(position) for position in _POINTER.findall(str(answer))}


def may_be_for_its_blocks(failure: Later | Undeliverable, attempts: int) -> bool:
    """Slack has many names for a block that it will not take, and adds more, so an unknown code counts as one."""
    if isinstance(failure, Later):
        return str(failure) in _SLACK_FAILED and attempts > ATTEMPTS_WITH_BLOCKS
    return not str(failure).startswith(_NOT_ABOUT_BLOCKS)


def blamed_blocks(failure: Later | Undeliverable) -> set[int]:
    return failure.blamed if isinstance(failure, Refused) else set()
