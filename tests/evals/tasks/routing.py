"""Leads: who gets them, calls to them, and cover."""

from tests.evals.tasks.task import Hard, Task, Turn, customer, did
from tests.fakes.model import call
from tests.firm import HALA, KARIM

TASKS = [
    Task(
        "setting up routing",
        [
            Turn(
                "route Facebook leads to Mona and Karim in turn, 20 minutes each",
                [call("set_routing", source="Facebook", to="Mona, Karim", minutes=20), "They now take turns."],
                by=HALA,
            ),
            Turn(
                "we work Saturday to Thursday, 10 to 7",
                [call("set_working_hours", days="Saturday-Thursday", opens="10:00", closes="19:00"), "Saved."],
                by=HALA,
            ),
            Turn(
                "show the routing rules",
                [call("list_routing"), "Facebook leads go to Mona Adel and Karim Tarek."],
                ("Karim Tarek",),
                by=HALA,
            ),
            Turn("so who is next?", ["Mona Adel is."], ("Mona",), by=HALA),
            Turn(
                "actually, remove the Facebook routing rule",
                [call("remove_routing", source="Facebook"), "It is removed."],
                by=HALA,
            ),
            Turn("is Facebook connected?", [call("show_lead_sources"), "No. Connect it on the Home tab."], by=HALA),
        ],
        hard=(Hard.CHANGE_OF_MIND,),
        in_dm=True,
    ),
    Task(
        "sharing out a lead, and a short leave",
        [
            Turn(
                "give the unassigned leads to Karim",
                [call("assign_customers", agent="nobody", to="Karim"), "Karim Tarek has them now."],
                by=HALA,
            ),
            Turn(
                "called Laila, no answer",
                [call("log_call", customer="Laila", outcome="no_answer"), "Noted. I will remind you to try again."],
                by=KARIM,
            ),
            Turn(
                "I'm away until Thursday, Mona covers",
                [call("set_away", until="thursday", cover="Mona"), "Mona Adel has your clients until then."],
                by=KARIM,
            ),
            Turn("who covers for me, again?", ["Mona Adel does."], ("Mona",), by=KARIM),
            Turn("I'm back, cancel my leave", [call("end_away"), "Your clients are yours again."], by=KARIM),
        ],
        (customer("Laila Mansour", "+201098765432", agent="Karim Tarek"),),
        given=(did(HALA, "create_customer", name="Laila Mansour", phone="01098765432", agent="nobody"),),
        hard=(Hard.TWO_PEOPLE,),
    ),
]
