"""Money that comes back, comes in part or is kept, and answers to a tool's question, from plain sentences."""

import json
from types import SimpleNamespace

import pytest

from bot.agent import items
from bot.model.reader import reader
from tests.firm import HALA
from tests.tools.test_settling import stock_the_firm
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")


def paid(kind, amount, **others):
    return "record_payment", {"kind": kind, "amount": amount, **others}


def instalments(monthly, home="apartment"):
    return "search_properties", {"type": home, "max_monthly": monthly}


SALE = {"property": "PH2", "customer": "Omar Fathy", "commission": "3%", "payer": "Ora"}
KEPT = ("update_deal", {"deal": 2, "status": "fell_through", "commission": "100000"})
READINGS = {
    "Mona paid us back EGP 5,000": paid("refunded", "5000 EGP", agent="Mona Adel"),
    "Delta Realty paid us back 9,375": paid("refunded", "9375", agent="Delta Realty"),
    "Karim sent 5,000 back": paid("refunded", "5000", agent="Karim Tarek"),
    "Mona paid us 5,000": paid("refunded", "5000", agent="Mona Adel"),
    "we got 5,000 back from Mona": paid("refunded", "5000", agent="Mona Adel"),
    "منى دفعت 5000": paid("refunded", "5000", agent="Mona Adel"),
    "we paid Omar back 5,000": paid("refunded", "5000", deal=1),
    "we paid Mona 5,000": paid("paid_out", "5000", agent="Mona Adel"),
    "Mona was paid 5,000": paid("paid_out", "5000", agent="Mona Adel"),
    "Mona paid Karim 5,000": None,
    "إعمار حولت 10 آلاف": paid("received", "10000", deal="Emaar"),
    "عمر حول 10 آلاف": paid("received", "10000", deal=1),
    "بالم هيلز دفعت نص العمولة": paid("received", "50%", deal="Palm Hills"),
    "Emaar paid 60% of the commission": paid("received", "60%", deal="Emaar"),
    "we received half on deal 2": paid("received", "50%", deal=2),
    "Emaar paid half a million": paid("received", "500000", deal="Emaar"),
    "Emaar paid us 201,432 and withheld 9,240 tax": paid("received", "201432", deal="Emaar", withheld="9240"),
    "إعمار حولت 90 ألف وخصمت 3 آلاف ضريبة": paid("received", "90000", deal="Emaar", withheld="3000"),
    "the cheque on deal 3 bounced": ("reverse_payment", {"deal": 3}),
    "شيك صفقة 3 رجع": ("reverse_payment", {"deal": 3}),
    "reverse payment 3": ("reverse_payment", {"payment": 3}),
    "صفقة 2 اتلغت وهنحتفظ ب 100 ألف من العمولة": KEPT,
    "deal 2 fell through but we keep 100k of the commission": KEPT,
    "deal 2 was Mona's, not Karim's": ("update_deal", {"deal": 2, "agent": "Mona Adel"}),
    "صفقة 2 بتاعة منى مش كريم": ("update_deal", {"deal": 2, "agent": "Mona Adel"}),
    "the VAT on deal 2 is 5%": ("update_deal", {"deal": 2, "vat": "5%"}),
    "sold PH2 to Omar for 9m, Ora pays 3% plus 5% VAT": ("close_deal", SALE | {"price": 9_000_000, "vat": "5%"}),
    "Mona sold PH2 to Omar on plan 1, Ora pays 3%": (
        "close_deal",
        SALE | {"property": "PH2 plan 1", "agent": "Mona Adel"},
    ),
    "sold PH2 to Omar for 11m, Ora pays 3%, Ghada takes 50%": (
        "close_deal",
        SALE | {"price": 11_000_000, "with_agent": "Ghada Nour", "with_agent_share": "50%"},
    ),
    "whom do we have to refund?": ("get_report", {"about": "owed"}),
    "my statement": ("get_report", {"about": "payouts", "agent": "me"}),
    "صفقاتي": ("list_deals", {"agent": "me"}),
    "my deals": ("list_deals", {"agent": "me"}),
    "apartments with instalments under 260k a quarter": instalments(86_667),
    "villas up to 700k per quarter": instalments(233_333, "villa"),
    "villas up to 600k every 6 months": instalments(100_000, "villa"),
    "apartments with instalments under 600k half-yearly": instalments(100_000),
    "apartments with instalments under 1.2m a year": instalments(100_000),
    "شقة بقسط لحد 300 ألف ربع سنوي": instalments(100_000),
    "شقة لحد 600 ألف نص سنوي": instalments(100_000),
    "شقة لحد 300 ألف كل 3 شهور": instalments(100_000),
    "شقة قسطها لحد 600 ألف في السنة": instalments(50_000),
    "شقة لحد مليون وربع": ("search_properties", {"type": "apartment", "max_price": 1_250_000}),
}


@pytest.fixture
def ctx(hala, mona):
    stock_the_firm(hala)
    mona("close_deal", property="D2", customer="Omar", price=2_000_000, partner="Delta Realty", partner_share="25%")
    mona("close_deal", property="E1", customer="Sara", price=2_000_000, commission="5%", vat=5)
    mona("close_deal", property="D1", customer="Sara", price=8_000_000, payer="Palm Hills")
    with hala.database.transaction(hala.org_id) as db:
        yield Caller(HALA.id, Policy()).context(db)


def read(ctx, text, after=None, result=None):
    """The call that a message is read as, if it follows that one."""
    earlier = []
    if after:
        call = items.call(*after)
        earlier = [call, {"type": items.OUTPUT, "call_id": call["call_id"], "output": json.dumps(result)}]
    transcript = [SimpleNamespace(item=item, position=at) for at, item in enumerate(earlier)]
    calls = (each for each in reader.answer(ctx, discover(), text, transcript, "en") if "name" in each)
    return next(((each["name"], json.loads(each["arguments"])) for each in calls), None)


def test_each_is_read_as_it_was_meant(ctx):
    assert {text: found for text, meant in READINGS.items() if (found := read(ctx, text)) != meant} == {}


@pytest.mark.parametrize(
    ("wanted", "answer", "value"),
    [
        ("partner_share", "50%", "50%"),
        ("partner_share", "half", "50%"),
        ("vat", "5%", "5%"),
        ("with_agent", "Karim", "Karim"),
    ],
)
def test_an_answer_fills_what_was_asked_for(ctx, wanted, answer, value):
    sale = SALE | {"agent": "Mona Adel", "partner": "Delta Realty"}
    asked = {"error": "What?", "asks_for": wanted}
    assert read(ctx, answer, ("close_deal", sale), asked) == ("close_deal", sale | {wanted: value})


def test_arabic_in_latin_letters_is_no_ref(ctx):
    last = ("get_property", {"ref": "V8"}), {"ref": "V8"}
    _tool, arguments = read(ctx, "e7gez mo3ayna le sara bokra 11 el sob7", *last)
    assert arguments["property"] == "V8"


def test_they_is_the_payer_of_the_deal_in_hand(ctx):
    shown = {"results": [{"id": 2, "closed_on": "2027-01-04"}]}
    assert read(ctx, "they paid half", ("list_deals", {"id": 2}), shown) == paid("received", "50%", deal=2)


@pytest.mark.parametrize("code", ["PH9", "ph9", "Z9"])
def test_a_ref_that_is_none_is_not_the_last_listing(ctx, code):
    last = ("calculate_payments", {"property": "V8"}), {"property": "V8", "schedule": []}
    assert read(ctx, f"make a brochure for {code}", *last) == ("make_brochure", {"properties": [code.upper()]})
    assert read(ctx, f"payment schedule for {code}", *last) == ("calculate_payments", {"property": code.upper()})
