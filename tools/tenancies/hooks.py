"""What a deal, a listing's status and a hand-over do to tenancies, and what their reminders say."""

from collections.abc import Collection
from datetime import date
from functools import partial

from store.brokerage import tenancies
from store.brokerage.reminders import Reminder
from store.brokerage.tenancies import UNPAID, ChequeState, Tenancy, holds_its_home
from tools.customers.events import Erased, HandedOver, Line, TimelineWanted
from tools.deals.events import FellThrough, Let, Repriced
from tools.deals.letting import USUAL_MONTHS
from tools.deals.results import money
from tools.fees.rules import own_deposit, usual_on_a_letting
from tools.kit import clock
from tools.kit.context import ToolContext
from tools.kit.hooks import Consequence, on, on_reminder, together
from tools.kit.results import WARNING, Refusal
from tools.kit.views import View, filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.listings.events import LeftTheMarket, PutBack
from tools.listings.wording import STATUS_NAMES
from tools.tenancies import changes, correcting, dealings, ending, notices, rules, schedule
from tools.tenancies.cards import cheques_in_words, facts_of, naming, rent_in_words, term_in_words
from tools.tenancies.contract import Contract
from tools.tenancies.results import ChequeRow, TenancyRow


@on(Let)
def start_its_tenancy(ctx: ToolContext, event: Let) -> Consequence:
    """Unless it is said, it runs for a year from the day of closing, or from when the home is vacant."""
    home, agreement, given = event.listing, event.agreement, event.given
    if agreement.period not in ("month", "year") and not given.months:
        if given.is_empty:
            return Consequence()  # A holiday let, or a rent whose period is not recorded.
        raise Refusal(_("For how many months is it let?"))
    vacated = (
        each.last_day + schedule.A_DAY for each in tenancies.matching(ctx.db, listing_id=home.id) if each.last_day
    )
    starts = max([event.day, *vacated])
    rent = {"rent_mills": agreement.price, "currency": agreement.currency}
    usual = Contract(
        starts=starts,
        ends=schedule.last_day(starts, USUAL_MONTHS),
        period=agreement.period or schedule.WHOLE_TERM,
        **rent,
    )
    contract = correcting.amended(ctx, usual, given, None, None)
    if given.cheques is None and home.cheques and contract.months % 12 == 0:  # A listing's number is for a year.
        contract = contract.with_cheques(home.cheques * int(contract.months) // 12)
    usual_deposit = usual_on_a_letting(ctx, "deposit", contract.currency)
    if given.deposit is None and (deposit := own_deposit(home) or usual_deposit):
        contract = contract.with_deposit(deposit)
    rules.require_the_home_free(ctx, home, contract)
    withdrawal = changes.withdrawal(ctx, home, event.tenant.id)

    def apply() -> None:
        [deal] = event.booked
        parties = {"listing_id": home.id, "customer_id": event.tenant.id, "agent_id": deal.agent_id, "deal_id": deal.id}
        changes.add(ctx, contract, **parties, set_by_hand=" ".join(filled(contract.cells())))
        ctx.db.change(home, vacant_from=None)
        withdrawal.apply()

    facts = facts_of(ctx, contract)
    del facts[_("Rent")]  # It is the deal's price.
    return Consequence(facts | withdrawal.facts | filled({WARNING: joined("\n", rules.doubts(contract))}), apply)


@on(Repriced)
def correct_its_rent(ctx: ToolContext, event: Repriced) -> Consequence:
    return dealings.repricing_its_term(ctx, event.deal, event.price_mills)


@on(FellThrough)
def remove_its_term(ctx: ToolContext, event: FellThrough) -> Consequence:
    """With the first term, the whole tenancy goes."""
    if not (found := dealings.term_of(ctx, event.deal)):
        return Consequence()
    tenancy, term = found
    if term:
        return dealings.without_its_renewal(ctx, tenancy, term)
    others = tenancies.matching(ctx.db, holds_its_home(), Tenancy.id != tenancy.id, listing_id=tenancy.listing_id)
    facts: dict[str, str] = {_("Tenancy that goes, with its cheques"): term_in_words(Contract.of(tenancy))}
    return Consequence(facts, partial(changes.remove, ctx, [tenancy.id]), {"is_let": bool(others)})


@on(Erased)
def tell_of_what_they_rent(ctx: ToolContext, event: Erased) -> Consequence:
    lines: list[str] = []
    for tenancy in tenancies.matching(ctx.db, customer_id=event.customer.id):
        unpaid = [each.amount_mills for each in tenancy.cheques if each.status in UNPAID]
        if unpaid or not tenancy.is_over:
            term = _("{ref}, until {day}", ref=tenancy.listing.ref, day=wording.day(Contract.of(tenancy).until))
            owed = _("unpaid cheques: {n}, for {sum}", n=len(unpaid), sum=money(sum(unpaid), tenancy.currency))
            lines.append(joined("; ", [term, owed if unpaid else None]))
    return Consequence(filled({_("Tenancies and cheques, which stay with no tenant to ask"): joined("\n", lines)}))


@on(PutBack)
def end_those_put_back(ctx: ToolContext, event: PutBack) -> Consequence:
    return _ending_today(ctx, event.ids)


@on(LeftTheMarket)
def end_those_taken_off(ctx: ToolContext, event: LeftTheMarket) -> Consequence:
    """An offer on a home that is being vacated is for after that, and ends nothing."""
    offered = [home_id for home_id, status in event.statuses.items() if status == "under_offer"]
    gone = [home_id for home_id, status in event.statuses.items() if status not in ("rented", "under_offer")]
    lines: list[str] = []
    for home in dict.fromkeys(
        each.listing for each in tenancies.among(ctx.db, "listing_id", offered, holds_its_home())
    ):
        if not home.vacant_from:
            raise Refusal(_("{ref} is let. End its tenancy first.", ref=home.ref))
        lines.append(
            _("{ref} stays rented until it is vacant, on {day}.", ref=home.ref, day=wording.day(home.vacant_from))
        )
    return together([Consequence(filled({_("Note"): joined("\n", lines)})), _ending_today(ctx, gone)])


@on(HandedOver)
def remind_their_new_agent(ctx: ToolContext, event: HandedOver) -> Consequence:
    def apply() -> None:
        for tenancy in tenancies.among(ctx.db, "id", event.work.get(Tenancy, [])):
            notices.plan(ctx, tenancy, Contract.of(tenancy))

    return Consequence(apply=apply)


@on(TimelineWanted)
def give_their_terms(ctx: ToolContext, event: TimelineWanted) -> list[Line]:
    lines = []
    for tenancy in tenancies.matching(ctx.db, *rules.within_reach(ctx), customer_id=event.customer.id):
        contract, ref, agent = Contract.of(tenancy), tenancy.listing.ref, tenancy.agent.name if tenancy.agent else None
        for term in (*contract.earlier_terms, contract):
            rent = rent_in_words(term.rent_mills, contract.currency, term.period)
            said = _("Tenancy of {ref} until {day}, at {rent}", ref=ref, day=wording.day(term.ends), rent=rent)
            lines.append(Line(clock.midnight(term.starts, ctx.zone), said, agent))
        if contract.last_day:
            lines.append(Line(clock.midnight(contract.last_day, ctx.zone), _("Last day in {ref}", ref=ref), agent))
    return lines


@on_reminder(notices.RENEWAL)
def ask_whether_it_is_renewed(ctx: ToolContext, reminder: Reminder) -> View | None:
    tenancy, ends = _subject(ctx, reminder)
    if tenancy.last_day or tenancy.ends != ends or not notices.is_wanted(ctx, reminder, tenancy):
        return None
    of_it = facts_of(ctx, Contract.of(tenancy))
    facts = naming(ctx, tenancy) | filled(
        {each: of_it.get(each) for each in (_("Term"), _("Rent"), _("Last day for notice"))}
    )
    days = (ends - ctx.today).days
    title = (
        plural("A tenancy ends in {n} day", "A tenancy ends in {n} days", days)
        if days > 0
        else _("A tenancy's term is over")
    )
    text = "" if days > 0 else _("The home stays rented until you say that the tenant has left.")
    return View(title, text, facts, actions=TenancyRow.of(ctx, tenancy, in_full=False).actions()[:2], is_card=True)


@on_reminder(notices.CHEQUE)
def tell_of_a_cheque(ctx: ToolContext, reminder: Reminder) -> View | None:
    tenancy, day = _subject(ctx, reminder)
    due = [each for each in tenancy.cheques if each.due == day and each.status == ChequeState.DUE]
    if not due or not notices.is_wanted(ctx, reminder, tenancy):
        return None
    items = [ChequeRow.of(ctx, each).item() for each in due]
    return View(_("A cheque is due"), facts=naming(ctx, tenancy), items=items, is_card=True)


@on_reminder(notices.VACANT)
def put_it_back_on_the_market(ctx: ToolContext, reminder: Reminder) -> View | None:
    """A person has said that the tenant would leave, so it is not only that a date has passed."""
    ctx.db.take_write_turn(ctx.org.revision)
    tenancy, last_day = _subject(ctx, reminder)
    if tenancy.last_day != last_day:
        return None
    if not tenancy.is_over:
        changes.save(ctx, tenancy, Contract.of(tenancy), by_person=False)
    if not notices.is_wanted(ctx, reminder, tenancy):
        return None
    unpaid = [each for each in Contract.of(tenancy).cheques if each.status in UNPAID]
    facts = {
        _("The listing is now"): STATUS_NAMES[tenancy.listing.status],
        _("Cheques that have not cleared"): cheques_in_words(unpaid, tenancy.currency),
    }
    return View(_("A tenancy has ended"), facts=naming(ctx, tenancy) | filled(facts), is_card=True)


def _subject(ctx: ToolContext, reminder: Reminder) -> tuple[Tenancy, date]:
    return ctx.db.one(Tenancy, reminder.tenancy_id or 0), date.fromisoformat(reminder.text or "")


def _ending_today(ctx: ToolContext, home_ids: Collection[int]) -> Consequence:
    """A person who gives a let home another status says that its tenant has gone."""
    return together(_ending(ctx, each) for each in tenancies.among(ctx.db, "listing_id", home_ids, holds_its_home()))


def _ending(ctx: ToolContext, tenancy: Tenancy) -> Consequence:
    before, ref = Contract.of(tenancy), tenancy.listing.ref
    if not rules.is_within_reach(ctx, tenancy):
        agent = tenancy.agent.name if tenancy.agent else ""
        raise Refusal(_("{ref} is let. Only {agent} or a manager can end its tenancy.", ref=ref, agent=agent))
    after = before.ending_on(min(ctx.today, before.until))
    ctx.db.has_shown_secrets = True
    line = _("{ref}, which was let until {day}", ref=ref, day=wording.day(before.until))
    facts = {_("Tenancy that ends now"): line, **ending.of_its_cheques(before, after)}
    return Consequence(facts, partial(changes.store, ctx, tenancy, after), final_for=[tenancy.listing_id])
