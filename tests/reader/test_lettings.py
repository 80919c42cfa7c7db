"""The built-in reader takes a letting's terms, and what follows its deal, from plain sentences."""

from bot.model.reader import safeguards
from bot.model.reader.ranking import rank
from bot.model.reader.thread import Thread
from tests.firm import MONA
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

SHEET = """Ref,Tenant,Start,Months,Annual rent,Cheques,Agent
T401,Priya Nair,2026-04-01,12,EGP 100000,4,Mona
T403,Khaled Mansour,2026-03-01,12,EGP 120000,6,Mona
"""
PRIYA, KHALED = {"tenancy": "Priya Nair"}, {"tenancy": "Khaled Mansour"}
LET = {"property": "S1022", "customer": "Omar Fathy", "commission": "5000"}
READINGS = {
    "let S1022 to Omar at 12,000 a month from 1 March, 4 cheques, deposit 24,000, commission 5000": (
        "close_deal",
        LET | {"price": "12000 month", "starts": "2027-03-01", "cheques": [4], "deposit": "24000"},
    ),
    "أجرنا S1022 لعمر بـ ١٢ ألف لمدة سنة على ٤ شيكات وعمولة ٥٠٠٠": (
        "close_deal",
        LET | {"price": 12_000, "months": 12, "cheques": [4]},
    ),
    "renew Priya at 110k for a year": ("renew_tenancy", PRIYA | {"rent": 110_000, "months": 12}),
    "renew Priya with 5% increase and 500 renewal fee": ("renew_tenancy", PRIYA | {"rent": 105_000, "fee": "500"}),
    "خالد هيسيب الشقة آخر مارس": ("end_tenancy", KHALED | {"day": "2027-03-31"}),
    "Priya is not renewing": ("end_tenancy", PRIYA),
    "the Ejari number for T401 is 0120260456": ("update_tenancy", {"tenancy": "T401", "registration": "0120260456"}),
    "Priya's January cheque bounced": ("update_cheque", {"cheque": "4", "status": "bounced"}),
    "any cheques this month?": ("list_cheques", {"day": "2027-01-01", "until": "2027-01-31"}),
    "ايه العقود اللي هتخلص خلال ٩٠ يوم": ("list_tenancies", {"ending_within": 90}),
    "the index is 130k, how much can we increase Priya's rent?": ("calculate_rent_rise", PRIYA | {"index": "130000"}),
    "anything in Maadi vacant by May?": ("search_properties", {"district": "Maadi", "vacant_by": "2027-05-31"}),
}


def test_each_is_read_beyond_doubt(hala, database):
    hala.load(SHEET)
    with database.transaction(hala.org_id) as db:
        ctx = Caller(MONA.id, Policy()).context(db)
        best = {text: rank(ctx, discover(), text, Thread([], discover())).best for text in READINGS}
        assert {text: (each.tool.name, each.arguments) for text, each in best.items()} == READINGS
        assert [text for text, each in best.items() if each.unused or safeguards.doubt_about(each)] == []
