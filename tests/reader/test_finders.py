"""Spans of time, hours and places in a message, and what it costs to find a place. Today is 4 January 2027."""

from collections import defaultdict

import pytest

from tests.reader.test_lead_talk import calls_for
from tests.tools.test_matches import counting
from tools.kit.context import Policy
from tools.kit.finding import Reading
from tools.kit.invoke import Caller
from tools.language import speech, vocabulary
from tools.language.message import LONGEST_PHRASE, Message
from tools.language.text import fold
from tools.places.finders import named_places

pytestmark = pytest.mark.only_on("sqlite")

SHEET = "https://sheets.test/a.csv"


def between(first, last, **others):
    return {"day": first, "until": last, **others}


READINGS = {
    "clients I haven't called for a year": ("list_customers", {"silent_days": 365}),
    "clients I haven't called for half a month": ("list_customers", {"silent_days": 15}),
    "listings listed over half a year ago": ("search_properties", {"min_days_listed": 182}),
    "which permits expire within 2 weeks?": ("search_properties", {"permit_expiry_by": "2027-01-18"}),
    "owner update for S1001 for the last 2 months": (
        "write_owner_update",
        between("2026-11-06", "2027-01-04", property="S1001"),
    ),
    "Mona gets 60% since November": ("set_terms", {"agent": "Mona Adel", "share": "60%", "day": "2026-11-01"}),
    "which cheques bounced in December?": ("list_cheques", between("2026-12-01", "2026-12-31", status="bounced")),
    "cheques due in December": ("list_cheques", between("2027-12-01", "2027-12-31", status="due")),
    "cheques due from March to June": ("list_cheques", between("2027-03-01", "2027-06-30", status="due")),
    "cheques due from March to May": ("list_cheques", between("2027-03-01", "2027-05-31", status="due")),
    "cheques due from December to February": ("list_cheques", between("2027-12-01", "2028-02-29", status="due")),
    "which tenancies ended in December?": ("list_tenancies", between("2026-12-01", "2026-12-31")),
    "list deals closed from October to December": ("list_deals", between("2026-10-01", "2026-12-31")),
    "list deals closed between November and February 2026": ("list_deals", between("2025-11-01", "2026-02-28")),
    "deal 1: the commission’s in": ("update_deal", {"deal": 1, "status": "collected"}),
    "مواعيد العمل من 10 الصبح ل 1 بالليل": ("set_working_hours", {"opens": "10:00", "closes": "01:00"}),
    "مواعيد العمل من 10 الصبح ل 9 بالليل": ("set_working_hours", {"opens": "10:00", "closes": "21:00"}),
    f"link {SHEET} every two hours": ("link_sheet", {"url": SHEET, "every": "2h"}),
}
STOCK = """\
Ref,Type,Price,City,District,Compound
Z1,flat,2000000,Zefta,Qantara,Tamarisk Park
Z2,flat,2500000,Zefta,Mazlaqan,
"""


def test_each_sentence_makes_its_call(hala):
    hala("close_deal", property="S1002", customer="Sara", price=2_000_000, commission="2%")
    assert calls_for(hala, READINGS, None) == {text: [call] for text, call in READINGS.items()}


@pytest.mark.parametrize(
    ("text", "found", "reads"),
    [
        ("Hello, this is Zorblat. I want a flat in Smouha", {"Smouha": "district"}, 0),
        ("a flat in Tamarisk", {"Tamarisk Park": "compound"}, 1),
        ("a flat in Tamarsik", {"Tamarisk Park": "compound"}, 1),
        ("Qantara or Mazlaqan in Zefta", {"Qantara": "district", "Mazlaqan": "district", "Zefta": "city"}, 2),
    ],
)
def test_the_listings_are_read_for_a_place_only_when_needed(hala, text, found, reads):
    hala.load(STOCK, "zefta.csv")
    with hala.database.transaction(hala.org_id) as db:
        reading = Reading(Message(text), Caller(hala.person.id, Policy()).context(db))
        with counting(hala.database.engine, "before_cursor_execute") as statements:
            assert {each.value: each.role for each in named_places(reading)} == found
    assert sum("FROM properties" in query for _connection, _cursor, query, *_ in statements) == reads


def test_every_phrase_of_the_glossary_can_be_found():
    glossary, terms_of = vocabulary.load("speech"), defaultdict(set)
    for term, kind in speech.KIND_OF_TERM.items():
        for phrase in glossary[kind][term]:
            terms_of[fold(phrase)].add(term)
    assert [each for each, terms in terms_of.items() if len(terms) > 1 or len(each.split()) > LONGEST_PHRASE] == []
