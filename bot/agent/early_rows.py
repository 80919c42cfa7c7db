"""A result's rows, shown while the model is still writing its sentence about them."""

from dataclasses import replace

from bot.agent.ports import Live
from bot.agent.turn import Turn
from tools.kit.views import View


def show(turn: Turn, live: Live) -> None:
    """Show those of the call that has just run. A draft is seen by the whole channel, and has no buttons.

    Once the model has read something confidential, only `replies` can tell where the answer and its rows may go.
    """
    if not turn.unshown or turn.model_knows_too_much:
        return
    kept = turn.unshown[-1]
    if kept["is_a_read"] and not kept.get("is_confidential"):
        live.rows(lambda: _without_buttons(View.load(kept["view"])))


def _without_buttons(view: View) -> View:
    return replace(view, actions=[], items=[replace(item, actions=[]) for item in view.items])
