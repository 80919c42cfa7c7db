from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from tests.firm import MONA


def names(found):
    return [each["name"] for each in found["results"]]


def book(desk, customer, ref="S1001", time="17:00", **more):
    return desk("create_viewing", property=ref, customer=customer, day="tomorrow", time=time, **more)


def test_viewings_offers_and_deals_move_the_stage_and_fill_the_timeline(karim, database):
    def stage():
        database.clock.move(minutes=1)
        return karim("get_customer", customer="Hany")["stage"]

    karim("create_customer", name="Hany Lotfy", phone="01002003004", source="fb")
    assert stage() == "new"
    karim("update_customer", customer="Hany", note="Wants a lift")
    assert stage() == "contacted"
    book(karim, "Hany")
    assert stage() == "viewing"
    karim("create_offer", property="S1002", customer="Hany", amount=1_000_000)
    assert stage() == "negotiating"
    karim("close_deal", property="S1002", customer="Hany", price=1_100_000, commission="2%")
    assert stage() == "won"
    record = karim("get_customer", customer="Hany")
    assert [each["what"].split()[0] for each in record["timeline"]] == ["Viewing", "Deal", "Offered", "Wants", "Added"]
    assert (record["source"], record["timeline"][3]["by"]) == ("Facebook", "Karim Tarek")


def test_hot_silent_and_interested_customers(karim, hala, database):
    hala.load("Code,Type,District,Beds,Price\nP1,Villa,Zamalek,4,9000000")
    karim("create_customer", name="Hany", needs={"type": "villa", "district": "Zamalek", "max_price": 10_000_000})
    karim("create_customer", name="Rasha", needs={"type": "villa", "max_price": 8_000_000})
    database.clock.move(days=15)
    karim("update_customer", customer="Rasha", hot=True, note="Called")
    assert names(karim("list_customers", stage="hot")) == ["Rasha"]
    assert names(karim("list_customers", silent_days=14)) == ["Hany"]
    assert names(karim("list_customers", for_property="P1")) == ["Hany"]
    assert "Only a manager" in karim("list_customers", agent="Mona")["error"]
    karim("update_customer", customer="Hany", stage="lost")
    assert karim("list_customers", for_property="P1")["total"] == karim("list_customers", silent_days=14)["total"] == 0


def test_two_records_become_one_that_loses_nothing(karim):
    kept = karim("create_customer", name="Hany Lotfy", phone="01002003004", note="First")["id"]
    gone = karim("create_customer", name="Hani Lotfi", phone="01112003004", email="h@example.com", note="Second")["id"]
    book(karim, str(gone))
    one = karim("merge_customers", customer=kept, other=gone)
    assert (one["phone"], one["other_phone"], one["email"]) == ("+201002003004", "+201112003004", "h@example.com")
    assert (one["notes"], one["stage"], len(one["viewings"])) == ("First\nSecond", "viewing", 1)
    assert karim("get_customer", customer="01112003004")["id"] == kept
    assert gone not in [each.id for each in karim.rows(Customer)]


def test_a_wrong_detail_is_emptied_and_a_taken_phone_is_refused(karim):
    karim("create_customer", name="Hany", phone="01002003004", email="h@example.com")
    assert "email" not in karim("update_customer", customer="Hany", clear="email")
    refused = karim("create_customer", name="Rasha", other_phone="0100 200 3004")
    assert "Hany" in str(refused)


def test_a_new_email_gets_the_invitations(world):
    mona = world.desk(MONA)
    mona("create_customer", name="Hany", email="wrong@example.com")
    book(mona, "Hany")
    mona("update_customer", customer="Hany", email="right@example.com")
    world.settle()
    assert "right@example.com" in world.mailbox.received[-1]["To"]


def test_a_customer_goes_to_a_colleague_with_what_lies_ahead(mona, karim):
    book(mona, "Sara")
    book(karim, "Hany", "S1002")
    mona("set_reminder", text="call Sara", day="tomorrow", time="10:00")
    assert "clashes" in mona.card("update_customer", customer="Sara", agent="Karim")["Warning"]
    mona("update_customer", customer="Sara", agent="Karim")
    assert {each.agent.name for each in mona.rows(Viewing)} == {"Karim Tarek"}
    assert (mona("list_reminders")["total"], karim("list_reminders")["total"]) == (0, 1)
    assert "error" in mona("get_customer", customer="Sara")


def test_only_a_manager_books_for_a_colleague(hala, mona):
    assert "Only a manager" in book(mona, "Sara", agent="Karim")["error"]
    assert book(hala, "Sara", agent="Mona")["agent"] == "Mona Adel"


def test_a_name_means_the_one_who_has_such_a_viewing(karim):
    for name, phone in (("Ahmed Ali", "01002003004"), ("Ahmed Omar", "01002003005")):
        karim("create_customer", name=name, phone=phone)
    book(karim, "Ahmed Omar")
    assert karim("reschedule_viewing", viewing="Ahmed", day="tomorrow", time="12:00")["customer"] == "Ahmed Omar"
    book(karim, "Ahmed Ali", "S1002")
    assert len(karim("cancel_viewing", viewing="Ahmed")["matches"]) == 2
    assert karim("cancel_viewing", viewing="Ahmed", property="S1002")["customer"] == "Ahmed Ali"


def test_reminders_are_listed_moved_and_cancelled_by_their_owner_alone(mona, karim):
    mona("set_reminder", text="fetch the keys", day="tomorrow", time="10:00")
    [reminder] = mona("list_reminders")["results"]
    assert "error" in karim("cancel_reminder", reminder=reminder["id"])
    assert mona("move_reminder", reminder="keys", day="2027-01-07", time="11:00")["due_at"].startswith("2027-01-07T11")
    mona("cancel_reminder", reminder=reminder["id"])
    assert mona("list_reminders")["total"] == 0


def test_new_needs_show_what_they_change_and_what_they_drop(mona):
    mona("create_customer", name="Hany", needs={"district": "Zamalek", "min_bedrooms": 3, "max_price": 5_000_000})
    card = mona.card("update_customer", customer="Hany", needs={"max_price": 6_000_000}, clear=["needs"])
    before, after = card["Needs"].split(" → ")
    assert ("5,000,000" in before, "6,000,000" in after) == (True, True)
    assert card["No longer needed"] == "Zamalek, 3 or more bedrooms"
    kept = {"district": "Maadi", "min_bedrooms": 3, "max_price": 5_000_000}
    assert "No longer needed" not in mona.card("update_customer", customer="Hany", needs=kept)
