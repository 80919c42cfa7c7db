"""The built-in reader takes a letting's terms, and what follows its deal, from plain sentences."""

from functools import partial

import pytest

from bot.model.reader import safeguards, splitting
from bot.model.reader.ranking import rank
from bot.model.reader.thread import Thread
from tests.firm import HALA, MONA
from tests.reader.test_conversation import last_call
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
    "sold S1022 to Omar for 12,000, commission 5000": ("close_deal", LET | {"price": 12_000, "purpose": "sale"}),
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
    "renew Priya's tenancy at 93,500, fee 1000": ("renew_tenancy", PRIYA | {"rent": 93_500, "fee": "1000"}),
    "let S1022 to Omar for six months at 20,000 a month from 31 January, deposit 2 months, commission 1 month": (
        "close_deal",
        LET
        | {"price": "20000 month", "commission": "1 month", "starts": "2027-01-31", "months": 6, "deposit": "2 months"},
    ),
    "let S1022 to Omar at 100k from 1 March, cheques 60000 on 1 March and 40000 on 1 February, commission 5000": (
        "close_deal",
        LET | {"price": 100_000, "starts": "2027-03-01", "cheques": ["60000 on 2027-03-01; 40000 on 2028-02-01"]},
    ),
    "let S1022 to Omar at 35,000 a month for 3 years with a 10% yearly increase, paid quarterly, commission 1 month": (
        "close_deal",
        LET | {"price": "35000 month", "commission": "1 month", "months": 36, "cheques": [12], "yearly_rise": 10},
    ),
    "let S1022 to Omar at 6,000 a month for six months": (
        "close_deal",
        {"property": "S1022", "customer": "Omar Fathy", "price": "6000 month", "months": 6},
    ),
    "let S1022 to Priya at 100k, cheques 60000 on 1 March and 40000 on 1 September": (
        "close_deal",
        {"property": "S1022", "customer": "Priya Nair", "price": 100_000}
        | {"cheques": ["60000 on 2027-03-01; 40000 on 2027-09-01"]},
    ),
    "Priya's deposit is 2 months": ("update_tenancy", PRIYA | {"deposit": "2 months"}),
    "the rent on deal 1 was 118,000": ("update_deal", {"deal": 1, "price": 118_000}),
    "Priya's cheque bounced": ("update_cheque", {"cheque": "Priya Nair", "status": "bounced"}),
    "Priya's second cheque cleared": ("update_cheque", {"cheque": "2", "status": "cleared"}),
    "Priya gave us a replacement cheque dated 12 January, number 000451, ENBD": (
        "update_cheque",
        {"cheque": "Priya Nair", "status": "replaced", "day": "2027-01-12", "number": "000451", "bank": "ENBD"},
    ),
    "which cheque bounced?": ("list_cheques", {"status": "bounced"}),
    "كم تكلفة السكن في S1022 بتأمين شهرين؟": ("calculate_costs", {"property": "S1022", "deposit": "شهرين"}),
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
        read = partial(rank, ctx, discover(), thread=Thread([], discover()))
        rankings = {text: read(text) for text in READINGS}
        best = {text: each.best for text, each in rankings.items()}
        assert {text: (each.tool.name, each.arguments) for text, each in best.items()} == READINGS
        assert [text for text, each in best.items() if each.unused or safeguards.doubt_about(each)] == []
        assert [text for text, each in rankings.items() if each.rival and each.best.tool.is_a_write] == []
        assert [text for text, each in rankings.items() if splitting.two_requests(each, read)] == []


def test_the_cheque_that_bounced_may_have_been_taken_for_cleared(hala, mona):
    hala.load(SHEET)
    row = mona("update_cheque", cheque="Priya", status="bounced")
    assert (row["due"], row["status"]) == ("2027-01-01", "bounced")


@pytest.mark.only_on("sqlite")
def test_a_new_question_keeps_no_tenant_and_y_is_yes(world):
    thread = world.thread()
    for question in ("which tenancies end in the next 120 days?", "leases ending in March", "who is moving out?"):
        thread.say("show Sara's tenancy")
        assert "tenancy" in last_call(world)[1]
        thread.say(question)
        assert "tenancy" not in last_call(world)[1]
    assert "Shall I go ahead" in thread.say("let S1022 to Omar at 12,000, commission 5000, zebra crossing").shown
    thread.say("y")
    assert last_call(world)[0] == "close_deal"


@pytest.mark.only_on("sqlite")
def test_a_listing_in_the_thread_does_not_hide_a_fees_name(world):
    thread = world.thread(HALA)
    thread.say("show S1022")
    thread.say("set the commission for lettings to 5%")
    assert last_call(world) == ("set_fee", {"name": "commission", "charge": "5%", "purpose": "rent"})
