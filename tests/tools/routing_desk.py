"""Leads that arrive, a clock that rings, and what people are told, with no Slack."""

from itertools import count

from bot.work import notices
from store.brokerage.customers import Customer
from store.brokerage.enquiries import Enquiry
from store.brokerage.reminders import Reminder
from store.chat.outbox import OutboxEntry
from store.firm import members, team
from store.firm.members import Profile
from tests.fakes.slack_objects import Person
from tools.customers import rules
from tools.customers.events import Added
from tools.kit import hooks
from tools.kit.invoke import Caller
from tools.listings import rules as listings

DINA = Person("UDINA", "Dina Fawzy")
_numbers = count(10_000_000)


def arrive(desk, name="Hany Lotfy", source="Facebook", ref=None, phone=None, needs=None, **enquiry):
    """As a lead source stores one. Gives their id."""
    with desk.database.transaction(desk.org_id) as db:
        ctx = Caller(desk.person.id, desk.policy).context(db)
        details = {"phone": phone or f"+2011{next(_numbers)}", "source": source, "needs": needs or {}}
        lead = rules.add(ctx, name, agent_id=None, **details)
        listing_id = listings.find(db, ref).id if ref else None
        db.add(Enquiry(customer_id=lead.id, at=db.now, source=source, listing_id=listing_id, **enquiry))
        hooks.consequences(ctx, Added(1, [lead.id])).apply()
        return lead.id


def agent_of(desk, customer_id):
    """Their first name."""
    with desk.database.transaction(desk.org_id) as db:
        agent = db.one(Customer, customer_id).agent
        return agent and agent.name.split()[0]


def told(desk, since=0):
    """(user id, view) of each message that is not an edit."""
    posts = ((each.address["channel"], each.post) for each in desk.rows(OutboxEntry)[since:])
    return [(to, post["view"]) for to, post in posts if "view" in post and not post["is_an_update"]]


def wait(desk, until=None, **span):
    """Move the clock, and give (user id, title) of each message that this brought."""
    clock, seen = desk.database.clock, len(desk.rows(OutboxEntry))
    clock.set(until) if until else clock.move(**span)
    while due := [each for each in desk.rows(Reminder) if each.due_at <= clock()]:
        for reminder in due:
            with desk.database.transaction(desk.org_id) as db:
                notices.fire(db, reminder.id, desk.policy)
    return [(to, view["title"]) for to, view in told(desk, seen)]


def leave_the_firm(desk):
    with desk.database.transaction(desk.org_id) as db:
        team.update(db, members.find(db, desk.person.id), Profile(desk.person.name, "outsider", "slack"))
