"""A deal's terms and its money, from plain sentences."""

import json

import pytest

from bot.model.reader import reader
from tests.firm import HALA
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

SALE = {"property": "S1001", "customer": "Sara Nabil", "price": 2_000_000}
SOLD = "sold S1001 to Sara for 2m"
READINGS = {
    f"{SOLD}, seller pays 1%, buyer pays 2%": SALE | {"commission": "2%", "payer": "buyer", "seller_commission": "1%"},
    f"{SOLD}, 2% from each side": SALE | {"commission": "2%", "payer": "both"},
    f"{SOLD}, commission 57,000 including VAT": SALE | {"commission": "57000", "includes_vat": True},
    f"{SOLD} at 2%, Karim gets 30%": SALE
    | {"commission": "2%", "with_agent": "Karim Tarek", "with_agent_share": "30%"},
    f"{SOLD}, half now and the rest on delivery": SALE | {"parts": ["half now", "the rest on delivery"]},
    f"{SOLD}, the seller pays 2% commission": SALE | {"commission": "2%", "payer": "seller"},
    "Sara bought S1001 from the owner for 2m": SALE,
    "بعنا S1001 لسارة ب 2 مليون، 2% من المشتري و1% من البايع": (
        SALE | {"commission": "2%", "payer": "buyer", "seller_commission": "1%"}
    ),
    "the price on deal 1 was actually 7.5m": {"deal": 1, "price": 7_500_000},
    "Omar paid the commission": {"deal": 1, "status": "collected"},
    "Omar paid 20k": {"deal": 1, "amount": "20000", "kind": "received"},
    "Palm Hills withheld 8,400 in tax": {"deal": "Palm Hills", "amount": "8400", "kind": "withheld"},
    "pay Nile Homes their share": {"kind": "paid_out", "agent": "Nile Homes"},
    "Mona paid back 2,000": {"amount": "2000", "kind": "refunded", "agent": "Mona Adel"},
    "صرفنا لمنى ٥٠٤٠٠": {"amount": "50400", "kind": "paid_out", "agent": "Mona Adel"},
    "Mona is on 50% with a 5% override": {"agent": "Mona Adel", "share": "50%", "override": "5%"},
    "كريم ياخد ٦٠٠٠ على المليون": {"agent": "Karim Tarek", "per_million": "6000"},
    "Sara paid a 50k EOI for Badya": {"customer": "Sara Nabil", "amount": "50000", "property": "Badya"},
    "don't pay Mona her share": None,
    "did Omar pay 20k?": None,
    "Omar paid half": {"deal": 1, "amount": "50%", "kind": "received"},
}


def test_each_is_read_as_it_was_meant(hala, mona):
    terms = {"commission": "3%", "payer": "Palm Hills", "partner": "Nile Homes", "partner_share": "25%"}
    mona("close_deal", property="S1351", customer="Omar", price=8_000_000, **terms)
    with hala.database.transaction(hala.org_id) as db:
        ctx = Caller(HALA.id, Policy()).context(db)
        assert {text: its_write(ctx, text) for text in READINGS} == READINGS


def its_write(ctx, text):
    calls = (each for each in reader.answer(ctx, discover(), text, [], "en") if "name" in each)
    return next((json.loads(each["arguments"]) for each in calls if discover().find(each["name"]).is_a_write), None)
