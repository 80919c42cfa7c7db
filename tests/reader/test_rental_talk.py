"""The built-in reader in a letting agent's threads."""

import pytest

from tests.firm import HALA
from tests.reader.test_conversation import last_call
from tests.tools.test_rentals import LETS

pytestmark = pytest.mark.only_on("sqlite")

SEARCH, COSTS, UPDATE = "search_properties", "calculate_costs", "update_property"
DECEMBER = {"property": "L101", "day": "2026-12-01", "until": "2026-12-31"}
READINGS = {
    "4 or more cheques": (SEARCH, {"min_cheques": 4}),
    "up to 4 cheques": (SEARCH, {"max_cheques": 4}),
    "4 cheques or more": (SEARCH, {"min_cheques": 4}),
    "at least 6 cheques under 100k": (SEARCH, {"min_cheques": 6, "max_price": 100_000}),
    "4 cheques": (SEARCH, {"cheques": 4}),
    "شقق للإيجار ٤ شيكات": (SEARCH, {"type": "apartment", "purpose": "rent", "cheques": 4}),
    "move in cost for L102 with 2 cheques at 90k": (COSTS, {"property": "L102", "cheques": 2, "price": 90_000}),
    "L102 is now 12 cheques": (UPDATE, {"property": "L102", "cheques": 12}),
    "L105 صار ٤ شيكات": (UPDATE, {"property": "L105", "cheques": 4}),
    "change the cheques on L102 to 6": (UPDATE, {"property": "L102", "cheques": 6}),
    "new client Lina Haddad 0501234567, wants a flat in Dubai Marina, 4 cheques": (
        "create_customer",
        {
            "name": "Lina Haddad",
            "phone": "0501234567",
            "needs": {"type": "apartment", "district": "Dubai Marina", "cheques": 4},
        },
    ),
    "L101 is also for sale at 2.6 million": (
        "create_property",
        {"same_home_as": "L101", "purpose": "sale", "price": 2_600_000},
    ),
    "كم تكلفة الانتقال إلى L105؟": (COSTS, {"property": "L105"}),
    "no pets": (SEARCH, {"words": "no pets allowed"}),
    "not chiller free": (SEARCH, {"words": "not chiller free"}),
    "she has no pets, wants a villa": (SEARCH, {"type": "villa"}),
}


def test_each_sentence_makes_its_call(world):
    world.desk(HALA).load(LETS, "lets.csv")
    made = {}
    for text in READINGS:
        world.thread(HALA).say(text)
        made[text] = last_call(world)
    assert made == READINGS


def test_a_period_alone_asks_for_the_owners_update_again(world):
    world.desk(HALA).load(LETS, "lets.csv")
    thread = world.thread(HALA)
    thread.say("landlord update for L101")
    for text, more in (("for last month", {}), ("for last month, in Arabic", {"language": "ar"})):
        thread.say(text)
        assert last_call(world) == ("write_owner_update", DECEMBER | more)


def test_with_nothing_open_a_yes_or_a_no_runs_nothing(world):
    thread = world.thread()
    assert "no card or question open" in thread.say("y").shown
    thread.say("villas in Cairo")
    for text in ("y", "yes", "n", "never mind", "forget it"):
        assert "no card or question open" in thread.say(text).shown, text
