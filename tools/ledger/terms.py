"""Agents' dated terms, and the teams on whose deals a leader has an override."""

from collections.abc import Iterator, Sequence
from datetime import date

from store.brokerage import agent_terms, deals
from store.brokerage.agent_terms import AgentTerms, TermsChange
from store.brokerage.deals import STANDING, Deal
from store.engine.tables import to_mills
from store.firm import access, members, team
from store.firm.members import Member
from store.firm.team import TeamPlace
from tools.deals.payers import NOBODY
from tools.deals.rules import currency_of
from tools.kit import clock
from tools.kit.arguments import Sum
from tools.kit.context import ToolContext
from tools.kit.members import find_member
from tools.kit.people import People
from tools.kit.results import WARNING, Proposal, Refusal
from tools.kit.views import filled
from tools.language import wording
from tools.language.phrases import _, joined, plural
from tools.language.text import key
from tools.ledger.results import Team, TermsList, TermsRow

MOST_LISTED = 20
MILLION = 1_000_000


def propose(
    ctx: ToolContext, member: Member, share: float | None, per_million: Sum | None, override: float | None, day: date
) -> Proposal:
    ctx.db.has_shown_secrets = True
    if share is None and per_million is None and override is None:
        raise Refusal(_("Give a share of the commission, a sum per million, or an override."))
    if per_million and per_million >= MILLION:
        raise Refusal(_("A sum per million must be less than a million."))
    change = TermsChange(member_id=member.id, day=day, share=share, override=override)
    if per_million:
        change.per_million_mills, change.currency = to_mills(per_million), currency_of(ctx, per_million)
    elif share is not None or per_million is not None:
        change.per_million_mills = 0
    before = agent_terms.in_force(ctx.db, member.id, day)
    after = before.after(change)
    _require_within_the_whole(ctx, member, after, day)
    result = TermsRow.of(member.name, after, day, _names_led_by(ctx, member))

    def apply() -> TermsRow:
        ctx.db.add(change)
        return result

    facts = {
        **result.view().facts,
        _("Until then"): joined(" · ", TermsRow.of(member.name, before, None, []).facts().values()),
        WARNING: joined("\n", [*_outlasted_by(ctx, member, change), *_warnings(ctx, member, result, day)]),
    }
    return Proposal(_("Set terms"), filled(facts), f"terms:{member.id}", apply)


def listed(ctx: ToolContext, people: People) -> TermsList:
    """Those of today, and those that are to come."""
    ctx.db.has_shown_secrets = True
    rows = []
    current = (each for each in members.every(ctx.db) if each.is_with_the_firm and people.include(each.id))
    for each in [people.member] if people.member else current:
        to_come = sorted({change.day for change in agent_terms.changes(ctx.db, each.id) if change.day > ctx.today})
        for day in (None, *to_come):
            terms = agent_terms.in_force(ctx.db, each.id, day or ctx.today)
            rows.append(TermsRow.of(each.name, terms, day, _names_led_by(ctx, each)))
    return TermsList(total=len(rows), results=rows[:MOST_LISTED])


def propose_team(ctx: ToolContext, leader: Member, names: Sequence[str]) -> Proposal:
    """It takes the place of the team that they had."""
    led = list(dict.fromkeys(find_member(ctx, each, past_or_present=True) for each in names if key(each) not in NOBODY))
    if leader in led:
        raise Refusal(_("{name} is the leader. Name the others.", name=leader.name))
    if above := [each for each in _leaders_above(ctx, leader) if each in led]:
        about = {"leader": leader.name, "name": above[0].name}
        raise Refusal(_("{leader} answers to {name}, and so cannot lead them. Change that team first.", **about))
    ids, result = [each.id for each in led], Team(leader=leader.name, members=[each.name for each in led])
    if sorted(before := _names_led_by(ctx, leader)) == sorted(result.members):
        raise Refusal(_("That is already recorded."))

    def apply() -> Team:
        places, had = team.places(ctx.db), set(team.led_by(ctx.db, leader.id))
        team.note_moves(ctx.db, sorted(had.difference(ids)), None, ctx.today)
        team.note_moves(ctx.db, sorted(set(ids) - had), leader.id, ctx.today)
        for member_id in ids:
            if theirs := [each for each in places if each.member_id == member_id]:
                ctx.db.change(theirs[0], leader_id=leader.id)
            else:
                ctx.db.add(TeamPlace(member_id=member_id, leader_id=leader.id))
        for place in (each for each in places if each.leader_id == leader.id and each.member_id not in ids):
            ctx.db.remove(place)
        return result

    others = {each.name: team.leader_of(ctx.db, each.id) for each in led}
    moves = [
        _("{name} leaves the team of {leader}.", name=name, leader=other.name)
        for name, other in others.items()
        if other and other is not leader
    ]
    facts = {
        **result.view().facts,
        _("Until now"): joined(", ", before),
        _("From now on"): _what_they_see(ctx, leader, before, result.members),
        WARNING: joined("\n", moves),
    }
    return Proposal(_("Set team"), filled(facts), f"team:{leader.id}", apply)


def _what_they_see(ctx: ToolContext, leader: Member, before: Sequence[str], after: Sequence[str]) -> str:
    """Only what changes. For one who runs the office, nothing does."""
    if access.of(ctx.db, leader).runs_the_office:
        return ""
    joining = joined(", ", [each for each in after if each not in before])
    leaving = joined(", ", [each for each in before if each not in after])
    sees = _("The leader sees the clients, owners and commissions of {names}.", names=joining)
    no_longer = _("The leader no longer sees the clients, owners and commissions of {names}.", names=leaving)
    return joined("\n", [sees if joining else None, no_longer if leaving else None])


def _leaders_above(ctx: ToolContext, member: Member) -> list[Member]:
    """Their leader, that one's leader, and so on."""
    chain = [member]
    while (leader := team.leader_of(ctx.db, chain[-1].id)) and leader not in chain:
        chain.append(leader)
    return chain[1:]


def _names_led_by(ctx: ToolContext, leader: Member) -> list[str]:
    return [ctx.db.one(Member, each).name for each in team.led_by(ctx.db, leader.id)]


def _require_within_the_whole(ctx: ToolContext, member: Member, terms: AgentTerms, day: date) -> None:
    """For their own deals, and for those of each agent whom they lead."""
    db, leader = ctx.db, team.leader_of(ctx.db, member.id)
    totals = [terms.share + (agent_terms.in_force(db, leader.id, day).override if leader else 0)]
    led = team.led_by(db, member.id)
    totals += [agent_terms.in_force(db, each, day).share + terms.override for each in led]
    if (total := max(totals) + ctx.org.holder_share) > 100:
        about = {"total": wording.number(round(total, 6)), "holder": wording.number(ctx.org.holder_share)}
        raise Refusal(
            _(
                "With the holder's {holder}% and any override, the shares would be {total}%: more than the whole.",
                **about,
            )
        )


def _outlasted_by(ctx: ToolContext, member: Member, change: TermsChange) -> Iterator[str]:
    """Terms that were set for a later day still hold from that day."""
    for day in sorted({each.day for each in agent_terms.changes(ctx.db, member.id) if each.day > change.day}):
        held = agent_terms.in_force(ctx.db, member.id, day, with_change=change)
        if held != held.after(change):
            pay = joined(" · ", TermsRow.of(member.name, held, None, []).facts().values())
            yield _(
                "From {day}, other terms hold: {terms}. To change those, set them from that day.",
                day=wording.day(day),
                terms=pay,
            )


def _warnings(ctx: ToolContext, member: Member, terms: TermsRow, day: date) -> Iterator[str]:
    if terms.override and not terms.team:
        yield _("{name} leads no team yet. Say who is in it, and the override will count.", name=member.name)
    since = Deal.closed_at >= clock.midnight(day, ctx.zone)
    if closed := deals.count(ctx.db, deals.sold_by(member.id), since, status=STANDING):
        yield plural(
            "{n} deal that has already closed keeps its terms.",
            "{n} deals that have already closed keep their terms.",
            closed,
        )
