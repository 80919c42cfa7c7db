"""Match alerts and finding a customer take a few statements, however many customers there are."""

import re
from contextlib import contextmanager
from itertools import product

from sqlalchemy import event

from store.brokerage.customers import Customer
from store.firm.members import Member
from tests.firm import MONA
from tools.customers.rules import sound_of


def add_customers(desk, needs):
    agent = next(each for each in desk.rows(Member) if each.user_id == desk.person.id)
    with desk.database.transaction(desk.org_id) as db:
        named = ((f"Ahmed Number{'x' * (at % 7)} {at}", each) for at, each in enumerate(needs))
        db.insert(
            Customer, *({"name": n, "sound": sound_of(n), "needs": each, "agent_id": agent.id} for n, each in named)
        )


@contextmanager
def counting(target, name):
    seen = []

    def note(*given):
        seen.append(given)

    event.listen(target, name, note)
    yield seen
    event.remove(target, name, note)


def test_an_alert_names_twenty_counts_the_rest_and_agrees_with_a_search_for_each(world):
    mona, hala = world.desk(MONA), world.desk()
    places = ({}, {"city": "Cairo"}, {"district": "Maadi"}, {"district": "Smouha"}, {"district": "Nowhere"})
    others = ({}, {"type": "villa"}, {"min_bedrooms": 3}, {"min_bedrooms": 4}, {"purpose": "rent"})
    budgets = [{"max_price": price} for price in range(50_000, 150_000, 10_000)]
    add_customers(mona, [place | other | budget for place, other, budget in product(places, others, budgets)])
    world.settle()
    hala.load("ref,type,price,bedrooms,district,city\nN1,flat,EGP 100000,3,Maadi,Cairo")

    with counting(world.bot.database.engine, "before_cursor_execute") as statements:
        [alert] = world.wait(seconds=1)
    wanting = sum(
        "N1" in str(mona("search_properties", for_customer=str(each.id), limit=1).get("results"))
        for each in mona.rows(Customer)[4:]
    )
    assert (alert.shown.count("N1 ·"), f"news for {wanting - 20} more" in alert.shown) == (20, True)
    # Sweeps come by the clock, so only the alert's own reads are counted. There are fewer than its 250 customers.
    assert sum(bool(re.search("FROM (customers|properties|places)", each[2])) for each in statements) < 200


def test_finding_a_customer_loads_only_those_who_are_meant(mona):
    add_customers(mona, [{}] * 300)
    with counting(Customer, "load") as loaded:
        assert mona("get_customer", customer="Ahmed Hassan")["phone"] == "+201001234567"
    assert len(loaded) == 1
    assert "Many customers" in mona("get_customer", customer="Ahmed")["error"]
