"""Roles and teams, from plain sentences."""

import json

import pytest

from bot.model.reader import reader
from tests.firm import DINA, HALA, MONA, Desk
from tools.kit.context import Policy
from tools.kit.invoke import Caller
from tools.kit.registry import discover

pytestmark = pytest.mark.only_on("sqlite")

HERS = "Mona Adel's team"
AN_ADMIN = ("set_role", {"member": "Dina Fawzy", "role": "admin"})
OF_A_MANAGER = {
    "make Dina an admin": AN_ADMIN,
    "Dina is our office admin now": AN_ADMIN,
    "خلي دينا أدمن": AN_ADMIN,
    "Dina is no longer an admin": ("set_role", {"member": "Dina Fawzy", "role": "agent"}),
    "دينا مبقتش أدمن": ("set_role", {"member": "Dina Fawzy", "role": "agent"}),
    "make Dina a manager": ("set_role", {"member": "Dina Fawzy", "role": "manager"}),
    "how is Mona's team doing against target": ("get_report", {"agent": HERS}),
    "the pipeline of Mona's team": ("get_report", {"about": "pipeline", "agent": HERS}),
    "فريق منى وصل لكام من التارجت": ("get_report", {"agent": HERS}),
    "what did Mona's team do this week": ("get_report", {"about": "agents", "agent": HERS}),
    "the team's pipeline": ("get_report", {"about": "pipeline"}),
    "ضيف دينا لفريق منى": ("set_team", {"leader": "Mona Adel", "members": ["Dina Fawzy", "Karim Tarek"]}),
    "remove Karim from Mona's team": ("set_team", {"leader": "Mona Adel", "members": ["none"]}),
    "Mona leads Dina": ("set_team", {"leader": "Mona Adel", "members": ["Dina Fawzy"]}),
    "show the deals of Mona's team": ("list_deals", {"agent": HERS}),
    "set a target of 600k for Mona's team": ("set_target", {"amount": 600_000, "agent": HERS}),
    "تارجت فريق منى ٦٠٠ ألف": ("set_target", {"amount": 600_000, "agent": HERS}),
    "set Mona's target to 100k": ("set_target", {"amount": 100_000, "agent": "Mona Adel"}),
    "add Dina to Mona's team": ("set_team", {"leader": "Mona Adel", "members": ["Dina Fawzy", "Karim Tarek"]}),
}
OF_A_LEADER = {
    "my team's pipeline": ("get_report", {"about": "pipeline", "agent": "my team"}),
    "how is my team doing against target?": ("get_report", {"agent": "my team"}),
    "فريقي وصل لكام من التارجت": ("get_report", {"agent": "my team"}),
    "my pipeline": ("get_report", {"about": "pipeline", "agent": "me"}),
    "my clients": ("list_customers", {"agent": "me"}),
    "عملائي": ("list_customers", {"agent": "me"}),
    "my team's clients": ("list_customers", {"agent": "my team"}),
    "عملاء فريقي": ("list_customers", {"agent": "my team"}),
    "Karim's clients": ("list_customers", {"agent": "Karim Tarek"}),
    "my viewings": ("list_viewings", {"agent": "me"}),
    "my team's viewings": ("list_viewings", {"agent": "my team"}),
    "معاينات فريقي": ("list_viewings", {"agent": "my team"}),
    "my offers": ("get_offer", {"agent": "me"}),
    "my team's deals": ("list_deals", {"agent": "my team"}),
    "give Sara to Karim": ("update_customer", {"customer": "Sara Nabil", "agent": "Karim Tarek"}),
}


@pytest.mark.parametrize(("person", "readings"), [(HALA, OF_A_MANAGER), (MONA, OF_A_LEADER)], ids=["manager", "leader"])
def test_each_is_read_as_it_was_meant(database, hala, person, readings):
    Desk(database, DINA)
    hala("set_team", leader="Mona", members=["Karim"])
    with database.transaction(hala.org_id) as db:
        ctx = Caller(person.id, Policy()).context(db)
        assert {text: its_call(ctx, text) for text in readings} == readings


def its_call(ctx, text):
    calls = (each for each in reader.answer(ctx, discover(), text, [], "en") if "name" in each)
    return next(((each["name"], json.loads(each["arguments"])) for each in calls), None)
