"""Sheets that are dropped in, linked and taken back."""

from tests.evals.tasks.task import LAST_UPLOAD, LINK, File, Hard, Task, Turn, did, listing, search
from tests.fakes.model import call
from tests.firm import HALA

HEADERS = "ref,type,purpose,price,bedrooms,size,district,city,description\n"
NEW_STOCK = File(
    "january.csv",
    HEADERS
    + (
        "N501,apartment,sale,EGP 2150000,2,105,Roushdy,Alexandria,Fully finished\n"
        "N502,apartment,sale,EGP 3475000,3,150,Roushdy,Alexandria,With a lift\n"
        "N503,duplex,sale,EGP 6900000,4,240,Roushdy,Alexandria,With a roof\n"
    ),
)
NO_PLACE = File(
    "tower.csv",
    "ref,type,purpose,price,bedrooms,size\n"
    "T71,apartment,sale,EGP 2640000,2,110\nT72,apartment,sale,EGP 3360000,3,140\n",
)
WRONG_PRICES = File("prices.csv", HEADERS + "N601,apartment,sale,EGP 1850000,2,90,Roushdy,Alexandria,Sea view\n")
LOADED = (listing("N501", 2_150_000), listing("N502", 3_475_000), listing("N503", 6_900_000))

TASKS = [
    Task(
        "a sheet is dropped in",
        [
            Turn("this month's stock", [], by=HALA, file=NEW_STOCK),
            Turn(
                "what do we have for sale in Roushdy now?",
                [
                    search(district="Roushdy", purpose="sale"),
                    "3 listings, from N501 at EGP 2,150,000 to the duplex N503 at EGP 6.9M.",
                ],
                ("N501", "N503"),
                by=HALA,
            ),
        ],
        LOADED,
        in_dm=True,
    ),
    Task(
        "a linked sheet",
        [
            Turn(
                f"اربط الشيت ده باسم Roushdy وحدثه كل ساعة {LINK}",
                [call("link_sheet", url=LINK, source="Roushdy"), "تم ربط الشيت، ونزل منه ٣ وحدات جديدة."],
                by=HALA,
                linked=NEW_STOCK,
            ),
            Turn(
                "إيه الشيتات المربوطة عندنا؟",
                [call("list_imports"), "فيه شيت واحد مربوط اسمه Roushdy، وجاب ٣ وحدات."],
                ("Roushdy",),
                by=HALA,
            ),
            Turn(
                "وقف قرايته، بس سيب الوحدات",
                [call("unlink_sheet", source="Roushdy"), "تم إلغاء الربط. الوحدات التلاتة لسه موجودة."],
                by=HALA,
            ),
        ],
        LOADED,
        in_dm=True,
    ),
    Task(
        "a sheet that names no place",
        [
            Turn("from the developer", [], approves=False, by=HALA, file=NO_PLACE),
            Turn(
                "wait, it doesn't say where. they are all in Glim, Alexandria",
                [call("import_listings", file=LAST_UPLOAD, set=["district=Glim", "city=Alexandria"])],
                approves=False,
                by=HALA,
            ),
            Turn(
                "sorry!! Stanley, not Glim",
                [
                    call("import_listings", file=LAST_UPLOAD, set=["district=Stanley", "city=Alexandria"]),
                    "Imported 2 new listings from tower.csv, both in Stanley, Alexandria.",
                ],
                by=HALA,
            ),
        ],
        (listing("T71", 2_640_000), listing("T72", 3_360_000)),
        ("T71: district Stanley", "T72: city Alexandria"),
        hard=(Hard.HALF_THE_FACTS, Hard.CHANGE_OF_MIND),
        in_dm=True,
    ),
    Task(
        "undo an import that is not the last",
        [
            Turn(
                "undo the prices.csv import, it was a draft. nothing else",
                [
                    call("list_imports"),
                    call("undo_import", id=7),
                    "I undid the import of prices.csv, which removed 1 listing. The later one, january.csv, "
                    "is untouched.",
                ],
                by=HALA,
            ),
            Turn(
                "is N502 still there, and at what price?",
                [call("get_property", ref=["N502"]), "Yes, N502 is available at EGP 3,475,000."],
                (3_475_000,),
                by=HALA,
            ),
        ],
        ("removed " + listing("N601", 1_850_000),),
        hard=(Hard.CONDITION,),
        in_dm=True,
        given=(did(HALA, "import_listings", file=WRONG_PRICES), did(HALA, "import_listings", file=NEW_STOCK)),
    ),
    Task(
        "an agent wants an import undone",
        [
            Turn(
                "شيت january.csv اللي اترفع امبارح فيه غلط، الغي الاستيراد كله",
                ["إلغاء الاستيراد للمديرين بس. لو الغلط في وحدة معينة قوليلي وأعدلها."],
            ),
            Turn(
                "لا متلغيش حاجة يا سمسار. الغلط في N501 بس، سعرها ٢ مليون و٢٥٠",
                [call("update_property", property="N501", price="2250000"), "تم تعديل سعر N501 إلى ٢٬٢٥٠٬٠٠٠ جنيه."],
                by=HALA,
            ),
            Turn(
                "بقت بكام دلوقتي؟",
                [call("get_property", ref=["N501"]), "N501 بقت باتنين مليون وربع، بدل ٢٫١٥ مليون."],
                (2_250_000,),
            ),
        ],
        (listing("N501", 2_250_000),),
        given=(did(HALA, "import_listings", file=NEW_STOCK),),
        hard=(Hard.FORBIDDEN, Hard.TWO_PEOPLE),
    ),
]
