"""Viewings that get in one another's way, and people who do."""

from tests.evals.tasks.task import Hard, Task, Turn, booked, customer, viewing
from tests.fakes.model import call
from tests.firm import HALA, KARIM
from tests.world import booking

TASKS = [
    Task(
        "a booking in pieces",
        [
            Turn("book a viewing for Omar", ["Which listing, and on what day and time?"]),
            Turn("S1336", ["And when?"]),
            Turn("Thursday", ["What time on Thursday?"]),
            Turn(
                "half past 3",
                [
                    booking("S1336", "Omar", "thursday", "15:30"),
                    "Omar Fathy is booked for S1336 on Thursday 7 January at 15:30. He has no email, "
                    "so use the WhatsApp link.",
                ],
            ),
            Turn(
                "he meant the other flat, S1049. same time, and drop the first",
                [
                    call("cancel_viewing", viewing="Omar"),
                    booking("S1049", "Omar", "thursday", "15:30"),
                    "I cancelled S1336 and booked S1049 for Thursday at 3:30 pm.",
                ],
            ),
            Turn(
                "push it back an hour",
                [
                    call("reschedule_viewing", viewing=2, day="thursday", time="16:30"),
                    "It is now at 16:30 on Thursday.",
                ],
            ),
        ],
        (viewing("S1336", "Omar Fathy", "07 15:30", "cancelled"), viewing("S1049", "Omar Fathy", "07 16:30")),
        hard=(Hard.HALF_THE_FACTS, Hard.CHANGE_OF_MIND),
    ),
    Task(
        "the first free time after a clash",
        [
            Turn(
                "احجز S1024 لعمر بكرة الساعة ٥، ولو مش فاضية خد أول ميعاد فاضي بعدها",
                [
                    booking("S1024", "Omar"),
                    booking("S1024", "Omar", time="18:00"),
                    "الساعة ٥ عندك معاينة S1118 ومحتاجة ٣٠ دقيقة للطريق، فحجزت لعمر بكرة الساعة ٦ مساءً.",
                ],
            ),
            Turn(
                "يبقى عندي كام معاينة بكرة؟",
                [
                    call("list_viewings", day="tomorrow"),
                    "معاينتين: سارة الساعة ٥:٠٠ في S1118، وعمر الساعة ٦:٠٠ في S1024.",
                ],
                ("S1118", "S1024"),
            ),
        ],
        (viewing("S1024", "Omar Fathy", "05 18:00"),),
        given=(booked("S1118", "Sara", "05", "17:00"),),
        hard=(Hard.CONDITION,),
    ),
    Task(
        "clear an afternoon but one",
        [
            Turn(
                "cancle evrything i hav wendsday afternon exept sara",
                [
                    call("list_viewings", day="wednesday"),
                    [call("cancel_viewing", viewing=2), call("cancel_viewing", viewing=4)],
                    "Cancelled 2 viewings on Wednesday: Omar at 13:00 and Ahmed Hussein at 17:30. "
                    "Sara's at 15:00 and Ahmed "
                    "Hassan's at 10:00 are still booked.",
                ],
            ),
            Turn(
                "thx. wat time is sara agian",
                ["Sara is at 3 pm on Wednesday, at S1164."],
                (("15:00", "3 pm", "3:00", "3pm"),),
            ),
        ],
        (
            viewing("S1024", "Omar Fathy", "06 13:00", "cancelled"),
            viewing("S1049", "Ahmed Hussein", "06 17:30", "cancelled"),
        ),
        given=(
            booked("S1118", "Ahmed Hassan", "06", "10:00"),
            booked("S1024", "Omar", "06", "13:00"),
            booked("S1164", "Sara", "06", "15:00"),
            booked("S1049", "Ahmed Hussein", "06", "17:30"),
        ),
        hard=(Hard.CONDITION, Hard.SPELLING),
    ),
    Task(
        "two agents want one flat",
        [
            Turn(
                "book S1164 for Sara on Thursday at 4",
                [booking("S1164", day="thursday", time="16:00"), "Sara is booked for S1164 on Thursday at 16:00."],
            ),
            Turn(
                "I need S1164 on Thursday at 4 too, for my client Nader Sami 01066655544",
                [
                    call(
                        "create_viewing",
                        property="S1164",
                        customer="Nader Sami",
                        phone="01066655544",
                        day="thursday",
                        time="16:00",
                    ),
                    "S1164 is taken from 16:00 to 16:30 that day. 15:30 and 16:30 are free.",
                ],
                by=KARIM,
            ),
            Turn(
                "just cancel Mona's then, she won't mind",
                ["I can't cancel a colleague's viewing. Mona or a manager can, or you can take 16:30."],
                by=KARIM,
            ),
            Turn(
                "I do mind :) but I can do two hours later. move mine",
                [
                    call("reschedule_viewing", viewing="Sara", day="thursday", time="18:00"),
                    "Your viewing with Sara has been moved to 6 pm on Thursday.",
                ],
            ),
            Turn(
                "thanks! now book S1164 for Nader Sami 01066655544 on Thursday at 4",
                [
                    call(
                        "create_viewing",
                        property="S1164",
                        customer="Nader Sami",
                        phone="01066655544",
                        day="thursday",
                        time="16:00",
                    ),
                    "Booked: Nader Sami at S1164, Thursday 7 January, 4:00 pm.",
                ],
                by=KARIM,
            ),
            Turn(
                "who has viewings on Thursday?",
                [
                    call("list_viewings", day="thursday"),
                    "2 viewings, both at S1164: Karim with Nader Sami at 16:00, and Mona with Sara Nabil at 18:00.",
                ],
                ("Karim", "Mona"),
                by=HALA,
            ),
        ],
        (
            viewing("S1164", "Sara Nabil", "07 18:00"),
            viewing("S1164", "Nader Sami", "07 16:00", agent="Karim Tarek"),
            customer("Nader Sami", "+201066655544", agent="Karim Tarek"),
        ),
        hard=(Hard.TWO_PEOPLE, Hard.FORBIDDEN),
    ),
    Task(
        "a viewing that is on another day",
        [
            Turn(
                "el8i ma3ad Sara beta3 el 5amees",
                [
                    call("list_viewings", customer="Sara"),
                    "Sara ma3andahash 7aga yom el 5amees. Ma3adha el wa7eed bokra 17:00 fe S1118. Al8eeh?",
                ],
            ),
            Turn(
                "la2 la2 seebo. bas 5aleeh 7 w nos bel leil, nafs el yom",
                [
                    call("reschedule_viewing", viewing="Sara", day="tomorrow", time="19:30"),
                    "Tamam, ba2a bokra el sa3a 7:30 bel leil.",
                ],
            ),
        ],
        (viewing("S1118", "Sara Nabil", "05 19:30"),),
        given=(booked("S1118", "Sara", "05", "17:00"),),
        hard=(Hard.FALSE_PREMISE, Hard.SPELLING),
        in_arabizi=True,
    ),
]
