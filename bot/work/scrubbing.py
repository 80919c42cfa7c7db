"""What follows an erasure that was approved in a conversation, outside its transaction."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bot.agent.ports import ModelError
from bot.work import ticks
from store.engine import scrubbing
from store.engine.database import Database
from tools.language.phrases import _


@dataclass(frozen=True)
class Scrubber:
    database: Database
    model: ticks.Eraser
    home: Path

    async def __call__(self, org_id: int, is_erased: Callable[[str], bool] | None) -> list[str]:
        """Gives a warning for each copy that is left, which housekeeping then tries again."""
        if is_erased:
            await asyncio.to_thread(scrubbing.drop_from_the_spool, self.database, org_id, is_erased)
        warnings: list[str] = []
        if not await asyncio.to_thread(scrubbing.scrub_files, self.database, self.home):
            warnings.append(_("A backup or another reader keeps a copy in my files. I will go on trying to erase it."))
        try:
            await ticks.erase_remote_copies(self.database, self.model)
        except ModelError:
            warnings.append(_("The model's server still has a copy. I will go on trying to erase it."))
        return warnings
