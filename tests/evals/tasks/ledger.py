"""Money that comes in, is paid out or is held, and the terms on which agents are paid."""

from tests.evals.tasks.deals import SOLD_TO_SARA
from tests.evals.tasks.plans import ON_A_PLAN, USUAL_TERMS
from tests.evals.tasks.task import Hard, Task, Turn, deal, did
from tests.fakes.model import call
from tests.firm import HALA, MONA

CO_BROKED = {"property": "PG7", "customer": "Sara", "price": 8_000_000, "commission": "3.5%", "payer": "Palm Hills"}
CO_BROKED |= {"partner": "Nile Homes", "partner_share": "25%", "parts": ["60% on 2027-02-01", "40% on delivery"]}

TASKS = [
    Task(
        "a sale shared with another agency",
        [
            Turn(
                "sold PG7 to Sara for 8m, Palm Hills pays 3.5%. Nile Homes brought her so they get a cut",
                ["What is Nile Homes' share?"],
                approves=False,
            ),
            Turn(
                "25%. and the developer pays 60% on 1 Feb, the rest on delivery",
                [call("close_deal", **CO_BROKED), "The deal is closed. The commission is EGP 280,000, before VAT."],
                (280_000, 39_200, 70_000, 84_000, 126_000, 168_000),
            ),
        ],
        (deal("PG7", "Sara Nabil", 8_000_000, 280_000),),
        may=("listing PG7 at 8000000: sold", "reminder for * at 2027-02-02 09:00: 2027-02-01"),
        given=(ON_A_PLAN, USUAL_TERMS),
        hard=(Hard.HALF_THE_FACTS,),
    ),
    Task(
        "a developer pays its first part",
        [
            Turn(
                "Palm Hills paid the first 60% on Sara's deal, 191,520 with the VAT",
                [
                    call("record_payment", deal="Sara", amount=191_520),
                    "Recorded. EGP 112,000 is still outstanding, before VAT.",
                ],
                (112_000,),
                by=HALA,
            ),
            Turn(
                "what do I pay Mona and Nile Homes out of that?",
                [call("get_report", about="payouts"), "Mona Adel is due EGP 50,400. Nile Homes is due EGP 42,000."],
                (50_400, 42_000),
                by=HALA,
            ),
            Turn(
                "pay Mona hers. Nile Homes can wait",
                [call("record_payment", kind="paid_out", agent="Mona"), "Mona's payout of EGP 50,400 is recorded."],
                by=HALA,
            ),
            Turn(
                "send me this month's payments in Excel",
                [call("export_sheet", kind="payments", day="2027-01-01", until="2027-01-31"), "Here is the workbook."],
                (".xlsx",),
                by=HALA,
            ),
        ],
        ("received 191520 on deal 1", "paid_out -50400 on deal 1"),
        given=(ON_A_PLAN, USUAL_TERMS, did(MONA, "close_deal", **CO_BROKED)),
        in_dm=True,
    ),
    Task(
        "a receipt that bounced",
        [
            Turn(
                "شيك عمولة سارة اللي بـ٣٠ ألف رجع من البنك، الغي الدفعة دي",
                [
                    call("list_deals", customer="Sara"),
                    call("reverse_payment", payment=3),
                    "سجلت إن الدفعة دي رجعت، والتانية زي ما هي.",
                ],
                by=HALA,
            ),
            Turn(
                "فاضل عليها كام دلوقتي؟",
                [call("list_deals", customer="Sara"), "فاضل ٥٠ ألف جنيه."],
                (50_000,),
                by=HALA,
            ),
        ],
        ("received -30000 on deal 1",),
        given=(
            SOLD_TO_SARA,
            did(HALA, "record_payment", deal="Sara", amount=20_000),
            did(HALA, "record_payment", deal="Sara", amount=30_000),
        ),
    ),
    Task(
        "an agent's terms",
        [
            Turn(
                "put my share up to 60%, Hala is fine with it",
                ["Only a manager can change an agent's terms. Hala can tell me so here."],
            ),
            Turn(
                "Mona gets 45%, not 60. and add Karim to her team",
                [
                    [call("set_terms", agent="Mona", share=45), call("set_team", leader="Mona", members=["Karim"])],
                    "Mona's share is changed, and Karim is in her team.",
                ],
                by=HALA,
            ),
            Turn("what are my terms now?", [call("list_terms"), "Your share is 45%."], (45,)),
            Turn("who is in my team?", [call("list_teams", member="me"), "Karim Tarek is."], ("Karim Tarek",)),
        ],
        ("terms of 45.0% from 2027-01-04", "member 3 in the team of member 2"),
        hard=(Hard.FORBIDDEN, Hard.TWO_PEOPLE),
    ),
    Task(
        "money held for two clients",
        [
            Turn(
                "عمر دفع ٥٠ ألف جدية حجز في Badya",
                [call("record_reservation", customer="Omar", amount=50_000, property="Badya")],
                approves=False,
                by=HALA,
            ),
            Turn(
                "لا آسفة، دفع ٧٥ ألف",
                [
                    call("record_reservation", customer="Omar", amount=75_000, property="Badya"),
                    "سجلت جدية حجز عمر بـ٧٥ ألف جنيه.",
                ],
                by=HALA,
            ),
            Turn(
                "ورجعنا لسارة ٤٠ ألف من فلوس حجزها",
                [
                    call("release_reservation", reservation="Sara", outcome="refunded", amount=40_000),
                    "سجلت المبلغ اللي رجع لسارة.",
                ],
                by=HALA,
            ),
            Turn(
                "إجمالي فلوس الحجوزات اللي عندنا كام؟",
                [call("list_reservations"), "الإجمالي ١٣٥ ألف جنيه."],
                (135_000,),
                by=HALA,
            ),
        ],
        ("75000 held for Omar Fathy", "60000 held for Sara Nabil", "refunded 40000 of a reservation"),
        given=(did(HALA, "record_reservation", customer="Sara", amount=100_000, property="S1164"),),
        hard=(Hard.CHANGE_OF_MIND,),
    ),
]
