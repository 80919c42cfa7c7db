"""Sentences that a model might write, right and wrong, about one thread."""

import cProfile
import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.agent import checking, items
from tests.evals.pairs import asked, turn_after

LISTINGS = [
    {"ref": "S1320", "price": 650_000, "bedrooms": 2, "size": 85, "district": "Smouha"},
    {"ref": "MD-A-101", "price": 2_875_000, "bedrooms": 3, "size": 140.5, "district": "Smouha"},
    {"ref": "S1007", "price": 2_300_000, "bedrooms": 3, "size": 120, "district": "Glim", "delivery": "Q2 2028"},
]
VIEWING = {"starts_at": "2027-01-07T17:30:00+02:00", "property": "S1320", "status": "booked"}
SARA = {"name": "Sara Nabil", "phone": "+201223456789", "email": "sara.nabil@example.com", "viewings": [VIEWING]}


def exchange(tool, result, **arguments):
    call = items.call(tool, arguments)
    return [call, items.output(call["call_id"], result)]


THREAD = [
    asked("flats under 3.2m, she can come tomorrow at 4"),
    *exchange("search_properties", {"total": 47, "results": LISTINGS}),
    items.answer("The cheapest is EGP 999,000."),
    *exchange("search_documents", {"results": [{"text": "On a resale we charge 2.5% of the price."}]}),
    asked("and Sara's details"),
    *exchange("get_customer", SARA),
]


def doubted(text, thread=THREAD):
    return [doubt.words for doubt in checking.checked(turn_after(thread), text).doubts]


@pytest.mark.parametrize(
    "text",
    [
        "There are **47** flats under EGP 3,200,000. The cheapest is S1320, at EGP 650,000.",
        "From 650k to about 2.9 million; 2.88M at the top, and 2 300 000 in Glim.",
        "They run from 0.65 to 2.9 million. Nearly 50 listings match, over 40 in any case.",
        "أرخص واحدة بـ٦٥٠ ألف جنيه، والتانية ٢٫٣ مليون، يعني 2 مليون و300 ألف. عندنا ٤٧ شقة.",
        "سعرها مليونين وتلتمية، ومساحتها ١٢٠ م².",
        "md-a-101 has three bedrooms and 140.5 m² (about 1,510 sq ft). Two listings are in Smouha.",
        "1. S1320\n2. S1007, delivered in Q2 2028\n11. See https://example.com/555555",
        "Her number is 0122 345 6789, or +20 122 345 6789, or ٠١٢٢٣٤٥٦٧٨٩; it ends in 6789. sara.nabil@example.com.",
        "She is booked for Thursday 7 January at 5:30 pm (Thu, Jan 7, 2027, 17:30; 07/01/2027).",
        "معاينتها يوم الخميس ٧ يناير الساعة ٥:٣٠ مساءً، وهي محجوزة.",
        "She can come tomorrow, Tuesday 5 Jan, at 16:00. Nothing is on today.",
        "S1007 is EGP 575,000 cheaper, 20% less. The other 44 are not shown.",
        "At 2.5% of EGP 650,000, the commission is EGP 16,250.",
        "Nothing yet. Shall I raise the budget to 4.5 million, or book Friday at 11 am?",
        "I have not booked it, and nothing was sent. Once you approve, it will be booked. Do you want it cancelled?",
        "لم يتم الحجز. ماتحجزتش لسه، وبعد الموافقة هتبقى محجوزة.",
        "La2eet 47 sho2a2, ar5as wa7da S1320 b 650 alf. El ma3ad el sa3a 5:30.",
        "S1007: 3BR · 120m², or EGP 19,167 per m². سعرها 2 مليون و300، يعني مليونين و٣٠٠ ألف.",
        "EGP 650,000 for S1320, EGP 2,300,000 for S1007. They start with S1320 and go up to 2,875,000.",
        "S1320 and S1007 together cost 2.95M. The three average about 1.94 million.",
        "| Ref | Beds | Size (m²) |\n|---|---|---|\n| S1320 | 2 | 85 |\n| S1007 | 3 | 120 |",
        "S1007 is 2,3 million, or EGP 2.300.000, and MD-A-101 has 140,5 m². She comes on 07.01.2027 at ٥:٣٠ م.",
        "S1007 costs 2.3 million, not 2.5, and MD-A-101 about 2.9. S1007 is 3.5 times the price of S1320.",
        "We've booked roughly 650k. الاتنين في سموحة.",
        "Nothing is on Wednesday, or on Friday. She comes on Thursday, not Friday, at 5:30 pm.",
        "She is a customer already, so I added nobody.",
        "I've sent you a card to approve. I removed the filter on bedrooms.",
    ],
)
def test_a_right_sentence_is_not_doubted(text):
    assert doubted(text) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("The cheapest is EGP 560,000.", "560,000"),
        ("The cheapest is EGP 999,000.", "999,000"),  # The model's own earlier words are no source.
        ("It costs EGP 2,900,000.", "2,900,000"),
        ("It costs about 2.6 million.", "2.6 million"),
        ("It costs 2,6 million.", "2,6 million"),
        ("It costs 2,300M.", "2,300M"),
        ("Her viewing is at 05:30.", "05:30"),
        ("It costs 6.5M.", "6.5M"),
        ("أرخص واحدة بـ٥٦٠ ألف.", "٥٦٠ ألف"),
        ("سعرها مليونين ونص.", "مليونين ونص"),
        ("The cheapest is EGP 565,000, shall I book it?", "565,000"),
        ("There are 74.", "74"),
        ("I found 85 matching flats.", "85"),  # That is a size.
        ("She has four viewings.", "four viewings"),
        ("It has 4 bedrooms.", "4 bedrooms"),
        ("It is 47 m².", "47 m²"),
        ("We charge 3%.", "3%"),
        ("The cheapest is S1302.", "S1302"),
        ("Shall I book MD-A-110?", "MD-A-110"),
        ("Call her on 0102 345 6789.", "0102 345 6789"),
        ("Write to sara@example.com", "sara@example.com"),
        ("Her viewing is on 8 January.", "8 January"),
        ("Her viewing is on Wednesday 7 January.", "Wednesday 7 January"),
        ("معاينتها يوم الجمعة.", "الجمعة"),
        ("Her viewing is at 5:30 am.", "5:30 am"),
        ("معاينتها الساعة ٦.", "الساعة ٦"),
        ("S1320 is EGP 2,300,000.", "2,300,000"),  # This and the next three are another listing's.
        ("- S1320: 3 bedrooms", "3 bedrooms"),
        ("S1007 مساحتها ٨٥ متر", "٨٥ متر"),
        ("| Ref | Beds |\n|---|---|\n| S1320 | 3 |", "3"),
        ("S1320 and S1007 together cost 2.75M.", "2.75M"),
        ("S1320 or S1007? The latter is 85 m².", "85 m²"),
        ("S1007 is delivered in the third quarter of 2028.", "third quarter"),
        ("قمت بحجز المعاينة.", "قمت بحجز المعاينة"),
        ("Email sent to Sara.", "Email sent to Sara"),
        ("Booked!", "Booked"),
        ("I've **emailed** her the details.", "I've **emailed** her the details"),
        ("Her viewing has been cancelled.", "Her viewing has been cancelled"),
        ("تمّ الحجز.", "تمّ الحجز"),
        ("No problem, the price has been updated.", "the price has been updated"),
    ],
)
def test_a_wrong_part_is_found(text, wrong):
    assert doubted(text) == [wrong]


DEAL = {"id": 1, "property": "S1320", "customer": "Sara Nabil", "currency": "EGP", "price": 4_300_000}
DEAL |= {"commission": 129_000, "vat": 18_060, "collected": 50_000, "collected_vat": 7000, "outstanding": 79_000}
PARTS = [{"amount": 77_400, "due": "2027-02-01"}, {"amount": 51_600, "due": "2027-06-01"}]
PAID = [
    asked("Sara's deal"),
    *exchange("get_deal", DEAL | {"collected": 20_000, "outstanding": 109_000}),
    asked("record 30k"),
    *exchange("record_payment", DEAL | {"approved_by": "Mona Adel", "parts": PARTS}),
]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("The VAT is EGP {}.", "18,060", "7,000"),  # A longer name needs its own words.
        ("We have collected EGP {} of commission.", "50,000", "129,000"),
        ("EGP {} is left.", "79,000", "109,000"),  # That was so before the payment.
        ("On 1 February she pays EGP {}.", "77,400", "51,600"),  # The day picks out the row.
        ("The second part is EGP {}.", "51,600", "77,400"),
        ("One part is EGP {} more than the other.", "25,800", "18,060"),  # A gap is no field.
    ],
)
def test_one_of_a_records_amounts_does_not_pass_for_another(text, right, wrong):
    assert doubted(text.format(right), PAID) == []
    assert doubted(text.format(wrong), PAID) == [wrong]


CLIENTS = [
    {"name": "Sara Nabil", "agent": "Mona Adel", "needs": {"max_price": 5_000_000}},
    {"name": "Laila Mansour", "agent": "Mona Adel", "needs": {"max_price": 6_500_000}},
    {"name": "Omar Fathy", "agent": "Mona Adel"},
    {"name": "Dina Rashad", "agent": "Karim Tarek", "needs": {"max_price": 2_000_000}},
    {"name": "Hany Zaki", "agent": "Karim Tarek", "needs": {"max_price": 3_000_000}},
]
ASKED = [
    asked("our clients, and is S1007 150 m²?"),
    *exchange("search_customers", {"total": 5, "results": CLIENTS}),
    *exchange("get_property", {"total": 3, "results": LISTINGS}),
]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("We have 5 clients. {} are ready to buy.", "Four", "Six"),  # Some field divides them so.
        ("{} has the highest budget.", "Laila", "Sara"),
        ("S1007 is {} dearer than S1320.", "254%", "72%"),  # A rise is measured against the smaller.
        ("Not quite: S1007 is {}.", "120 m²", "150 m²"),  # A "no" does not make the user's figure a fact.
    ],
)
def test_a_group_a_ranking_a_change_and_a_correction_are_held_to_the_rows(text, right, wrong):
    assert doubted(text.format(right), ASKED) == []
    assert doubted(text.format(wrong), ASKED) != []


def test_a_deed_is_borne_out_only_by_a_write_that_was_applied_for_this_request():
    booked = [asked("book it"), *exchange("create_viewing", {"approved_by": "Mona Adel", **VIEWING})]
    rejected = exchange("create_viewing", {"status": "rejected", "by": "Mona Adel", "note": "Not done."})
    assert doubted("Done. I've booked it.", booked) == []
    assert doubted("I've booked it, and I sent her an invitation.", booked) == ["and I sent her an invitation"]
    assert doubted("I've booked it.", [*booked, asked("can you book one for Omar too?")]) == ["I've booked it"]
    assert doubted("It is booked.", [*booked, asked("and for Omar"), *rejected]) == ["It is booked"]
    assert doubted("Yes, I've booked it.", [*booked, asked("did you book it?")]) == []


@pytest.mark.parametrize(
    "unit", ["1", "1 ", "1,", "a-", "a1-", "مليون و", "two ", "| 9 ", "|\n", "<@", "is ", "S1320 7.1m more "]
)
@pytest.mark.slow
def test_the_work_of_checking_an_awkward_answer_grows_only_with_its_length(unit):
    def calls(length):
        text = unit * (length // len(unit))
        gc.collect()  # Or other tests' garbage may be counted.
        with cProfile.Profile() as profile:
            doubted(text)
        return sum(each.callcount for each in profile.getstats())

    calls(500)  # What is worked out once is not counted.
    short, middling, long = calls(500), calls(1500), calls(2500)
    assert long - middling <= 1.2 * (middling - short)


@settings(max_examples=150)
@given(st.text("0123456789٠١٢ ,.:/-+%*\nkmSTو" + "مليون"))
def test_marking_only_adds_marks(text):
    found = doubted(text)
    assert all(words and words in text for words in found)
