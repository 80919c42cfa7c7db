"""The firm's settings and its record."""

from store.firm import members
from tests.firm import MONA


def test_a_card_shows_the_firms_name_as_it_was_written(hala):
    facts = hala.card("update_settings", firm_name="Homes 2.0", vat="14%")
    assert facts == {"The firm's name": "Homes 2.0", "VAT (%)": "14"}


def test_a_manager_sees_what_someone_did_before_they_left(hala, mona):
    mona("create_viewing", property="S1001", customer="Sara", day="tomorrow", time="17:00")
    with hala.database.transaction(hala.org_id) as db:
        db.change(members.find(db, MONA.id), account_type="outsider")
    assert hala("get_activity", agent="Mona", action="create_viewing").get("total") == 1
