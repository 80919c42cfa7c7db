"""What each campaign has brought. A viewing or a deal is credited to its customer's latest enquiry before it.

A customer who was added before any enquiry of theirs counts as having enquired then, from their source.
What is dated before they came counts for the way that they came.
One who has been erased counts by their traces.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Text, and_, case, exists, func, literal, null, select, union_all

from store.brokerage.customers import Customer
from store.brokerage.deals import STANDING, Deal, DealKind, Role, Share, sold_by
from store.brokerage.enquiries import Enquiry
from store.brokerage.spend import Spend
from store.brokerage.traces import CAME, Between, Trace, Traced, within
from store.brokerage.viewings import Viewing, ViewingState
from store.engine.db import Condition, Db, columns, having, in_batches
from store.engine.tables import Json
from store.firm.members import AgentIds


class Origin(NamedTuple):
    """A campaign, or else a source."""

    campaign: str | None
    source: str | None


class Credited(NamedTuple):
    """One deal that stands."""

    origin: Origin
    is_a_renewal: bool
    currency: str
    commission: int  # In mills, before VAT and after a partner's share.
    portion: float  # The percentage of it that was the agent's sale.


_HAS_AN_EARLIER_ENQUIRY = exists().where(
    Enquiry.org_id == Customer.org_id, Enquiry.customer_id == Customer.id, Enquiry.at <= Customer.added_at
)
_CAME_UNASKED = ~_HAS_AN_EARLIER_ENQUIRY.correlate(Customer)


class Attribution(NamedTuple):
    """The counts for the enquiries of a period, or of all time."""

    db: Db
    between: Between
    customers: Sequence[Condition]
    agent_ids: AgentIds  # Then their own viewings and deals count, whoever the customer first came to.
    usual: Mapping[str, str]  # The usual spelling of each campaign and source that has another.

    def people(self) -> int:
        enquiries = self._enquiries()
        return int(self.db.execute(select(func.count(enquiries.c.customer_id.distinct()))).scalar_one())

    def leads(self) -> dict[Origin, int]:
        """Whoever enquired twice by one campaign is one lead."""
        each = self._enquiries().c
        query = select(each.campaign, each.source, func.count(each.customer_id.distinct()))
        return {
            Origin(*origin): count for *origin, count in self.db.execute(query.group_by(each.campaign, each.source))
        }

    def viewings(self) -> dict[Origin, tuple[int, int]]:
        """How many people have been to one, and how many were booked and not cancelled."""
        booked = self._viewings().c
        traced = self._traced(Traced.VIEWING, case((Trace.outcome == CAME, Trace.person)))
        traced = traced.where(*having(Trace, {"agent_id": self.agent_ids}))
        each = union_all(select(booked.campaign, booked.source, booked.viewer), traced).subquery().c
        query = select(each.campaign, each.source, func.count(each.viewer.distinct()), func.count())
        found = self.db.execute(query.group_by(each.campaign, each.source))
        return {Origin(campaign, source): (viewers, count) for campaign, source, viewers, count in found}

    def deals(self) -> list[Credited]:
        where = [Deal.status.in_(STANDING), *([sold_by(*self.agent_ids)] if self.agent_ids else [])]
        to_partners = _of_its_shares(Share.amount_mills, Share.role == Role.PARTNER)
        portion = _of_its_shares(Share.portion, Share.role == Role.AGENT, *having(Share, {"member_id": self.agent_ids}))
        figures = {
            "kind": Deal.kind,
            "currency": Deal.currency,
            "commission": Deal.commission_mills - to_partners,
            "portion": portion if self.agent_ids else literal(100),
        }
        known = self._credited(Deal, Deal.closed_at, where, **figures).c
        of_customers = select(known.campaign, known.source, *(known[name] for name in figures))
        # One with no trace, such as a later renewal, counts on its own day and for no campaign.
        of_the_erased = columns(Deal, *self._origin(Trace.campaign, Trace.source), *figures.values())
        is_its_trace = and_(Trace.org_id == Deal.org_id, Trace.deal_id == Deal.id)
        of_the_erased = of_the_erased.outerjoin(Trace, is_its_trace).where(
            Deal.customer_id.is_(None),
            *where,
            *self._within(case((Trace.id.is_(None), Deal.closed_at), else_=Trace.at)),
        )
        found = [*self.db.execute(of_customers), *self.db.execute(of_the_erased)]
        return [
            Credited(Origin(campaign, source), kind == DealKind.RENEWAL, currency, int(mills), float(percent))
            for campaign, source, kind, currency, mills, percent in found
        ]

    def as_traces(self) -> list[Json]:
        """All that is counted of its customers."""
        asked = union_all(*self._asked_and_added()).subquery().c
        booked = self._viewings().c
        closed = self._credited(Deal, Deal.closed_at, [], deal_id=Deal.id)
        came = case((booked.viewer.is_not(None), CAME)).label("outcome")
        queries = {
            Traced.ENQUIRY: select(asked.campaign, asked.source, asked.at),
            Traced.VIEWING: select(booked.campaign, booked.source, booked.at, booked.agent_id, came),
            Traced.DEAL: select(closed),
        }
        return [{"kind": kind, **row} for kind, query in queries.items() for row in self.db.execute(query).mappings()]

    def _enquiries(self) -> Any:
        traced = self._traced(Traced.ENQUIRY, Trace.person, Trace.at)
        traced = traced.where(*having(Trace, {"credited_id": self.agent_ids}))
        return union_all(*self._asked_and_added(), traced).subquery()

    def _asked_and_added(self) -> tuple[Any, Any]:
        asked = columns(Enquiry, *self._origin(Enquiry.campaign, Enquiry.source), Enquiry.customer_id, Enquiry.at)
        asked = asked.join(Customer, Customer.id == Enquiry.customer_id).where(*self._within(Enquiry.at))
        added = columns(Customer, *self._origin(null().cast(Text), Customer.source), Customer.id, Customer.added_at)
        added = added.where(_CAME_UNASKED, *self._within(Customer.added_at))
        return asked.where(*self.customers), added.where(*self.customers)

    def _viewings(self) -> Any:
        has_come = and_(Viewing.starts_at <= self.db.now, Viewing.outcome.is_distinct_from("no_show"))
        where = [Viewing.status != ViewingState.CANCELLED, *having(Viewing, {"agent_id": self.agent_ids})]
        viewer = case((has_come, Viewing.customer_id))
        return self._credited(Viewing, Viewing.starts_at, where, viewer=viewer, agent_id=Viewing.agent_id)

    def _traced(self, kind: Traced, *wanted: Any) -> Any:
        query = columns(Trace, *self._origin(Trace.campaign, Trace.source), *wanted).where(Trace.kind == kind)
        return query.where(*self._within(Trace.at))

    def _credited(self, table: Any, at: Any, where: Sequence[Condition], **wanted: Any) -> Any:
        """Each row's campaign and source, the time of its enquiry, and then what is wanted of it."""
        theirs = columns(Enquiry, Enquiry.id).where(Enquiry.customer_id == table.customer_id).limit(1)
        theirs = theirs.correlate(table, Customer)
        latest = theirs.where(Enquiry.at <= at).order_by(Enquiry.at.desc(), Enquiry.id.desc())
        that_brought_them = theirs.where(Enquiry.at <= Customer.added_at).order_by(Enquiry.at, Enquiry.id)
        enquiry_id = func.coalesce(latest.scalar_subquery(), that_brought_them.scalar_subquery())
        labelled = (value.label(name) for name, value in wanted.items())
        own = columns(table, table.customer_id, enquiry_id.label("enquiry_id"), *labelled)
        rows = own.join(Customer, Customer.id == table.customer_id).where(*where).subquery()

        has_enquired = Enquiry.id.is_not(None)
        origin = self._origin(Enquiry.campaign, case((has_enquired, Enquiry.source), else_=Customer.source))
        asked_at = func.coalesce(Enquiry.at, Customer.added_at)
        query = select(*origin, asked_at.label("at"), *(rows.c[name] for name in wanted)).select_from(rows)
        query = query.join(Customer, Customer.id == rows.c.customer_id)
        query = query.outerjoin(Enquiry, Enquiry.id == rows.c.enquiry_id)
        whose = () if self.agent_ids else self.customers
        return query.where(*self._within(asked_at), *whose).subquery()

    def _origin(self, campaign: Any, source: Any) -> tuple[Any, Any]:
        source = case((campaign.is_(None), self._as_usual(source)))
        return self._as_usual(campaign).label("campaign"), source.label("source")

    def _as_usual(self, name: Any) -> Any:
        return case(dict(self.usual), value=name, else_=name) if self.usual else name

    def _within(self, at: Any) -> list[Condition]:
        return within(at, self.between)


def _of_its_shares(column: Any, *where: Condition) -> Any:
    summed = columns(Share, func.coalesce(func.sum(column), 0)).where(Share.deal_id == Deal.id, *where)
    return summed.correlate(Deal).scalar_subquery()


def spellings(db: Db, column: str = "campaign") -> list[str]:
    """Of the enquiries' campaigns, or of their sources. The commonest is first."""
    name = getattr(Enquiry, column)
    query = columns(Enquiry, name).where(name.is_not(None)).group_by(name)
    return list(db.execute(query.order_by(func.count().desc(), func.min(Enquiry.id))).scalars())


def traced_spellings(db: Db, column: str = "campaign") -> list[str]:
    name = getattr(Trace, column)
    query = columns(Trace, name).where(name.is_not(None)).group_by(name)
    return list(db.execute(query.order_by(func.min(Trace.id))).scalars())


def paid_for(db: Db) -> list[str]:
    query = columns(Spend, Spend.campaign).group_by(Spend.campaign).order_by(func.min(Spend.id))
    return list(db.execute(query).scalars())


def came_by(names: Sequence[str]) -> Condition:
    """A customer who has enquired by a campaign of one of those names."""
    return Customer.id.in_(columns(Enquiry, Enquiry.customer_id).where(Enquiry.campaign.in_(names)))


def enquiries_on_record(db: Db) -> Sequence[Any]:
    """(customer's id, when, campaign, source) of every enquiry."""
    return db.execute(columns(Enquiry, Enquiry.customer_id, Enquiry.at, Enquiry.campaign, Enquiry.source)).all()


def latest_enquiries(db: Db, customer_ids: Collection[int] | None) -> dict[int, Json]:
    """By customer, of those or of all. Each has `id`, `at` and `campaign`, as JSON can hold them."""
    query = columns(Enquiry, Enquiry.customer_id, Enquiry.id, Enquiry.at, Enquiry.campaign)
    query = query.order_by(Enquiry.at, Enquiry.id)
    queries = [query]
    if customer_ids is not None:
        queries = [query.where(Enquiry.customer_id.in_(batch)) for batch in in_batches(sorted(customer_ids))]
    return {
        customer_id: {"id": its_id, "at": at.isoformat(), "campaign": campaign}
        for each in queries
        for customer_id, its_id, at, campaign in db.execute(each)
    }


def forget_enquiries(db: Db, revision: int, customer_ids: Collection[int]) -> None:
    for batch in in_batches(sorted(customer_ids)):
        db.delete(Enquiry, Enquiry.revision == revision, Enquiry.customer_id.in_(batch))
