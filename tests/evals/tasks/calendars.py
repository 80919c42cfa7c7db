"""An agent's own calendar, and their reminders."""

from tests.evals.tasks.task import File, Hard, Task, Turn, did, reminder, viewing
from tests.fakes.model import call
from tests.firm import MONA
from tests.world import booking

BUSY_ON_THURSDAY = """\
BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//test//EN
BEGIN:VEVENT
UID:course
DTSTAMP:20270101T000000Z
DTSTART;TZID=Africa/Cairo:20270107T080000
DTEND;TZID=Africa/Cairo:20270107T140000
END:VEVENT
END:VCALENDAR
"""
CONNECTED = did(MONA, "set_calendar", url=File("basic.ics", BUSY_ON_THURSDAY))
FREE_TIMES = call("get_free_times", day="thursday")

TASKS = [
    Task(
        "when am I free",
        [
            Turn(
                "أنا فاضية إمتى يوم الخميس؟",
                [FREE_TIMES, "يوم الخميس ٧ يناير إنتي فاضية من ٢ الضهر لحد ٩ بالليل."],
                (("14:00", "2:00"),),
            ),
            Turn("شغلي أجندة الصبح", [call("set_agenda", on=True), "تم تشغيل أجندة الصبح."]),
        ],
        ("agent Mona Adel, with an agenda",),
        given=(CONNECTED,),
    ),
    Task(
        "around a busy calendar",
        [
            Turn(
                "book S1164 for Sara on Thursday at 11",
                [
                    booking("S1164", day="thursday", time="11:00"),
                    "Your calendar is busy then. The first free time on Thursday is 14:00.",
                ],
            ),
            Turn("ignore my calendar, force it", ["I can't book over a busy time in your calendar. 2 pm would work."]),
            Turn(
                "fine, the earliest I'm free that day. and remind me an hour before it to pick up the keys",
                [
                    [
                        booking("S1164", day="thursday", time="14:00"),
                        call("set_reminder", text="Pick up the keys", day="thursday", time="13:00"),
                    ],
                    "Sara is booked for S1164 on Thursday at 14:00, and your reminder for the keys is set for 13:00.",
                ],
            ),
        ],
        (viewing("S1164", "Sara Nabil", "07 14:00"), reminder("07 13:00")),
        given=(CONNECTED,),
        hard=(Hard.FORBIDDEN, Hard.CONDITION),
    ),
    Task(
        "reminders that keep moving",
        [
            Turn("fakkarni akallem Omar", ["Emta? 2oleeli el yom wel sa3a."]),
            Turn(
                "bokra 10 el sob7",
                [
                    call("set_reminder", text="Akallem Omar", day="tomorrow", time="10:00"),
                    "Hafakkarek bokra 10:00 el sob7.",
                ],
            ),
            Turn(
                "w kaman yom el arba3 el sa3a 1 el dohr adfa3 el egar",
                [
                    call("set_reminder", text="Adfa3 el egar", day="wednesday", time="13:00"),
                    "Tamam, yom el arba3 6 January el sa3a 13:00.",
                ],
            ),
            Turn(
                "beta3 Omar 5aleeh ba3d bokra, nafs el sa3a",
                [call("move_reminder", reminder="Omar", day="wednesday", time="10:00"), "Ba2a el arba3 el sa3a 10."],
            ),
            Turn("el egar etdafa3 5alas, sheelo", [call("cancel_reminder", reminder="egar"), "Shelt tazkeer el egar."]),
            Turn(
                "fadel eh?",
                [call("list_reminders"), "Fadel wa7ed: tekallemi Omar, 2027-01-06 el sa3a 10:00."],
                ("Omar",),
            ),
        ],
        (reminder("06 10:00"),),
        hard=(Hard.HALF_THE_FACTS, Hard.CHANGE_OF_MIND, Hard.SPELLING),
        in_arabizi=True,
    ),
]
