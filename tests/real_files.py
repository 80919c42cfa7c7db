"""Real portal exports. They may not be copied into the project, so CI runs this apart from `make test`."""

import json
from pathlib import Path

import pytest

from tests.fakes.model import call
from tests.fakes.slack import APP_TOKEN, token_of
from tests.firm import NORA
from tests.world import booking

FILES = Path(__file__).parents[2] / "shared" / "listings"
OLX = "eg_olx_alexandria.csv"


def load(desk, name, **options):
    return desk.load((FILES / name).read_bytes(), name, **options)


@pytest.mark.parametrize(
    ("name", "counts", "budget", "total", "cheapest"),
    [
        (OLX, {"rows": 400, "listings": 360, "repeated": 40}, 3_000_000, 61, 650_000),
        ("eg_houses_price.csv", {"rows": 399}, 3_000_000, 106, 125_800),
        ("eg_aqarmap_arabic.xlsx", {"listings": 154, "repeated": 46}, 4_999_999, 30, 1_300_000),
        ("us_redfin_active.csv", {}, 800_000, 37, 589_000),
        ("uk_rightmove.csv", {}, 1_499_999, 16, 95_000),
    ],
)
def test_each_file_loads_untouched_and_again_changes_nothing(nora, name, counts, budget, total, cheapest):
    assert load(nora, name).items() >= counts.items()
    found = nora("search_properties", bedrooms=3, max_price=budget)
    assert (found["total"], found["results"][0]["price"]) == (total, cheapest)
    assert load(nora, name).items() >= {"new": 0, "changed": 0, "not_in_file": 0}.items()


@pytest.mark.parametrize("transport", [{}, {"slack_app_token": APP_TOKEN}], ids=["http", "socket"])
def test_from_the_upload_to_the_reminder(world, transport):
    world.settings |= transport | {"slack_bot_token": token_of(NORA.team)}
    thread, nora, content = world.thread(NORA), world.desk(NORA), (FILES / OLX).read_bytes()
    asked = thread.upload(OLX, content, "load our stock").shown
    assert all(
        each in asked for each in ("400 read: 360 listings, 40 repeated", "Which type", "No column gives the city")
    )
    world.press(NORA, thread.upload(OLX, content, "city=Alexandria type=apartment"), "Approve")

    def search(text, **filters):
        return thread.say(text, call("search_properties", **filters), "Here.").shown

    flats = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}
    assert "115 listings" in search("apartments in Alexandria under 3 million EGP", **flats)
    assert "61 listings" in search("only 3 bedrooms", **flats, bedrooms=3)
    cheapest = search("the cheapest one", **flats, bedrooms=3, sort="price_asc", limit=1)
    assert all(each in cheapest for each in ("203387481", "Seyouf", "EGP 650,000", "up to EGP 3,000,000"))

    for label, viewings in (("Reject", 0), ("Approve", 1)):
        world.press(NORA, thread.say(f"book it to {label}", booking("203387481"), "Settled."), label)
        assert nora("list_viewings")["total"] == viewings
    world.stop()
    assert ["203387481" in each.shown for each in world.wait("2027-01-04 17:30")] == [True]
    world.stop()
    assert world.wait(minutes=1) == []


def test_the_other_questions_about_alexandria(nora):
    load(nora, OLX, set=["city=Alexandria", "type=apartment"])
    found = nora("search_properties", district="سموحة", type="شقة", bedrooms="3", max_price="٥ مليون")
    assert (found["total"], found["results"][0]["ref"], found["results"][0]["price"]) == (13, "203406933", 2_000_000)
    none = nora("search_properties", district="Kafr Abdo", bedrooms=3, max_price=1_000_000)
    assert (none["total"], none["relax"]["drop"], none["relax"]["cheapest"]) == (0, ["max_price"], 3_800_000)
    distance = json.dumps(nora("calculate_distance", property="203387481", to="airport"))
    assert all(each in distance for each in ("Borg El Arab", "straight line", "centre of Seyouf"))


def test_missing_prices_and_a_down_payment_are_pointed_out(nora):
    name = "eg_houses_price.csv"
    facts = nora.card("import_listings", file=nora.upload(name, (FILES / name).read_bytes()))
    assert "8 rows without a price" in facts["Missing"]
    load(nora, name)
    assert "down payment" in nora("search_properties", bedrooms=3, max_price=3_000_000)["results"][0]["warning"]
