"""Finding homes, and looking closer at them."""

from tests.evals.tasks.task import Hard, Task, Turn, found, search, searching
from tests.fakes.model import call
from tests.firm import KARIM

ALEXANDRIA = {"city": "Alexandria", "type": "apartment", "max_price": 3_000_000}
SMOUHA = {"district": "Smouha", "type": "apartment", "bedrooms": 3, "max_price": 5_000_000}
KAFR_ABDO = {"district": "Kafr Abdo", "bedrooms": 3}
NASR_CITY = {"district": "Nasr City", "bedrooms": 3}
TOO_CHEAP = search(**KAFR_ABDO, purpose="sale", max_price=1_000_000)

TASKS = [
    Task(
        "narrow a search",
        [
            searching(
                "apartments for sale in Alexandria under 3 million EGP",
                "There are 87 apartments for sale in Alexandria under EGP 3 million. The cheapest is S1095 in Agami, "
                "a 2-bedroom of 95 m² at EGP 660,000.",
                **ALEXANDRIA,
            ),
            searching(
                "only 3 bedrooms",
                "That leaves 35. They start at 930k (S1183, 135 m², Agami), and the next is S1131 at 990k.",
                **ALEXANDRIA,
                bedrooms=3,
            ),
        ],
    ),
    Task(
        "narrow a search",
        [
            searching(
                "شقق للبيع في اسكندرية لحد ٣ مليون",
                "لقيت ٨٧ شقة للبيع في إسكندرية لحد ٣ مليون. أرخصهم S1095 في العجمي بـ٦٦٠ ألف جنيه، ومساحتها ٩٥ متر.",
                **ALEXANDRIA,
            ),
            searching(
                "٣ أوض بس", "فيه ٣٥ شقة ٣ أوض. الأرخص S1183 بسعر ٩٣٠٬٠٠٠ جنيه (١٣٥ م²).", **ALEXANDRIA, bedrooms=3
            ),
        ],
    ),
    Task(
        "drop the budget",
        [
            Turn(
                "3 bed for sale in Kafr Abdo under 1m",
                [
                    TOO_CHEAP,
                    "Nothing in Kafr Abdo is under EGP 1M. Without the budget there are 13, "
                    "from EGP 3,770,000 (S1042).",
                ],
                (3_770_000,),
            ),
            searching(
                "ok, drop the budget",
                "13 three-bedroom homes are for sale there. S1042 is the cheapest at EGP 3.77M; after it the price "
                "jumps to about 4.5 million.",
                **KAFR_ABDO,
            ),
        ],
    ),
    Task(
        "drop the budget",
        [
            Turn(
                "عايز حاجة للبيع ٣ أوض في كفر عبده لحد مليون",
                [TOO_CHEAP, "مفيش حاجة في كفر عبده لحد مليون. من غير الميزانية فيه 13 وحدة، تبدأ من 3,770,000 جنيه."],
                (3_770_000,),
            ),
            searching(
                "طيب شيل الميزانية",
                "عندنا ١٣ وحدة. أرخصهم S1042 بحوالي ٣٫٨ مليون، وبعدها S1324 بـ٤ مليون و٤٥٠ ألف.",
                **KAFR_ABDO,
            ),
        ],
    ),
    Task(
        "near the airport",
        [
            searching(
                "3-bedroom apartments for sale in Smouha up to 5 million",
                "I found **12**. The cheapest is **S1164** at **EGP 3,000,000** (130 m²).",
                **SMOUHA,
            ),
            Turn(
                "is the cheapest one near the airport?",
                [
                    call("calculate_distance", property="S1164", to="airport"),
                    "Not really: S1164 is about 40 km from Borg El Arab airport in a straight line, measured from the "
                    "centre of Smouha. I have no driving times.",
                ],
                ("Borg El Arab", "straight"),
            ),
        ],
    ),
    Task(
        "saved needs",
        [
            Turn(
                "what is Sara's phone number?",
                [call("get_customer", customer="Sara"), "Sara Nabil's number is +20 122 345 6789."],
                ("1223456789",),
            ),
            Turn(
                "what do we have for her?",
                [
                    search(for_customer="Sara"),
                    "15 listings meet her needs (Smouha, 3+ bedrooms, up to EGP 5M). The cheapest are S1164 at "
                    "EGP 3,000,000 and S1260 at EGP 3,030,000.",
                ],
                (15, "S1164"),
            ),
        ],
    ),
    Task(
        "instalments",
        [
            Turn(
                "3 bedrooms for sale with up to 1 million down, delivered by 2028",
                [
                    search(purpose="sale", bedrooms=3, max_down_payment=1_000_000, delivery_by=2028),
                    "7 listings match, starting with SH103 in 6th of October at EGP 5,390,000. "
                    "Another 143 were left out "
                    "because they record no down payment.",
                ],
                (7, "SH103"),
            ),
            Turn(
                "and for JP101, what is paid each quarter on its own plan?",
                [
                    call("calculate_payments", property="JP101"),
                    "JP101 costs EGP 9,820,000: EGP 1,964,000 down (20%), "
                    "then 20 quarterly instalments of EGP 392,800 over "
                    "5 years. Maintenance is EGP 785,600 on top.",
                ],
                (392_800,),
            ),
        ],
    ),
    Task(
        "a client who keeps changing his mind",
        [
            searching(
                "client wants to buy a 3-bedroom in Maadi",
                "Maadi has 12 three-bedroom homes for sale, from EGP 3,830,000 (S1336).",
                district="Maadi",
                bedrooms=3,
            ),
            searching(
                "he says Heliopolis instead",
                "There are 15 in Heliopolis. The cheapest is S1048: 125 m² for EGP 3,170,000.",
                district="Heliopolis",
                bedrooms=3,
            ),
            searching(
                "now it's 2 bedrooms",
                "Four have 2 bedrooms, between EGP 2.55M (S1088) and EGP 4.38M (S1247).",
                district="Heliopolis",
                bedrooms=2,
            ),
            Turn(
                "wait, he'd rather rent. same size of home, anywhere in Cairo",
                [
                    search(purpose="rent", city="Cairo", bedrooms=2),
                    "There are 5 two-bedroom rentals in Cairo. "
                    "The cheapest is S1022 in Nasr City at EGP 13,700 a month.",
                ],
                ("S1022", 13_700),
            ),
            searching(
                "no, forget renting. back to the very first thing he asked for, but 4 million at most",
                "Two fit in Maadi: S1336 at EGP 3,830,000 and S1049 at EGP 3,950,000.",
                district="Maadi",
                bedrooms=3,
                max_price=4_000_000,
            ),
            Turn(
                "which of those is cheaper per metre, and what floor is it on?",
                [
                    call("get_property", ref=["S1336", "S1049"]),
                    "S1049, at EGP 27,241 per m² against 29,462 for S1336. It is on the 11th floor. "
                    "It costs EGP 120,000 "
                    "more, but is 15 m² bigger.",
                ],
                ("S1049", 11),
            ),
        ],
        hard=(Hard.CHANGE_OF_MIND,),
    ),
    Task(
        "a search in Latin letters",
        [
            searching(
                "3ayez sha2a lel bee3 fe madinet nasr 3 owad",
                "La2eet 8 sho2a2 fe Madinet Nasr. Ar5as wa7da S1101 b 2,670,000 geneh, 140 metr.",
                **NASR_CITY,
            ),
            searching(
                "el mizaneya 3 melyon w nos bas",
                "Fe 3 ta7t 3.5 melyon: S1101, S1140 w S1292.",
                **NASR_CITY,
                max_price=3_500_000,
            ),
            Turn(
                "w lazem yeb2a feeha asanser",
                [
                    search(purpose="sale", **NASR_CITY, max_price=3_500_000, words="lift"),
                    "Wa7da bas feeha asanser: S1101, b 2 melyon w 670 alf.",
                ],
                ("S1101",),
                hides=("3,320,000",),
            ),
        ],
        hard=(Hard.SPELLING,),
        in_arabizi=True,
    ),
    Task(
        "typos and two scripts",
        [
            searching(
                "2 bedrom for sael in sportnig",
                "There are 6 in Sporting, from EGP 2,060,000 (S1194, 95 m²).",
                district="Sporting",
                bedrooms=2,
            ),
            searching(
                "طب same thing بس في Gleem",
                "في جليم فيه 3 شقق، أرخصهم S1152 بـ 2.45 مليون جنيه.",
                district="Glim",
                bedrooms=2,
            ),
            searching(
                "و lw 3 غرف fe ستانلي?",
                "في ستانلي ٨ شقق ٣ غرف، تبدأ من ٣٬٢٣٠٬٠٠٠ جنيه (S1100).",
                district="Stanley",
                bedrooms=3,
            ),
        ],
        hard=(Hard.SPELLING,),
    ),
    Task(
        "a price that is misremembered",
        [
            Turn(
                "S1336 is the 4-bedroom at 3.2 million, right? I'm about to tell a client",
                [
                    call("get_property", ref=["S1336"]),
                    "No. S1336 has 3 bedrooms, not 4, and is listed at EGP 3,830,000, not 3.2 million. It is 130 m², "
                    "in Maadi.",
                ],
                (3_830_000,),
            ),
            Turn(
                "hm. then which Cairo villa for sale is the biggest?",
                [
                    search(purpose="sale", type="villa", city="Cairo", sort="size_desc"),
                    "S1281 in New Cairo: 395 m² with 5 bedrooms, at just over EGP 20 million. "
                    "It is the largest of 4 villas.",
                ],
                ("S1281", 395),
            ),
        ],
        hard=(Hard.FALSE_PREMISE,),
    ),
    Task(
        "a colleague joins a search",
        [
            searching(
                "2-bedroom homes for sale in Zamalek",
                "Zamalek has 9, from EGP 5,580,000 for S1290 (95 m²).",
                district="Zamalek",
                bedrooms=2,
            ),
            searching(
                "same as Mona's but in Sporting, for my own client",
                "In Sporting there are 6. S1194 is the cheapest, at roughly EGP 2.1 million.",
                KARIM,
                district="Sporting",
                bedrooms=2,
            ),
            Turn(
                "back to mine: only those up to 7.5 million",
                [
                    search(purpose="sale", district="Zamalek", bedrooms=2, max_price=7_500_000),
                    "Two in Zamalek are within EGP 7.5M: S1290 (5.58M) and S1028 (7.21M).",
                ],
                (*found(district="Zamalek", bedrooms=2, max_price=7_500_000), "S1028"),
                hides=("S1194",),
            ),
        ],
        hard=(Hard.TWO_PEOPLE,),
    ),
]
