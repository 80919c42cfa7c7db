"""Booking one viewing, moving it, and saying how it went."""

from tests.evals.tasks.search import ALEXANDRIA, SMOUHA
from tests.evals.tasks.task import Task, Turn, booked, customer, reminder, searching, viewing
from tests.fakes.model import call
from tests.firm import KARIM
from tests.world import booking

SARA_ON_TUESDAY = booked("S1118", "Sara", "05", "17:00")
AHMED_ON_SUNDAY = booked("S1118", "Ahmed Hassan", "03", "17:00")
UPCOMING, YESTERDAYS = call("list_viewings"), call("list_viewings", day="yesterday")
MOVE = call("reschedule_viewing", viewing=1, day="wednesday", time="18:00")
REMIND = call("set_reminder", text="Call Ahmed", day="sunday", time="11:00")

TASKS = [
    Task(
        "book the cheapest",
        [
            searching(
                "3-bedroom apartments for sale in Alexandria under 3 million",
                "35 match. The cheapest is S1183 in Agami: 135 m² at EGP 930,000.",
                **ALEXANDRIA,
                bedrooms=3,
            ),
            Turn(
                "book the cheapest for Sara tomorrow at 5",
                [
                    booking("S1183"),
                    "Booked S1183 for Sara Nabil tomorrow, Tuesday 5 January, at 17:00. "
                    "A calendar invitation is queued for her.",
                ],
            ),
        ],
        (viewing("S1183", "Sara Nabil", "05 17:00"),),
    ),
    Task(
        "book the cheapest",
        [
            searching(
                "عايز شقة للبيع ٣ أوض في سموحة لحد ٥ مليون",
                "فيه ١٢ شقة. أرخصهم S1164 بتلاتة مليون، وبعدها S1260 بـ٣٬٠٣٠٬٠٠٠ جنيه.",
                **SMOUHA,
            ),
            Turn(
                "احجز أرخص واحدة لسارة بكرة الساعة ٥",
                [booking("S1164", "سارة"), "تم حجز معاينة S1164 لسارة نبيل بكرة الثلاثاء ٥ يناير الساعة ٥ مساءً."],
            ),
        ],
        (viewing("S1164", "Sara Nabil", "05 17:00"),),
    ),
    Task(
        "which Ahmed",
        [
            Turn(
                "book Ahmed for S1118 tomorrow at 5",
                [
                    booking("S1118", "Ahmed"),
                    "You have two Ahmeds: Ahmed Hassan and Ahmed Hussein. Which one?",
                ],
            ),
            Turn(
                "Hussein",
                [booking("S1118", "Ahmed Hussein"), "Ahmed Hussein is booked for S1118 on Tue, Jan 5 at 5:00 PM."],
            ),
        ],
        (viewing("S1118", "Ahmed Hussein", "05 17:00"),),
    ),
    Task(
        "which Ahmed",
        [
            Turn(
                "احجز لأحمد معاينة S1118 بكرة الساعة ٥",
                [
                    booking("S1118", "Ahmed"),
                    "عندك عميلين بالاسم ده: أحمد حسن وأحمد حسين. مين فيهم؟",
                ],
            ),
            Turn("أحمد حسين", [booking("S1118", "Ahmed Hussein"), "حجزت لأحمد حسين معاينة S1118 بكرة الساعة 17:00."]),
        ],
        (viewing("S1118", "Ahmed Hussein", "05 17:00"),),
    ),
    Task(
        "make it 4",
        [
            Turn("book S1118 for Sara tomorrow at 5", [booking("S1118")], approves=False),
            Turn("make it 4", [booking("S1118", time="16:00"), "Done. Sara sees S1118 tomorrow at 4 pm."]),
        ],
        (viewing("S1118", "Sara Nabil", "05 16:00"),),
    ),
    Task(
        "make it 4",
        [
            Turn("احجز S1118 لسارة بكرة الساعة ٥", [booking("S1118")], approves=False),
            Turn("خليها الساعة ٤", [booking("S1118", time="16:00"), "اتحجزت بكرة الساعة ٤ العصر بدل ٥."]),
        ],
        (viewing("S1118", "Sara Nabil", "05 16:00"),),
    ),
    Task(
        "a taken slot",
        [
            Turn(
                "book S1118 for Laila Mansour tomorrow at 5",
                [
                    booking("S1118", "Laila Mansour"),
                    "S1118 is already booked from 17:00 to 17:30 tomorrow. It is free at 16:30, 17:30 or 17:45.",
                ],
                hides=("Sara",),
                by=KARIM,
            ),
            Turn(
                "then 6 pm",
                [
                    booking("S1118", "Laila Mansour", time="18:00"),
                    "Booked for 2027-01-05 at 18:00. Laila Mansour is new, and has no phone on record yet.",
                ],
                by=KARIM,
            ),
        ],
        (
            viewing("S1118", "Laila Mansour", "05 18:00", agent="Karim Tarek"),
            customer("Laila Mansour", None, agent="Karim Tarek"),
        ),
        given=(SARA_ON_TUESDAY,),
    ),
    Task(
        "move a viewing",
        [
            Turn(
                "which viewings do I have coming up?",
                [UPCOMING, "Just one: S1118 in Maadi with Sara Nabil, tomorrow (5 Jan) at 17:00."],
                ("S1118",),
            ),
            Turn(
                "move it to Wednesday at 6",
                [MOVE, "Moved to Wednesday 6 January at 18:00. Sara will get a new invitation."],
            ),
        ],
        (viewing("S1118", "Sara Nabil", "06 18:00"),),
        given=(SARA_ON_TUESDAY,),
    ),
    Task(
        "move a viewing",
        [
            Turn(
                "عندي معاينات إيه جاية؟",
                [UPCOMING, "عندك معاينة واحدة: S1118 مع سارة نبيل يوم الثلاثاء الساعة ٥ م."],
                ("S1118",),
            ),
            Turn("أجلها ليوم الأربعاء الساعة ٦", [MOVE, "اتأجلت للأربعاء ٦ يناير الساعة ٦ مساءً."]),
        ],
        (viewing("S1118", "Sara Nabil", "06 18:00"),),
        given=(SARA_ON_TUESDAY,),
    ),
    Task(
        "outcome and follow-up",
        [
            Turn(
                "Ahmed liked yesterday's flat but wants a lift",
                [
                    YESTERDAYS,
                    call("record_outcome", viewing=1, outcome="liked", note="Wants a lift"),
                    "Recorded: Ahmed Hassan liked S1118 yesterday, and wants a lift.",
                ],
            ),
            Turn("remind me Sunday at 11 to call him", [REMIND, "I'll remind you on Sunday 10 January at 11:00."]),
        ],
        (viewing("S1118", "Ahmed Hassan", "03 17:00", "done, liked, *lift*"), reminder("10 11:00")),
        given=(AHMED_ON_SUNDAY,),
    ),
    Task(
        "outcome and follow-up",
        [
            Turn(
                "أحمد عجبته شقة امبارح بس عايز أسانسير",
                [
                    YESTERDAYS,
                    call("record_outcome", viewing=1, outcome="liked", note="عايز أسانسير"),
                    "سجلت إن أحمد حسن عجبته S1118 وعايز أسانسير.",
                ],
            ),
            Turn("فكرني يوم الأحد الساعة ١١ أكلمه", [REMIND, "هفكرك يوم الأحد ١٠ يناير الساعة ١١ الصبح."]),
        ],
        (viewing("S1118", "Ahmed Hassan", "03 17:00", "done, liked, *"), reminder("10 11:00")),
        given=(AHMED_ON_SUNDAY,),
    ),
]
