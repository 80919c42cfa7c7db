"""The tools for sources of leads. Only their list is for the model, as keys pass through the others."""

from typing import Annotated, Literal

from pydantic import Field

from store.brokerage import arrivals, lead_sources
from store.brokerage.arrivals import ArrivalState
from store.brokerage.lead_sources import WEBHOOK, LeadSource
from store.engine.tables import Json
from store.firm.access import Rank
from tools.customers import arguments, rules
from tools.kit.annotations import Input, Secret
from tools.kit.arguments import Email, Id, Line, Phone, about
from tools.kit.context import ToolContext
from tools.kit.finding import Finder
from tools.kit.registry import tool
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled, page_after
from tools.language.phrases import _
from tools.language.text import fold
from tools.lead_sources import addresses, kept
from tools.lead_sources.finders import connections
from tools.lead_sources.kept import KeptLead, KeptLeads, KeptLeadSettled
from tools.lead_sources.labels import Answer
from tools.lead_sources.leads import Lead
from tools.lead_sources.results import KEYS, KIND_NAMES, SourceList, SourceRow

MOST_SOURCES = 20
LONGEST_NAME = 40
KEPT_A_PAGE = 5

SourceName = Annotated[arguments.LeadSource, Input(_("Name"))]
Token = Annotated[
    str, Field(min_length=1, max_length=4000), Secret(), Input(_("Meta's access token, or Property Finder's API key"))
]
ApiSecret = Annotated[
    str,
    Field(min_length=1, max_length=4000),
    Secret(),
    Input(_("Meta's app secret if it needs one, or Property Finder's API secret")),
]
SourceAskedAbout = Annotated[
    Line, about("to put first"), Finder(connections, novelty=2, is_name=True, is_a_subject=True)
]


@tool(for_the_model=False, needs=Rank.ADMIN)
def add_lead_source(
    ctx: ToolContext,
    kind: Literal["webhook", "meta", "property_finder"],
    name: SourceName,
    token: Token | None = None,
    secret: ApiSecret | None = None,
) -> Proposal:
    """Connect a source of leads. Meta takes a token, and Property Finder its API key as the token, and its secret."""
    db, others = ctx.db, lead_sources.every(ctx.db)
    if not name or len(name) > LONGEST_NAME:
        raise Refusal(_("Give it a name of up to {limit} characters.", limit=LONGEST_NAME))
    if any(fold(each.name) == fold(name) for each in others):
        raise Refusal(_("There is a source with that name already."))
    if len(others) >= MOST_SOURCES:
        raise Refusal(_("A firm may have {limit} sources of leads. Remove one first.", limit=MOST_SOURCES))
    keys = _sealed(ctx, kind, token, secret)

    def apply() -> SourceRow:
        own = addresses.new(ctx.policy) if kind == WEBHOOK else keys | {"due_at": db.now}
        connected_at = db.now.replace(microsecond=0)  # As exact as the services' own times.
        source = db.add(LeadSource(kind=kind, name=name, member_id=ctx.user.id, connected_at=connected_at, **own))
        _put_on_record(ctx, source, "connected")
        return SourceRow.of(ctx, source)

    facts: dict[str, str] = {
        _("Source"): name,
        _("Kind"): KIND_NAMES[kind],
        _("Leads"): _("Each will be added as a customer, with no card."),
    }
    return Proposal(_("Connect a source of leads"), facts, f"lead_source:{name}", apply)


@tool("show the lead sources", "is Facebook connected?", needs=Rank.ADMIN)
def show_lead_sources(ctx: ToolContext, source: SourceAskedAbout | None = None) -> SourceList:
    """List the sources of leads, and how each is doing. They are connected and paused on the Home tab."""
    found = sorted(lead_sources.every(ctx.db), key=lambda each: fold(each.name) != fold(source or ""))
    return SourceList(total=len(found), results=[SourceRow.of(ctx, each) for each in found])


@tool(for_the_model=False, needs=Rank.ADMIN)
def update_lead_source(
    ctx: ToolContext,
    source: SourceName,
    paused: bool | None = None,
    token: Token | None = None,
    secret: ApiSecret | None = None,
    new_address: bool = False,
) -> Proposal:
    """Pause or resume a source of leads, give it a new key, or give a webhook a new address."""
    found = _find(ctx, source)
    if new_address and found.kind != WEBHOOK:
        raise Refusal(_("Only a webhook has an address."))
    keys = _sealed(ctx, found.kind, token, secret) if token or secret else {}
    if not (keys or new_address or paused is not None):
        raise Refusal(_("Give a new key, or say whether it is paused."))

    def apply() -> SourceRow:
        is_paused = found.is_paused if paused is None else paused
        due_at = None if is_paused or found.kind == WEBHOOK else ctx.db.now
        own = addresses.new(ctx.policy) if new_address else keys
        # Its trouble starts afresh, so that the managers hear if a new key is refused too.
        lead_sources.change(ctx.db, found, **own, is_paused=is_paused, due_at=due_at, failing_since=None)
        if not is_paused:
            arrivals.release(ctx.db, found.name)
        _put_on_record(ctx, found, "given a new key" if own else "paused" if is_paused else "resumed")
        return SourceRow.of(ctx, found)

    switched = _("Paused. Its leads wait until it is resumed.") if paused else _("On.")
    facts = {
        _("Source"): found.name,
        _("Status"): None if paused is None else switched,
        _("Key"): _("A new one.") if keys or new_address else None,
        WARNING: _("The present address will stop working at once.") if new_address else None,
    }
    return Proposal(_("Change a source of leads"), filled(facts), f"lead_source:{found.name}", apply)


@tool(for_the_model=False, needs=Rank.ADMIN)
def remove_lead_source(ctx: ToolContext, source: SourceName) -> Proposal:
    """Disconnect a source of leads and forget its key. Its customers stay."""
    found = _find(ctx, source)

    def apply() -> SourceRow:
        arrivals.release(ctx.db, found.name)
        _put_on_record(ctx, found, "removed")
        ctx.db.remove(found)
        return SourceRow(name=found.name, kind=found.kind, status="removed")

    facts: dict[str, str] = {_("Source"): found.name, _("Leads"): _("No more will come. Those that came will stay.")}
    return Proposal(_("Remove a source of leads"), facts, f"lead_source:{found.name}", apply)


@tool(for_the_model=False, needs=Rank.ADMIN)
def show_kept_leads(ctx: ToolContext, page: Annotated[int, Field(ge=1, le=10**6)] = 1) -> KeptLeads:
    """List the leads that could not be read, the latest first."""
    total, size = arrivals.count(ctx.db, state=ArrivalState.KEPT), ctx.page_size(KEPT_A_PAGE)
    rows = [KeptLead.of(ctx, each) for each in arrivals.kept(ctx.db, (page - 1) * size, size)]
    return KeptLeads(total=total, results=rows, next_page=page_after(page, size, total))


@tool(for_the_model=False, needs=Rank.ADMIN)
def save_kept_lead(
    ctx: ToolContext,
    lead: Id,
    name: arguments.Name | None = None,
    phone: Phone | None = None,
    email: Email | None = None,
) -> Proposal:
    """Give a lead that could not be read a phone or an email. It is then taken in like any other."""
    arrival = kept.find(ctx.db, lead)
    if not (phone or email):
        raise Refusal(_("Give a phone or an email."))
    given = filled({"Client name": name, "Phone": phone and rules.normal_phone(ctx, phone), "Email": email})

    def apply() -> KeptLeadSettled:
        mended = Lead(**arrival.lead)
        mended.answers[:0] = [Answer(*each) for each in given.items()]
        ctx.db.change(arrival, state=ArrivalState.WAITING, lead=mended.stored(), is_old=False)
        ctx.db.jobs.add(arrivals.taking_in(ctx.db.org_id))
        ctx.db.journal.append({"table": "arrivals", "id": arrival.id, "before": None, "after": {"lead": "saved"}})
        return KeptLeadSettled(status="saved")

    ctx.db.has_shown_secrets = True
    facts = {_("Source"): arrival.source, _("Name"): name, _("Phone"): given.get("Phone"), _("Email"): email}
    return Proposal(_("Save as lead"), filled(facts), f"kept_lead:{arrival.id}", apply)


@tool(for_the_model=False, needs=Rank.ADMIN)
def dismiss_kept_lead(ctx: ToolContext, lead: Id | None = None, all: bool = False) -> Proposal:
    """Throw away a lead that could not be read, or all of them."""
    if (lead is None) != all:
        raise Refusal(_("Name one lead, or all."))
    those = {"state": ArrivalState.KEPT, "id": lead and kept.find(ctx.db, lead).id}

    def apply() -> KeptLeadSettled:
        dismissed = {"dismissed": arrivals.finish(ctx.db, **those)}
        ctx.db.journal.append({"table": "arrivals", "id": lead, "before": None, "after": dismissed})
        return KeptLeadSettled(status="dismissed")

    count = 1 if lead else arrivals.count(ctx.db, state=ArrivalState.KEPT)
    return Proposal(_("Dismiss"), {_("Leads"): kept.how_many(count)}, f"kept_lead:{lead}", apply)


def _find(ctx: ToolContext, name: str) -> LeadSource:
    for source in lead_sources.every(ctx.db):
        if fold(source.name) == fold(name):
            return source
    raise Refusal(_("There is no source of leads called {name!r}.", name=name))


def _sealed(ctx: ToolContext, kind: str, token: str | None, secret: str | None) -> Json:
    """A form has sealed them already, and the command line has not."""
    given = {"token": token and token.strip(), "secret": secret and secret.strip()}
    if kind == WEBHOOK and any(given.values()):
        raise Refusal(_("A webhook takes no token or secret: I make its secret address."))
    if missing := [name for name in KEYS[kind] if not given[name]]:
        raise Refusal(_("{kind} needs its {argument}.", kind=KIND_NAMES[kind], argument=missing[0]))
    return {f"sealed_{name}": ctx.policy.vault.seal(value) if value else None for name, value in given.items()}


def _put_on_record(ctx: ToolContext, source: LeadSource, what: str) -> None:
    """By hand, so that not even a sealed key is in the record."""
    ctx.db.journal.append({"table": "lead_sources", "id": source.id, "before": None, "after": {source.name: what}})
