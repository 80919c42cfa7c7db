"""Customers are found by an index on their needs, and are those whom a look at everyone would find."""

from contextlib import closing
from random import Random

import pytest

from store.brokerage import needs
from store.brokerage.customers import OPEN, Customer, Stage
from store.brokerage.listings import Listing
from store.engine.database import Database, connect
from store.engine.db import columns
from tests.firm import HALA, Desk
from tests.store import released
from tests.tools.test_matches import add_customers, counting
from tools.customers import matches, wanting
from tools.customers.needs import in_words
from tools.listings.filters import Filter

CHOICES = {
    "city": ["Cairo", "Alexandria", "القاهرة"],
    "district": ["Maadi", "Smouha", "Maadi, New Cairo", "المعادي", "Nowhere", "Maadi|", "Smouha, " + "far" * 250],
    "compound": ["Juniper Park"],
    "purpose": ["sale", "rent"],
    "type": ["apartment", "villa", "apartment, duplex"],
    "min_bedrooms": [1, 3, 4],
    "min_price": [10_000, 3_000_000],
    "max_price": [20_000, 3_950_000, 30_000_000],
    "min_size": [120],
    "max_down_payment": [900_000],
}


def read_everyone(db, where, _may_want):
    everyone = db.execute(columns(Customer, Customer.id, Customer.needs).where(*where))
    return [(theirs, [customer_id]) for customer_id, theirs in everyone if theirs]


def some_needs(chance):
    names = chance.sample(list(CHOICES), chance.randint(0, 3))
    return {name: chance.choice(CHOICES[name]) for name in names}


@pytest.mark.parametrize("seed", range(2))
def test_the_answers_are_those_of_reading_everyone(mona, hala, monkeypatch, seed):
    chance = Random(seed)
    add_customers(mona, [some_needs(chance) for _ in range(60)])
    with mona.database.transaction(mona.org_id) as db:
        for each in chance.sample(mona.rows(Customer), 20):
            db.update(Customer, Customer.id == each.id, needs=some_needs(chance), stage=chance.choice(list(Stage)))
    refs = ["S1049", *(each.ref for each in chance.sample(mona.rows(Listing), 3))]
    questions = [{"for_property": ref} for ref in refs]
    questions += [{"area": "Cairo"}, {"area": "Smouha", "stage": "lost"}, {"purpose": "sale"}, {"min_budget": 10**6}]

    def answers():
        return [hala("list_customers", **each) for each in questions]

    found = answers()
    for module in (matches, wanting):
        monkeypatch.setattr(module, "customers_by_needs", read_everyone)
    assert found == answers()
    assert found[0]["total"] and found[4]["total"]


def test_a_listing_is_wanted_by_those_whose_own_search_finds_it(mona):
    chance = Random(2)
    add_customers(mona, [some_needs(chance) | {"purpose": "sale"} for _ in range(30)])
    flat = next(each for each in mona.rows(Listing) if each.ref == "S1049")
    looking = [each for each in mona.rows(Customer) if each.needs and each.stage in OPEN]
    with mona.database.transaction(mona.org_id) as db:
        searches = {each.id: Filter.of(**each.needs) for each in looking}
        expected = [each for each, wanted in searches.items() if matches._finds_any(db, wanted, {"only": flat.id})]
        assert matches.who_would_want(db, flat, []) == expected != []


def test_those_who_want_something_else_are_not_read(mona):
    add_customers(mona, [{"district": "Smouha", "max_price": price} for price in range(1, 2000)])
    add_customers(mona, [{"district": "Maadi"}])
    with mona.database.transaction(mona.org_id) as db:
        with counting(mona.database.engine, "before_cursor_execute") as statements:
            found = needs.customers_by_needs(db, [], lambda outline: outline == {"district": "Maadi"})
        *_, (_connection, _cursor, query, values, *_) = statements
        if db.is_postgres:
            db.driver.execute("ANALYZE customers")
        plan = str(db.driver.execute(f"EXPLAIN {'' if db.is_postgres else 'QUERY PLAN'} {query}", values).fetchall())
    assert [theirs for theirs, _ids in found] == [{"district": "Maadi"}]
    assert "ix_customers_needs" in plan
    assert "<expr>=" in plan or "Index Cond: ((org_id = " in plan


def test_a_null_character_in_a_sheets_needs_is_not_stored(hala):
    hala.load('Client,Phone,Request\nDina Aly,01098765432,"{""words"": ""a\\u0000b""}"', "clients.csv")
    assert hala("get_customer", customer="Dina Aly")["needs"] == {"words": "a\ufffdb"}


def test_needs_that_a_release_stored_are_found(new_database):
    with new_database(furnished=False) as url:
        released.fill(url)
        with (engine := connect(url)).begin() as connection:
            connection.exec_driver_sql("""UPDATE customers SET needs = '{"district":"Maadi","words":"\\u0000"}'""")
        engine.dispose()
        with closing(Database(url)) as database:
            assert Desk(database, HALA)("list_customers", area="Maadi")["total"] == 1


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"min_bedrooms": 1}, "1 or more bedrooms"),
        ({"min_bedrooms": 2, "max_bedrooms": 3}, "from 2 up to 3 bedrooms"),
    ],
)
def test_bedrooms_are_worded_as_in_a_search(wanted, said):
    assert in_words(wanted) == said
