"""Losses, campaigns, registrations and erasing, from plain sentences."""

import json

import pytest

from bot.model.reader import reader
from tests.firm import HALA
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

SARA, OMAR = {"customer": "Sara Nabil"}, {"customer": "Omar Fathy"}
LOST, DECEMBER = OMAR | {"stage": "lost"}, {"day": "2026-12-01", "until": "2026-12-31"}
READINGS = {
    "mark Omar as lost, too expensive": ("update_customer", LOST | {"lost_reason": "price"}),
    "we lost Omar because he moved to Canada": ("update_customer", LOST | {"lost_reason": "he moved to Canada"}),
    "عمر لوست الرقم غلط": ("update_customer", LOST | {"lost_reason": "wrong_number"}),
    "lost reasons by agent": ("get_report", {"about": "lost", "by": "agent"}),
    "ليه بنخسر العملاء": ("get_report", {"about": "lost"}),
    "why did we lose Sara?": ("get_customer", SARA),
    "lost clients": ("list_customers", {"stage": "lost"}),
    "campaigns report for December": ("get_report", {"about": "campaigns"} | DECEMBER),
    "send me the campaigns report as Excel": ("export_sheet", {"kind": "campaigns"}),
    "leads from the winter sale campaign": ("list_customers", {"campaign": "Winter Sale"}),
    "عمر جاي من حملة رمضان": ("update_customer", OMAR | {"campaign": "رمضان"}),
    "we spent 15000 on Winter Sale last month": (
        "record_spend",
        {"campaign": "Winter Sale", "amount": "15000"} | DECEMBER,
    ),
    "we paid 40k for Property Finder in December": (
        "record_spend",
        {"campaign": "Property Finder", "amount": "40000"} | DECEMBER,
    ),
    "spent 900 on the March Madness campaign": ("record_spend", {"campaign": "March Madness", "amount": "900"}),
    "صرفنا ٢٠ ألف على حملة رمضان في ديسمبر": ("record_spend", {"campaign": "رمضان", "amount": "20000"} | DECEMBER),
    "change the Winter Sale spend to 18k": ("update_spend", {"spend": "Winter Sale", "amount": "18000"}),
    "remove spend 1": ("remove_spend", {"spend": "1"}),
    "register Sara with Emaar for Marassi until 15 March, ref EM-204": (
        "register_customer",
        SARA | {"developer": "Emaar", "project": "Marassi", "until": "2027-03-15", "reference": "EM-204"},
    ),
    "سجل سارة مع بالم هيلز لمدة ٦٠ يوم": ("register_customer", SARA | {"developer": "بالم هيلز", "days": 60}),
    "جدد تسجيل عمر شهر كمان": ("renew_registration", OMAR | {"days": 30}),
    "cancel Omar's registration with Sodic": ("end_registration", OMAR | {"developer": "Sodic"}),
    "which registrations expire in the next 10 days?": ("list_registrations", {"ending_within": 10}),
    "Sara asked us to delete her data": ("erase_customer", SARA),
    "احذف بيانات العميل عمر": ("erase_customer", OMAR),
    "delete Sara's phone": ("update_customer", SARA | {"clear": ["phone"]}),
    "don't erase Sara": None,
    "remove Omar from Mona": None,
}


def test_each_is_read_as_it_was_meant(hala, mona):
    mona("create_customer", name="Hany Lotfy", campaign="Winter Sale")
    with hala.database.transaction(hala.org_id) as db:
        ctx = Caller(HALA.id, Policy()).context(db)
        assert {text: its_call(ctx, text) for text in READINGS} == READINGS


def its_call(ctx, text):
    calls = (each for each in reader.answer(ctx, discover(), text, [], "en") if "name" in each)
    return next(((each["name"], json.loads(each["arguments"])) for each in calls), None)
