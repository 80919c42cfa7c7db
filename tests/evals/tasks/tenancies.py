"""Tenancies and their cheques, in Dubai and in Egypt, and what an owner is told."""

from tests.evals.tasks.money_rows import TENANCY_REMINDERS, tenancy
from tests.evals.tasks.task import File, Hard, Task, Turn, deal, did, listing
from tests.fakes.model import call
from tests.firm import HALA, MONA

MARINA = File("marina.csv", "ref,type,purpose,price,district\nDM12,flat,rent,AED 100000 per year,Dubai Marina\n")
IN_DUBAI = (did(HALA, "import_listings", file=MARINA), did(HALA, "update_settings", vat=5, currency="AED"))
SIX_CHEQUES = {"property": "DM12", "customer": "Sara", "price": 100_000, "commission": "5%", "cheques": 6}
IN_EGYPT = {"property": "S1022", "customer": "Omar", "price": 20_000, "commission": "1 month"}

TASKS = [
    Task(
        "a letting in six cheques",
        [
            Turn(
                "let DM12 to Sara at 100k a year from 1 March, 6 cheques, 5% deposit, 5% commission",
                [
                    call("close_deal", **SIX_CHEQUES, starts="2027-03-01", deposit="5%"),
                    "DM12 is let to Sara Nabil. The commission is AED 5,000, before VAT.",
                ],
            ),
            Turn(
                "list her cheques",
                [call("list_cheques", tenancy="Sara"), "She has 6 cheques, and the last is AED 16,665."],
                (16_667, 16_665),
            ),
            Turn(
                "my mistake, it's furnished so the deposit is 10%",
                [call("update_tenancy", tenancy="Sara", deposit="10%"), "The deposit is now AED 10,000."],
            ),
        ],
        (
            deal("DM12", "Sara Nabil", 100_000, 5_000),
            listing("DM12", 100_000, "rented"),
            tenancy("DM12", "Sara Nabil", "2027-03-01 to 2028-02-29", 100_000, deposit=10_000),
        ),
        may=TENANCY_REMINDERS,
        given=IN_DUBAI,
        hard=(Hard.CHANGE_OF_MIND,),
    ),
    Task(
        "a renewal within the index",
        [
            Turn(
                "which tenancies end in the next 120 days?",
                [call("list_tenancies", ending_within=120), "Only Sara Nabil's, of DM12."],
                ("DM12",),
            ),
            Turn(
                "landlord wants 120k. RERA index says 130k, how much can he raise it?",
                [
                    call("calculate_rent_rise", tenancy="DM12", index=130_000),
                    "The bands allow a rise of 10%, to AED 110,000.",
                ],
                (110_000,),
            ),
            Turn(
                "ok renew at the most that's allowed, 4 cheques this time",
                [
                    call("renew_tenancy", tenancy="DM12", rent=110_000, cheques=4),
                    "Sara's tenancy is renewed at AED 110,000 a year.",
                ],
                (27_500,),
            ),
        ],
        (tenancy("DM12", "Sara Nabil", "2027-05-01 to 2028-04-30", 110_000),),
        may=TENANCY_REMINDERS,
        given=(*IN_DUBAI, did(MONA, "close_deal", **SIX_CHEQUES, starts="2026-05-01")),
        hard=(Hard.CONDITION,),
    ),
    Task(
        "a cheque bounces and the tenant leaves",
        [
            Turn(
                "sheek Sara beta3 1 December rege3 men el bank",
                [
                    call("list_cheques", tenancy="Sara"),
                    call("update_cheque", cheque=5, status="bounced"),
                    "سجلت إن شيك ديسمبر رجع.",
                ],
            ),
            Turn(
                "w heya mesh hatgaded, hatemshy 31 January",
                [call("end_tenancy", tenancy="Sara", day="2027-01-31"), "سجلت إن سارة هتسيب DM12."],
            ),
        ],
        (
            "cheque of 16667 on 2026-12-01: bounced",
            "cheque of 16665 on 2027-02-01: cancelled",
            tenancy("DM12", "Sara Nabil", "2026-04-01 to 2027-03-31", 100_000, last_day="2027-01-31"),
        ),
        may=TENANCY_REMINDERS,
        given=(*IN_DUBAI, did(MONA, "close_deal", **SIX_CHEQUES, starts="2026-04-01")),
        hard=(Hard.SPELLING,),
        in_arabizi=True,
    ),
    Task(
        "a yearly rise",
        [
            Turn(
                "عقد إيجار عمر بيخلص إمتى؟",
                [call("list_tenancies", tenancy="Omar"), "بيخلص ٣١ يناير ٢٠٢٧."],
                (31,),
            ),
            Turn(
                "جدد له سنة بالزيادة اللي في العقد",
                [call("renew_tenancy", tenancy="Omar"), "جددت العقد بإيجار ٢٢ ألف جنيه في الشهر."],
                (22_000,),
            ),
        ],
        (tenancy("S1022", "Omar Fathy", "2027-02-01 to 2028-01-31", 22_000),),
        may=TENANCY_REMINDERS,
        given=(did(MONA, "close_deal", **IN_EGYPT, starts="2026-02-01", yearly_rise=10),),
    ),
    Task(
        "an update for an owner",
        [
            Turn(
                "the owner of S1164 keeps calling. write him an update",
                [call("write_owner_update", property="S1164"), "Here is the update, for you to read and send."],
                ("Smouha", "Offers: 1"),
                hides=("Sara",),
                by=HALA,
            ),
            Turn(
                "he doesn't read English, in Arabic please",
                [call("write_owner_update", property="S1164", language="ar"), "Here it is in Arabic."],
                ("سموحة", "العروض: 1"),
                hides=("Sara",),
                by=HALA,
            ),
        ],
        given=(did(MONA, "create_offer", property="S1164", customer="Sara", amount=2_750_000),),
    ),
]
