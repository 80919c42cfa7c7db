"""Choosing who gets a lead, by the firm's rules."""

from collections.abc import Container, Iterable
from functools import cache, cached_property, partial
from typing import NamedTuple

from store.brokerage import absences, routing
from store.brokerage.assignments import NewLead, Way
from store.brokerage.routing import DEFAULT, Rule
from store.engine.db import Db
from store.firm import access, members
from store.firm.members import TERMINAL, Member
from tools.customers.arguments import usual_source
from tools.language.text import key


class Route(NamedTuple):
    way: Way
    agent: Member | None = None
    rule: Rule | None = None


def key_of(source: str | None) -> str:
    """The same for every spelling of a source."""
    return (key(usual_source(source)) or source) if source else DEFAULT


class Router:
    """The rules and rotas as they stand. To take turns, make one under `routing.lock`, and `save` it."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self.rules = {each.key: each for each in routing.rules(db)}
        self._last_turns: dict[int, dict[int, int]] = {}
        self._turns_taken: set[tuple[int, int]] = set()
        self._member = cache(partial(db.one, Member))  # A large firm's whole staff takes longer to read than a lead.

    @cached_property
    def _away(self) -> Container[int]:
        return absences.who_is_away(self._db)

    @cached_property
    def _managers(self) -> list[Member]:
        return [each for each in members.staff(self._db) if each.is_manager and each.surface != TERMINAL]

    def first_at_work(self, member_ids: Iterable[int]) -> Member | None:
        present = (self._member(each) for each in member_ids if each not in self._away)
        return next((each for each in present if access.takes_leads(each)), None)

    def rule_for(self, source: str | None) -> Rule | None:
        return self.rules.get(key_of(source)) or self.rules.get(DEFAULT)

    def route(self, lead: NewLead) -> Route | None:
        """None for one that no rule covers and that a person has entered: it is the whole firm's."""
        rule, has_a_channel = self.rule_for(lead.source), bool(self._db.org.lead_channel)
        if not rule:
            if has_a_channel:
                return Route(Way.CLAIM)
            return Route(Way.HELD) if lead.came_by_itself else None
        if rule.way == Way.HOLDER and lead.holder_id and (holder := self.first_at_work([lead.holder_id])):
            return Route(Way.HOLDER, holder, rule)
        rota = self._rota_of(rule)
        if agent := self._take_turn(rota):
            return Route(Way.TURN, agent, rule)
        if rota.way != Way.TURN and has_a_channel:
            return Route(Way.CLAIM, rule=rule)
        return self.to_a_manager(rule) or Route(Way.HELD, rule=rule)

    def onward(self, rule: Rule, agent_id: int | None, had_it: set[int | None]) -> Route | None:
        """To the next in the rota who has not had it. That is nobody's turn, so new leads go as they would have."""
        last_turns = self.last_turns(self._rota_of(rule))
        seats = list(last_turns)
        if agent_id in seats:
            place = seats.index(agent_id)
            seats = seats[place:] + seats[:place]
        else:
            seats.sort(key=last_turns.__getitem__)
        agent = self.first_at_work(each for each in seats if each not in had_it)
        return Route(Way.TURN, agent, rule) if agent else self.to_a_manager(rule)

    def to_a_manager(self, rule: Rule) -> Route | None:
        """The one who set the rule, or else another who is at work."""
        managers = [each for each in self._managers if each.id not in self._away]
        manager = max(managers, key=lambda each: each.id == rule.manager_id, default=None)
        return Route(Way.MANAGER, manager, rule) if manager else None

    def whose_turn(self, rule: Rule) -> Member | None:
        """Whoever has waited longest. So one who is back from leave gets the next lead, not all that they missed."""
        last_turns = self.last_turns(rule)
        return self.first_at_work(sorted(last_turns, key=last_turns.__getitem__))

    def last_turns(self, rule: Rule) -> dict[int, int]:
        if rule.id not in self._last_turns:
            self._last_turns[rule.id] = routing.last_turns(self._db, rule.id)
        return self._last_turns[rule.id]

    def save(self) -> None:
        for rule_id, member_id in sorted(self._turns_taken):
            routing.note_turn(self._db, rule_id, member_id, self._last_turns[rule_id][member_id])

    def _rota_of(self, rule: Rule) -> Rule:
        """A rule for holders that names no agents of its own falls back on the default rule."""
        has_no_rota = rule.way == Way.HOLDER and not self.last_turns(rule)
        return self.rules.get(DEFAULT, rule) if has_no_rota else rule

    def _take_turn(self, rule: Rule) -> Member | None:
        if agent := self.whose_turn(rule):
            last_turns = self.last_turns(rule)
            last_turns[agent.id] = max(last_turns.values()) + 1
            self._turns_taken.add((rule.id, agent.id))
        return agent
