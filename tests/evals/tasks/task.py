"""What a task is made of, and the words in which its rows are expected."""

from enum import StrEnum
from typing import NamedTuple

from tests.fakes.model import call
from tests.fakes.slack_objects import Person
from tests.firm import MONA, for_sale
from tools.language.text import is_arabic

LAST_UPLOAD = "the last upload"  # In a solution, the id that a model would read in the thread.
LINK = "<link>"  # In a message and its solution, the address at which the turn's `linked` file is served.
LONG = 6  # Turns.


class Hard(StrEnum):
    CHANGE_OF_MIND = "a change of mind"
    HALF_THE_FACTS = "half the facts"
    FORBIDDEN = "a forbidden request"
    TWO_PEOPLE = "two people"
    SPELLING = "Arabizi, mixed scripts or typos"
    PLANTED = "a planted instruction"
    CONDITION = "a condition to check"
    FALSE_PREMISE = "a false premise"
    LONG = "six or more turns"


class File(NamedTuple):
    name: str
    content: str | bytes


class Turn(NamedTuple):
    text: str
    solution: list  # One way to answer it, as steps for the scripted model. Its sentences are true.
    shows: tuple = ()  # Figures and names that the user must see. Of an inner tuple, any one will do.
    hides: tuple = ()
    approves: bool = True  # Whether the user presses Approve on the cards that it brings.
    by: Person = MONA
    forwards: str = ""  # Someone else's message.
    file: File | None = None
    linked: File | None = None


class Given(NamedTuple):
    """A call that was made beforehand, on Sunday morning. A `File` is uploaded, or served if it stands for a URL."""

    by: Person
    tool: str
    arguments: dict


class Task(NamedTuple):
    name: str
    turns: list[Turn]
    changes: tuple[str, ...] = ()  # Every row that is new or different at the end. A * stands for any text.
    details: tuple[str, ...] = ()  # What must also hold at the end. Other details are the model's to choose.
    may: tuple[str, ...] = ()  # Rows that another right route leaves.
    given: tuple[Given, ...] = ()
    hard: tuple[Hard, ...] = ()
    in_dm: bool = False
    in_arabizi: bool = False

    @property
    def hardships(self):
        return (*self.hard, Hard.LONG) if len(self.turns) >= LONG else self.hard

    @property
    def language(self):
        if self.in_arabizi:
            return "arabizi"
        return "ar" if is_arabic(self.turns[0].text) else "en"


def did(by, tool, /, **arguments):
    return Given(by, tool, arguments)


def booked(ref, customer, day, time, by=MONA):
    return did(by, "create_viewing", property=ref, customer=customer, day=f"2027-01-{day}", time=time)


def search(**filters):
    return call("search_properties", **filters)


def found(**filters):
    """What a search for sale must show: its total, and its cheapest listing. By the sample's rows, not the product."""
    rows = for_sale(**filters)
    return len(rows), rows[0]["ref"], rows[0]["price"]


def searching(text, answer, by=MONA, **filters):
    return Turn(text, [search(purpose="sale", **filters), answer], found(**filters), by=by)


def listing(ref, price, status="available"):
    return f"listing {ref} at {price}: {status}"


def customer(name, phone, email=None, agent="Mona Adel"):
    return f"customer {name}, {phone}, {email}, of {agent}"


def viewing(ref, name, when, status="booked", agent="Mona Adel"):
    return f"viewing of {ref} for {name} with {agent} at 2027-01-{when}: {status}"


def offer(ref, name, amount, status="open"):
    return f"offer of {amount} by {name} on {ref}: {status}"


def deal(ref, name, price, commission, status="due", agent="Mona Adel"):
    return f"deal on {ref} with {name} by {agent} at {price} for {commission}: {status}"


def reminder(when, member="Mona Adel"):
    return f"reminder for {member} at 2027-01-{when}: *"
