"""What is read of one customer is found by an index of theirs, and not by walking the firm's rows."""

import re

import pytest
from sqlalchemy import event

SARA = {"customer": "Sara"}
USES = [
    ("register_customer", SARA | {"developer": "Ora", "days": 9}),
    ("log_call", SARA | {"outcome": "no_answer"}),
    ("create_viewing", SARA | {"property": "S1001", "day": "tomorrow", "time": "17:00"}),
    ("create_offer", SARA | {"property": "S1001", "amount": "2m"}),
    ("note_enquiry", {"phone": "+201223456789"}),
    *((f"get_{thing}", SARA) for thing in ("customer", "offer", "activity")),
    *((f"list_{things}", SARA) for things in ("registrations", "viewings", "deals")),
    ("update_customer", SARA | {"stage": "lost"}),
    ("close_deal", SARA | {"property": "S1001", "price": "2m", "commission": "2%"}),
    ("update_customer", SARA | {"agent": "Karim"}),
    ("merge_customers", SARA | {"other": "Omar"}),
    ("erase_customer", SARA),
]
_OF_ONE_CUSTOMER = re.compile(r"(\w+)\.customer_id (?:= \?|IN \(\?\))")


@pytest.mark.only_on("sqlite")
def test_a_customers_rows_are_found_by_their_own_index(hala, database):
    asked = {}

    @event.listens_for(database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, values, *_others):
        if statement.startswith("SELECT") and _OF_ONE_CUSTOMER.search(statement):
            asked[statement] = values

    for tool, arguments in USES:
        assert "error" not in (result := hala(tool, **arguments)), (tool, result)
    by_index, walks = set(), []
    with database.engine.connect() as connection:
        for statement, values in asked.items():
            steps = [row[3] for row in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", values)]
            for table in set(_OF_ONE_CUSTOMER.findall(statement)):
                reads = [each for each in steps if each.split()[1] == table]
                if any("customer_id=?" in each for each in reads):
                    by_index.add(table)
                else:
                    walks.append((statement.partition("WHERE")[2], reads))
    assert walks == []
    assert by_index >= {"notes", "calls", "registrations", "viewings", "offers", "deals", "enquiries"}
