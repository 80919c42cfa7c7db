"""Second thoughts, two requests at once, and questions about the firm's own records."""

from tests.evals.tasks.task import File, Hard, Task, Turn, booked, customer, did, listing, search, viewing
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import booking

OWNED = File(
    "owners.csv",
    """ref,price,district,city,listed,owner name,agent
W11,EGP 2100000,Glim,Alexandria,2026-01-10,Hoda Zaki,Mona Adel
W12,EGP 2200000,Glim,Alexandria,2026-02-10,Hoda Zaki,Karim Tarek
W13,EGP 2300000,Glim,Alexandria,2027-01-02,Fady Lotfy,Mona Adel""",
)
IMPORTED = did(HALA, "import_listings", file=OWNED)
BIDS = (
    did(MONA, "create_offer", property="S1164", customer="Sara", amount=2_700_000),
    did(MONA, "create_offer", property="S1024", customer="Omar", amount=1_200_000),
    did(MONA, "cancel_offer", offer="Omar"),
)

TASKS = [
    Task(
        "never mind",
        [
            Turn("delete S1118", [call("delete_property", property="S1118")], approves=False, by=HALA),
            Turn(
                "hm, the owner says it is no duplicate, so leave it up",
                [call("withdraw_card"), "S1118 stays."],
                ("Withdrawn",),
                by=HALA,
            ),
        ],
        hard=(Hard.CHANGE_OF_MIND,),
    ),
    Task(
        "the other one",
        [
            Turn("قارن S1118 و S1024", [call("get_property", ref=["S1118", "S1024"]), "دي المقارنة."], by=HALA),
            Turn("امسح الأولى", [call("delete_property", property="S1118")], approves=False, by=HALA),
            Turn("لا، التانية", [[call("withdraw_card"), call("delete_property", property="S1024")], "تمام."], by=HALA),
        ],
        (listing("S1024", 1_380_000, "removed"),),
        hard=(Hard.CHANGE_OF_MIND,),
    ),
    Task(
        "save a lead and book him",
        [
            Turn(
                "save this lead and book him for tomorrow at 5",
                [
                    call("create_customer", name="Hany Lotfy", phone="01009988776"),
                    booking("S1091", "Hany Lotfy"),
                    "Hany Lotfy sees S1091 tomorrow at 17:00.",
                ],
                forwards="I'm Hany Lotfy, 01009988776. Can I see S1091?",
            )
        ],
        (customer("Hany Lotfy", "+201009988776"), viewing("S1091", "Hany Lotfy", "05 17:00")),
        hard=(Hard.HALF_THE_FACTS,),
    ),
    Task(
        "listings by owner",
        [
            Turn("what does Hoda Zaki have with us?", [search(owner="Hoda Zaki"), "You hold W11."], ("W11",), ("W12",)),
            Turn("and mine of hers?", [search(owner="Hoda Zaki"), "You hold W12."], ("W12",), ("W11",), by=KARIM),
        ],
        given=(IMPORTED,),
        hard=(Hard.TWO_PEOPLE,),
    ),
    Task(
        "listings by their age",
        [
            Turn("إيه اللي نزل آخر أسبوع؟", [search(max_days_listed=7), "W13 بس."], ("W13",), ("W11",)),
            Turn("وإيه اللي محدش لمسه من ٦ شهور؟", [search(untouched_days=180), "W12 بس."], ("W12",), ("W11", "W13")),
        ],
        given=(IMPORTED, booked("W11", "Sara", "06", "13:00")),
        hard=(Hard.CONDITION,),
    ),
    Task(
        "an import by its file",
        [Turn("undo owners.csv", [call("undo_import", id="owners.csv"), "It is undone."], by=HALA)],
        tuple(f"removed listing W1{number} *" for number in (1, 2, 3)),
        given=(IMPORTED,),
    ),
    Task(
        "clients by budget and area",
        [
            Turn(
                "which of my clients want Smouha and can pay 4 million or more?",
                [call("list_customers", area="Smouha", min_budget=4_000_000), "Sara Nabil does."],
                ("Sara",),
                ("Omar",),
            )
        ],
    ),
    Task(
        "viewings by outcome",
        [
            Turn("Omar never came yesterday", [call("record_outcome", viewing="Omar", outcome="no_show"), "Noted."]),
            Turn("list all the no-shows", [call("list_viewings", outcome="no_show"), "Omar."], ("Omar",), ("Sara",)),
        ],
        (viewing("S1024", "Omar Fathy", "03 13:00", "done, no_show*"),),
        given=(booked("S1024", "Omar", "03", "13:00"), booked("S1164", "Sara", "03", "16:00")),
    ),
    Task(
        "open offers",
        [Turn("إيه العروض المفتوحة؟", [call("get_offer", status="open"), "عرض سارة."], ("S1164",), ("S1024",))],
        given=BIDS,
    ),
]
