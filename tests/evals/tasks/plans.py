"""Payment plans, resales, and the cash that a client needs."""

from tests.evals.tasks.task import File, Hard, Task, Turn, did
from tests.fakes.model import call
from tests.firm import HALA

STOCK = File(
    "palm.csv",
    "ref,type,purpose,price,district,city,down payment,years,frequency\n"
    "PG7,apartment,sale,EGP 8000000,New Cairo,Cairo,10%,7,quarterly\n",
)
ON_A_PLAN = did(HALA, "import_listings", file=STOCK)
USUAL_TERMS = did(HALA, "update_settings", commission="2.5%", vat=14)

TASKS = [
    Task(
        "on a plan or for cash",
        [
            Turn(
                "PG7 لو كاش بخصم ٣٠٪ تبقى بكام؟",
                [call("calculate_payments", property="PG7", discount="30% cash"), "تبقى ٥٬٦٠٠٬٠٠٠ جنيه كاش."],
                (5_600_000,),
            ),
            Turn(
                "ولو بالتقسيط، وديعة الصيانة ٨٪ تطلع كام؟",
                [call("calculate_payments", property="PG7", lump_sums=["8% maintenance"]), "الصيانة ٦٤٠ ألف جنيه."],
                (640_000,),
            ),
        ],
        given=(ON_A_PLAN,),
    ),
    Task(
        "from a plan to a resale",
        [
            Turn(
                "what's the quarterly instalment on PG7?",
                [call("calculate_payments", property="PG7"), "EGP 257,143 a quarter, after EGP 800,000 down."],
                (257_143,),
                by=HALA,
            ),
            Turn(
                "the buyer wants out. he paid 8 instalments and wants 1m over, list it as a resale",
                [
                    call("resell_property", property="PG7", instalments_paid=8, premium=1_000_000),
                    "PG7 is now a resale at EGP 9,000,000.",
                ],
                (9_000_000, 5_142_856),
                by=HALA,
            ),
            Turn(
                "so how much cash does a new buyer need, with our commission and VAT?",
                [
                    call("calculate_costs", property="PG7"),
                    "EGP 4,113,644 in all. The seller gets EGP 3,857,144, and our commission is EGP 225,000.",
                ],
                (3_857_144, 4_113_644),
                by=HALA,
            ),
        ],
        ("listing PG7 at 9000000: available",),
        ("PG7: paid_mills 2857144000", "PG7: premium_mills 1000000000", "PG7: remaining_mills 5142856000"),
        given=(ON_A_PLAN, USUAL_TERMS),
    ),
    Task(
        "a developer changes its plans",
        [
            Turn(
                "ضيف نظام سداد لـ PG7: السعر ٩ مليون، مقدم ٥٪ على ١٠ سنين ربع سنوي",
                [
                    call("add_plan", property="PG7", price=9_000_000, down_payment="5%", years=10, every="quarter"),
                    "ضفت النظام الجديد على PG7.",
                ],
                (213_750,),
                by=HALA,
            ),
            Turn(
                "معلش، المقدم في نظام العشر سنين ١٥٪ مش ٥",
                [call("update_plan", property="PG7", plan="10 years", down_payment="15%"), "عدلت المقدم."],
                (191_250,),
                by=HALA,
            ),
            Turn(
                "ونظام السبع سنين المطور لغاه، شيله",
                [call("remove_plan", property="PG7", plan="7 years"), "شلت النظام القديم من PG7."],
                by=HALA,
            ),
        ],
        details=("PG7: plan_price_mills 9000000000", "PG7: down_payment 15%", "PG7: years 10*", "PG7: more_plans None"),
        given=(ON_A_PLAN,),
        hard=(Hard.CHANGE_OF_MIND,),
    ),
    Task(
        "the firm's fees",
        [
            Turn(
                "what fees do we charge tenants?",
                [call("list_fees"), "A contract fee of EGP 500, and a key fee of EGP 350."],
                (500, 350),
                by=HALA,
            ),
            Turn(
                "drop the key fee, and make the contract fee 750",
                [
                    [call("remove_fee", name="Key fee"), call("set_fee", name="Contract fee", charge="750")],
                    "The key fee is removed, and the contract fee is changed.",
                ],
                by=HALA,
            ),
            Turn(
                "what does it cost to move in to S1022, with 2 months deposit and 1 month commission?",
                [
                    call("calculate_costs", property="S1022", deposit="2 months", commission="1 month"),
                    "EGP 57,468 in all, with the first month's rent, VAT and the contract fee.",
                ],
                (57_468,),
                by=HALA,
            ),
        ],
        ("removed fee Key fee for rent: 350", "fee Contract fee for rent: 750"),
        given=(
            USUAL_TERMS,
            did(HALA, "set_fee", name="Contract fee", charge="500", purpose="rent"),
            did(HALA, "set_fee", name="Key fee", charge="350", purpose="rent"),
        ),
    ),
]
