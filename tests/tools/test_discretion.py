"""No result, warning or refusal gives an agent what is not theirs, or differs by it."""

import pytest

from tests.firm import MONA, Desk
from tools.language import phones

pytestmark = pytest.mark.only_on("sqlite")

OWNED = (
    "Code,Type,District,Price,Beds,Size,Agent,Unit No,Owner Phone,Net Price\n"
    "M1,Flat,Smouha,2000000,2,100,Mona,12B,01007770001,1777000\n"
    "M2,Flat,Glim,2000000,2,100,,14,01007770002,1888000\n"
)


def test_a_holder_sees_their_own_share_of_a_colleagues_deal_and_not_its_commission(hala, mona, karim):
    hala.load(OWNED)
    karim("create_customer", name="Laila Example", phone="01000000991")
    karim("close_deal", property="M1", customer="Laila", price=2_000_000, commission="50000")

    [theirs], [own] = mona("list_deals")["results"], karim("list_deals")["results"]

    assert (theirs.keys() & {"commission", "vat", "collected", "outstanding"}, theirs["shares"]) == (
        set(),
        [{"agent": "Mona Adel", "amount": 5000, "released": 0, "paid": 0, "currency": theirs["currency"]}],
    )
    assert own["commission"] == 50_000
    [item] = mona.view("list_deals").items
    assert (list(item.facts), item.actions) == (["Shares"], [])


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ({"owner_phone": "01007770001"}, {"owner_phone": "01007770009"}),
        ({"size": 100, "set": ["unit_number=12B"]}, {"size": 100, "set": ["unit_number=99"]}),
    ],
)
def test_the_warning_of_a_duplicate_goes_by_an_owner_or_a_unit_only_for_whoever_may_see_them(
    database, hala, mona, karim, right, wrong
):
    hala.load(OWNED)

    def is_warned(desk, guess):
        card = desk.card("create_property", type="flat", district="Smouha", price=2_000_000, **guess)
        return "M1" in card.get("Warning", "")

    assert (is_warned(mona, right), is_warned(mona, wrong)) == (True, False)
    for desk in (karim, Desk(database, MONA, channel="C1")):
        assert is_warned(desk, right) == is_warned(desk, wrong)


@pytest.mark.parametrize(
    "guesses",
    [
        ("net_price=1888000", "net_price=1999000"),
        ("unit_number=14", "unit_number=15"),
        ("unit_number=", "private_notes="),
    ],
)
def test_a_refusal_is_the_same_whether_or_not_a_private_value_is_guessed(hala, karim, guesses):
    hala.load(OWNED)
    right, wrong = (karim("update_property", property="M2", set=[each]) for each in guesses)
    assert ("error" in right, right) == (True, wrong)


def test_a_colleagues_change_to_a_free_listing_leaves_its_secrets(hala, karim):
    hala.load(OWNED)
    assert karim("update_property", property="M2", bathrooms=2)["bathrooms"] == 2
    assert hala("get_property", ref="M2")["results"][0]["net_price"] == 1_888_000


def test_an_agent_cannot_learn_whose_an_email_is(mona, karim):
    email = mona("get_customer", customer="Sara")["email"]
    assert "already a customer" in mona.card("create_customer", name="Laila Example", email=email)["error"]
    assert "error" not in karim.card("create_customer", name="Laila Example", email=email)


@pytest.mark.parametrize(
    "phone",
    ["201001234567", "20 100 123 4567", "٢٠١٠٠١٢٣٤٥٦٧", "971501234567", "966 55 123 4567", "(+20) 100-123-4567"],
)
def test_a_phone_is_hidden_however_it_is_dialled(phone):
    assert phones.hidden_in(f"Sea view, 120 {phone} 3 beds") == ("Sea view, 120 … 3 beds", phone)


def test_a_short_gulf_phone_is_known_by_the_word_before_it():
    assert phones.hidden_in("Price 55123456, call us on 5512 3457") == ("Price 55123456, call us on …", "5512 3457")


@pytest.mark.parametrize("figures", ["EGP 12500000000", "120 150 200 250 m", "2026 2027 2028", "permit 71234567890"])
def test_other_figures_are_not_taken_for_phones(figures):
    assert phones.hidden_in(figures) is None
