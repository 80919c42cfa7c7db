"""Which of a row's fields a person has set. No sheet overwrites those, and no undo removes their row."""

from collections.abc import Iterable

from sqlalchemy.orm import Mapped, mapped_column

from store.engine.tables import UNAUDITED


class SetByHand:
    """A part of each table that a sheet can fill."""

    # The fields' names, with spaces between.
    set_by_hand: Mapped[str] = mapped_column(server_default="", info=UNAUDITED)


def including(set_by_hand: str, names: Iterable[str]) -> str:
    return " ".join(sorted({*set_by_hand.split(), *names}))
