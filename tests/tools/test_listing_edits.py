"""What is said of a listing is kept as it was meant, and is found and shown so."""

import pytest

from tests.firm import picture
from tools.kit.results import Refusal
from tools.sheets import writing


def test_a_compound_is_kept_though_a_newer_listing_has_it_as_its_district(nora):
    nora.load("ref,type,price,city,district,compound\nA,flat,EGP 1000000,Cairo,Badr,Lotus Gate")
    nora("create_property", type="apartment", price="2m", city="Cairo", district="Lotus Gate")
    added = nora("create_property", type="villa", price="9m", compound="lotus gate")
    assert (added.get("compound"), added["district"]) == ("Lotus Gate", "Badr")


@pytest.mark.parametrize(
    "said", [{"price": "$500k", "currency": "EGP"}, {"price": "20k a month", "period": "year", "currency": "EGP"}]
)
def test_a_new_listings_price_is_not_taken_in_another_currency_or_period_than_it_names(nora, said):
    assert "Nothing is converted" in nora("create_property", type="villa", city="Cairo", **said).get("error", "")


def test_ruling_out_studios_rules_out_all_that_a_search_for_them_finds(nora):
    nora.load(
        "ref,type,price,beds\nA,flat,EGP 1000000,0\nB,studio,EGP 1100000,\nC,flat,EGP 1200000,\nD,flat,EGP 2000000,1"
    )
    found = (nora("search_properties", **{name: "studio"})["results"] for name in ("type", "exclude"))
    assert [[each["ref"] for each in results] for results in found] == [["A", "B"], ["C", "D"]]


def test_a_span_of_years_is_no_month_of_delivery(nora):
    nora.load("ref,type,price,delivery\nA,flat,EGP 1000000,2028-06")
    assert "not a year" in nora("update_property", property="A", set=["delivery=2027-28"]).get("error", "")
    assert nora("update_property", property="A", set=["delivery=2027-12-31"])["delivery"] == "2027-12"


def test_an_agent_changes_nothing_of_a_deleted_listing(hala, mona):
    assert hala("delete_property", property="S1001") == {"deleted": "S1001"}
    photo = mona.upload("front.jpg", picture())
    assert "Only a manager" in mona("add_photos", property="S1001", files=[photo]).get("error", "")


def test_an_export_that_is_refused_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "stock.xlsx").write_bytes(b"last week's")
    with pytest.raises(Refusal):
        writing.write(path, "Listings", [["ref"], ["x" * (writing.XLSX_CELL + 1)]])
    assert path.read_bytes() == b"last week's"


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"bedrooms": 3}, "3 bedrooms"),
        ({"bedrooms": 1}, "1 bedroom"),
        ({"min_bedrooms": 3}, "3 or more bedrooms"),
        ({"max_bedrooms": 1}, "up to 1 bedroom"),
        ({"min_bathrooms": 2}, "2 or more bathrooms"),
    ],
)
def test_rooms_are_said_as_people_say_them(mona, wanted, words):
    assert words in mona.view("search_properties", **wanted).text.split(" · ")
