"""Who waits for whom, while many acks are due."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.surfaces.slack import receiver
from store.engine.fairness import CROWD

CROWDED, OTHER = 1, 2


def waits(people, org_id, monkeypatch, *, are_let_in=False):
    """How often a turn of the org makes way, while these people's events are being stored."""
    pauses, sleep = [], asyncio.sleep

    async def play():
        stored = asyncio.Event()

        async def pause(seconds):
            pauses.append(seconds)
            if are_let_in:
                stored.set()
                await arriving

        entrance = receiver.Receiver(SimpleNamespace(file=None, step=lambda *_: stored.wait()))
        arriving = asyncio.gather(*(entrance.store(CROWDED, person, None, {}) for person in people))
        await sleep(0)
        monkeypatch.setattr(asyncio, "sleep", pause)
        await entrance.make_way(org_id)
        stored.set()
        await arriving

    asyncio.run(play())
    return len(pauses)


@pytest.mark.parametrize(("are_let_in", "times"), [(True, 1), (False, receiver.MOST_TIMES)])
def test_a_turn_lets_a_crowd_in_first_but_not_for_ever(monkeypatch, are_let_in, times):
    assert waits(range(CROWD), CROWDED, monkeypatch, are_let_in=are_let_in) == times


def test_another_firm_does_not_wait_for_it(monkeypatch):
    assert waits(range(CROWD), OTHER, monkeypatch) == 0


def test_one_person_who_floods_is_no_crowd(monkeypatch):
    assert waits(["U1"] * 200, CROWDED, monkeypatch) == 0
