"""Asking a model for one call, outside any conversation and any firm's database."""

from collections.abc import Callable
from contextlib import closing
from tempfile import TemporaryDirectory
from typing import TypeVar

from bot.agent import items, thinking
from bot.agent.menu import menu_for
from bot.agent.ports import Model, Request
from bot.surfaces.terminal import console
from store.chat.conversations import Entry
from store.engine.database import Database
from store.firm import orgs, team
from store.firm.access import Rank
from store.firm.members import TERMINAL
from tools.kit.context import Policy, ToolContext
from tools.kit.invoke import Caller
from tools.kit.registry import discover

T = TypeVar("T")


async def calls_of(model: Model, text: str) -> list[str]:
    """The names of the tools that it calls."""

    async def forget(*_: object) -> None:
        """The probe keeps no state."""

    menu = menu_for(discover(), Rank.MANAGER)
    window = [Entry.of(0, 0, items.said(f"[A check wrote:]\n{text}"))]
    request = Request(
        thinking.INSTRUCTIONS,
        menu.schemas(menu.of_nouns(*menu.nouns)),  # All of them, as a long thread may come to have.
        window,
        epoch="",
        note={},
        remember=forget,
        note_copy=forget,
        on_text=lambda _: None,
        cache_key="doctor",
        speaker="doctor",
        transcript=window,
        consult=_in_an_empty_firm,
        language="en",
    )
    answer = await model.respond(request)
    return [item["name"] for item in answer.items if item.get("type") == items.CALL]


async def _in_an_empty_firm(work: Callable[[ToolContext], T]) -> T:
    with TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/probe.db")) as database:
        with database.across_orgs() as across:
            org_id = orgs.ensure(across, orgs.LOCAL).id
        with database.transaction(org_id) as db:
            team.remember(db, TERMINAL, console.operator())
            return work(Caller(TERMINAL, Policy()).context(db))
