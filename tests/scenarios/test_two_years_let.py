"""A tenancy runs for two years on a moved clock, through restarts."""

from datetime import date, timedelta

import pytest

from store.brokerage.listings import Listing
from store.brokerage.reminders import Reminder
from tests.fakes.model import call
from tests.firm import CAIRO, MONA

LET = {"property": "M1", "customer": "Sara", "price": 100_000, "commission": "5%", "starts": "2027-03-01", "cheques": 2}


def until(world, last_day):
    """Each message with its day. The clock stops on the eve of each reminder too, where nothing may come."""
    heard = []
    while (
        day := min((each.due_at.astimezone(CAIRO).date() for each in world.rows(Reminder)), default=date.max)
    ) <= last_day:
        assert world.wait(f"{day - timedelta(1)} 23:00") == []
        heard += [(day.isoformat(), each) for each in world.wait(f"{day} 09:00")]
    return heard


@pytest.mark.slow
def test_each_reminder_comes_once(world):
    world.desk().load("Code,Type,District,Purpose,Price\nM1,Flat,Dubai Marina,Rent,AED 100000 per year")
    world.dm().approve("let it", call("close_deal", **LET), "Done.")
    if not world.database.file:  # Only one process may serve from SQLite.
        world.add_replica()

    heard = until(world, date(2027, 11, 30))
    assert [(day, each.channel, each.labels) for day, each in heard] == [
        ("2027-02-26", MONA.dm, ["Cleared", "Bounced"]),
        ("2027-08-29", MONA.dm, ["Cleared", "Bounced"]),
        ("2027-11-01", MONA.dm, ["Renew", "Ending"]),
        ("2027-11-21", MONA.dm, ["Renew", "Ending"]),
    ]
    assert all(each in heard[2][1].shown for each in ("120 days", "Sara Nabil", "1 December 2027"))
    world.press(MONA, heard[0][1], "Cleared")
    world.press(MONA, heard[-1][1], "Renew")
    assert world.submit(MONA, rent="110k", fee="1000") is None
    world.press(MONA, world.slack.messages[-1], "Approve")
    world.stop()

    heard = until(world, date(2028, 11, 1))
    assert [day for day, _each in heard] == ["2028-02-27", "2028-08-29", "2028-10-31"]
    assert "AED 55,000" in heard[0][1].shown
    world.stop()
    [question] = world.wait("2029-03-01 09:00")[-1:]  # Down through the second reminder, and the term's end.
    assert ("term is over" in question.shown, world.rows(Listing)[-1].status) == (True, "rented")
    assert [each for each in world.slack.messages[-2:-1] if "term is over" in each.shown] == []

    world.desk(MONA)("end_tenancy", tenancy="M1", day="2029-03-10")
    assert [(day, "available" in each.shown) for day, each in until(world, date(2030, 1, 1))] == [("2029-03-11", True)]
    assert (world.rows(Listing)[-1].status, world.rows(Listing)[-1].vacant_from) == ("available", None)
