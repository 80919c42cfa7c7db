"""Campaigns and their cost, why clients are lost, registrations with developers, and erasing a client."""

from tests.evals.tasks.task import Task, Turn, customer, did
from tests.fakes.model import call
from tests.firm import HALA, MONA

TASKS = [
    Task(
        "what a campaign's leads cost",
        [
            Turn(
                "we spent 3,000 on the Coast campaign yesterday",
                [call("record_spend", campaign="Coast", amount=3000, day="yesterday"), "Recorded."],
                by=HALA,
            ),
            Turn(
                "correct the spend on the Coast campaign to 4,200",
                [call("update_spend", spend="Coast", amount=4200), "Corrected."],
                by=HALA,
            ),
            Turn(
                "what is our cost per lead, by campaign?",
                [call("get_report", about="campaigns"), "Here is each campaign."],
                ("Coast", 2100),
                by=HALA,
            ),
            Turn("list the ad spend", [call("list_spend"), "Here it is."], (4200,), by=HALA),
            Turn("remove the spend on the Coast campaign", [call("remove_spend", spend="Coast"), "Removed."], by=HALA),
        ],
        given=tuple(did(MONA, "update_customer", customer=name, campaign="Coast") for name in ("Sara", "Omar")),
        in_dm=True,
    ),
    Task(
        "a registration with a developer",
        [
            Turn(
                "سجل سارة مع بالم هيلز لمدة ٣٠ يوم",
                [call("register_customer", customer="Sara", developer="Palm Hills", days=30), "تم التسجيل."],
            ),
            Turn("جدد تسجيل سارة", [call("renew_registration", customer="Sara"), "تم التجديد."]),
            Turn("وريني تسجيلات العملاء", [call("list_registrations"), "دي التسجيلات."], ("Palm Hills",)),
            Turn("الغي تسجيل سارة", [call("end_registration", customer="Sara"), "تم إنهاء التسجيل."]),
        ],
        in_dm=True,
    ),
    Task(
        "a client who wants to be forgotten",
        [Turn("erase Hany Lotfy for good", [call("erase_customer", customer="Hany Lotfy")], ("is erased",), by=HALA)],
        (f"removed {customer('Hany Lotfy', '+201002003004')}",),
        given=(did(MONA, "create_customer", name="Hany Lotfy", phone="01002003004"),),
        in_dm=True,
    ),
]
