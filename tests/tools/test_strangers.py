"""A reminder with a client's full name goes with her, if its writer could ever have known her."""

import pytest

from store.brokerage.reminders import Reminder
from tests.firm import NADIA, Desk

pytestmark = pytest.mark.only_on("sqlite")

HER = {"customer": "Laila Hamdy"}
TO_KARIM, TO_MONA = ("update_customer", HER | {"agent": "Karim"}), ("update_customer", HER | {"agent": "Mona"})
# Her first agent, what lets Karim see her, and what ends that.
PASTS = {
    "the firm's": ("nobody", [], [TO_MONA]),
    "his for a while": ("Nadia", [TO_KARIM], [TO_MONA]),
    "shared out": ("nobody", [], [("assign_customers", {"to": "Mona", "agent": "nobody"})]),
    "his team's": (
        "Mona",
        [("set_team", {"leader": "Karim", "members": ["Mona"]})],
        [("set_team", {"leader": "Karim", "members": ["Nadia"]})],
    ),
    "an admin once": (
        "Mona",
        [("set_role", {"member": "Karim", "role": "admin"})],
        [("set_role", {"member": "Karim", "role": "agent"})],
    ),
    "covered": (
        "Mona",
        [("set_away", {"agent": "Mona", "until": "friday", "cover": "Karim"})],
        [("end_away", {"agent": "Mona"})],
    ),
    "never": (None, [], []),
}


@pytest.mark.parametrize("past", PASTS)
def test_it_stays_only_if_he_never_could(database, hala, mona, karim, past):
    Desk(database, NADIA)
    agent, before, after = PASTS[past]
    done = [(hala if agent else mona)("create_customer", name="Laila Hamdy", phone="01001112223", agent=agent)]
    done += [hala(name, **arguments) for name, arguments in before]
    done.append(karim("set_reminder", text="Ring Laila Hamdy", day="friday", time="10:00"))
    done += [hala(name, **arguments) for name, arguments in (*after, ("erase_customer", HER))]
    assert not [each for each in done if "error" in each]
    assert ("Ring Laila Hamdy" in [each.text for each in hala.rows(Reminder)]) == (past == "never")


def test_erasing_a_client_who_has_no_name_leaves_those_words_alone(hala):
    hala.load("Client,Phone\n,01098765432\nHany Lotfy,01002003004", "clients.csv", kind="customers")
    hala("set_reminder", text="The gate has no name on it", day="friday", time="10:00")
    assert hala("erase_customer", customer="01098765432") == {"erased": True}
    assert "The gate has no name on it" in [each.text for each in hala.rows(Reminder)]
