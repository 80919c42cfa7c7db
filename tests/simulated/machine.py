"""Agents, a leader, an admin and a manager use every tool that writes. After each step the firm must add up."""

import io
import os
from collections import Counter
from contextlib import ExitStack, redirect_stdout
from datetime import timedelta
from itertools import zip_longest
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from bot.cli import erase
from bot.work import notices
from store.brokerage import links
from store.engine import backup
from store.engine.database import Database, connect
from store.firm.access import Rank
from tests.firm import CAIRO, HALA, Clock
from tests.simulated import accounts, counting, erasing, money_reports, recount, rights, routing, tenancies
from tests.simulated.firm import AGENTS, POLICY, RANIA, Firm, markers
from tests.simulated.moves import Moves
from tools.imports import syncing
from tools.kit.invoke import invoke
from tools.kit.registry import discover

WRITES = [tool for tool in discover() if tool.is_a_write]
# How often each thing is done, against 1 for any other tool.
HABITS = {
    **dict.fromkeys(("edit_a_sheet", "look", "update_customer", "create_viewing", "create_offer"), 24),
    **dict.fromkeys(("create_customer", "update_property", "import_listings", "wait"), 16),
    **dict.fromkeys(("accept_offer", "close_deal", "undo_import", "sync", "merge_customers", "record_payment"), 10),
    **dict.fromkeys(("cancel_offer", "update_deal", "create_property", "reschedule_viewing", "cancel_viewing"), 6),
    **dict.fromkeys(("hand_over", "claim_lead", "record_outcome", "set_reminder", "import_twice", "link_sheet"), 5),
    **dict.fromkeys(("import_and_undo", "import_customers", "counter_offer", "note_enquiry", "take_from_sheet"), 4),
    **dict.fromkeys(("renew_tenancy", "end_tenancy", "update_tenancy", "update_cheque", "import_tenancies"), 4),
    **dict.fromkeys(("set_team", "set_role", "restrict_document"), 3),
    **dict.fromkeys(("record_spend", "register_customer"), 3),
    **dict.fromkeys(("set_routing", "log_call", "set_away", "assign_customers"), 4),
    "a_lead_arrives": 12,
    "erase": 2,
    "back_up_and_restore": 1,
}
CHOICES = {tool.name: 1 for tool in WRITES} | HABITS
# What an undo need not put back: when a row was last written, and its place in the list of what is new.
BOOKKEEPING = ("revision", "was_mills", "checked_at")
# Given a day, these are dated corrections. Nothing else may change a past day's money.
BACKDATING = ("close_deal", "update_deal", "record_payment")
FINAL = (
    "Viewings that will be cancelled",
    "Viewings that get the new address",
    "Offers",
    "Offers that will be withdrawn",
)


class SimulatedFirm(RuleBasedStateMachine):
    new_database = None  # Gives a context with the address of a copy of the furnished firm.
    done = Counter()  # Over all runs: what was tried, and whether it was refused.

    def __init__(self):
        super().__init__()
        self._stack = ExitStack()
        self._url, self._clock = self._stack.enter_context(type(self).new_database()), Clock()
        self._home = Path(self._stack.enter_context(TemporaryDirectory()))
        self.firm, self._credit, self._erased = Firm(Database(self._url, self._clock)), recount.Credit(), set()
        self._first_day = self._today - timedelta(30)
        self._losses, self._rows_last_checked = {}, None
        self._past = {}  # By report and agent: a last day that is over, and what was reported up to it.

    def teardown(self):
        self.firm.database.close()
        self._stack.close()

    @initialize(seed=st.integers(0, 2**32))
    def open_for_business(self, seed):
        self._seed, chance = seed, Random(seed)
        for _edit in range(16):
            Moves(self.firm, HALA, chance).edit_a_sheet()
        for sheet in (self.firm.stock, self.firm.clients):
            self.firm.use(HALA, "import_listings", file=self.firm.upload(sheet.name, sheet.content))
        self._steps = 0
        self.firm.read()
        self._check(chance)

    @rule(seed=st.integers(0, 2**32))
    def step(self, seed):
        """One seed decides the step, as Hypothesis alone would mostly draw the first of each choice."""
        self._steps += 1
        chance = Random(f"{self._seed} {self._steps} {seed}")
        [name] = chance.choices(list(CHOICES), list(CHOICES.values()))
        has_changed = getattr(self, f"_{name}")(chance) if hasattr(self, f"_{name}") else self._write(name, chance)
        self.done[name, bool(has_changed)] += 1
        if has_changed:
            self._check(chance, after_sharing_out=name == "assign_customers")

    @property
    def _today(self):
        return self._clock().astimezone(CAIRO).date()

    def _use(self, person, name, arguments, typed=""):
        note(f"{person.name}: {name} {arguments}")
        firm, before = self.firm, self._viewer(person)
        result, shown = firm.use(person, name, **arguments)
        if "error" not in result and (discover().find(name).is_a_write or name == "share_listings"):
            firm.read()
        rights.check(before, self._viewer(person), shown, firm.markers_in(shown) - markers(arguments, typed))
        return result

    def _viewer(self, person):
        return rights.Viewer(self.firm.rows, self.firm.member(person))

    def _write(self, name, chance):
        needs = discover().find(name).needs
        office = (HALA,) if needs == Rank.MANAGER else (HALA, HALA, RANIA)
        is_the_offices = chance.random() < (0.9 if needs >= Rank.ADMIN else 0.6 if needs == Rank.LEADER else 0.2)
        person = chance.choice(office if is_the_offices else AGENTS)
        viewer, agents = self._viewer(person), self._agents_of_clients()
        moves = Moves(self.firm, person, chance)
        arguments = getattr(moves, name)()
        is_a_hand_over = name == "hand_over" or (
            name == "update_customer" and "agent" in arguments and agents.get(arguments["customer"])
        )
        is_a_hand_over = is_a_hand_over and not routing.a_manager_has_a_lead(self.firm.rows)
        past = self._past_figures() if is_a_hand_over else None
        result = self._use(person, name, arguments, moves.typed)
        if "error" in result:
            assert "no such argument" not in result["error"], "The move is wrong, and so tries nothing."
            return False
        if name in BACKDATING and "day" in arguments:
            self._past.clear()
        assert not is_a_hand_over or self._past_figures() == past
        if name in ("hand_over", "update_customer", "assign_customers"):
            moved = ((agents[each], now) for each, now in self._agents_of_clients().items() if now != agents[each])
            assert all(viewer.may_reassign(*each) for each in moved)
        if name == "update_customer" and "stage" in arguments:
            assert result["stage"] == arguments["stage"]
        return True

    def _agents_of_clients(self):
        return {str(each["id"]): each["agent_id"] for each in self.firm.rows["customers"]}

    def _look(self, chance):
        person = chance.choice((*AGENTS, RANIA))
        moves = Moves(self.firm, person, chance)
        name, arguments = moves.a_look_at_money() if chance.random() < 0.3 else moves.a_read()
        result = self._use(person, name, arguments)
        if (name, arguments) == ("list_customers", {}):
            assert result["total"] == len(self._viewer(person).clients())

    def _a_lead_arrives(self, chance):
        note("a lead arrives")
        Moves(self.firm, HALA, chance).a_lead_arrives()
        self.firm.read()
        return True

    def _edit_a_sheet(self, chance):
        Moves(self.firm, HALA, chance).edit_a_sheet()

    def _import(self, seed):
        return self._use(HALA, "import_listings", Moves(self.firm, HALA, Random(seed)).import_listings())

    def _import_tenancies(self, chance):
        file = self.firm.upload("tenancies.csv", Moves(self.firm, HALA, chance).sheet_of_tenancies())
        return "error" not in self._use(HALA, "import_listings", {"file": file})

    def _import_twice(self, chance):
        seed = chance.random()
        if "error" in self._import(seed):
            return False
        before, again = self._snapshot(), self._import(seed)
        assert (again.get("new", 0), again.get("changed", 0), self._snapshot()) == (0, 0, before)
        return True

    def _import_and_undo(self, chance):
        before, result = self._snapshot(), self._import(chance.random())
        if "error" in result:
            return False
        self._check_the_notices()
        assert "error" not in self._use(HALA, "undo_import", {"id": result["id"]})
        after = self._snapshot()
        assert after == before or result["card"].keys() & FINAL, _differences(before, after)
        return True

    def _sync(self, _chance):
        """With nobody to click, it does nothing that cannot be undone."""
        firm, caller = self.firm, self.firm.caller(HALA)
        before = self._what_is_final()
        for link in firm.run(caller, links.every):
            note("the linked sheet is read")
            firm.run(caller, lambda db, link=link: syncing.sync(db, caller, link.id))
            firm.read()
            assert self._what_is_final() == before
            return True
        return False

    def _what_is_final(self):
        """A new address may raise a viewing's sequence, for its agent's own calendar."""
        rows = self.firm.rows
        viewings = [_without({"sequence"}, each) for each in rows["viewings"]]
        return viewings, rows["offers"], self.firm.mails_to_clients()

    def _wait(self, chance):
        firm = self.firm
        self._clock.move(hours=chance.choice((1, 5, 24, 60)))
        note(f"it is now {self._clock()}")
        for reminder in (each for each in firm.rows["reminders"] if each["due_at"] <= self._clock()):
            firm.run(None, lambda db, reminder=reminder: notices.fire(db, reminder["id"], POLICY))
        firm.read()
        return True

    def _erase(self, chance):
        if not (clients := self.firm.rows["customers"]):
            return False
        client = chance.choice(clients)
        others = (recount.of_a_client(self.firm.rows, each) for each in clients if each is not client)
        theirs = recount.of_a_client(self.firm.rows, client).difference(*others)
        note(f"customer {client['id']} is erased")
        period = {"day": str(self._first_day), "until": str(self._today + timedelta(5))}
        agent = chance.choice(AGENTS)
        scopes = [(whose, days) for whose in (None, agent) for days in ({}, period)]
        before = [self._every_report(*each) for each in scopes]
        settings = {"SIMSAR_DATABASE_URL": self._url, "SIMSAR_HOME": str(self._home)}
        on_our_clock = patch("bot.app.wiring.Database", lambda url: Database(url, self._clock))
        with patch.dict(os.environ, settings), on_our_clock, redirect_stdout(io.StringIO()):
            erase.erase("customer", str(client["id"]), HALA.team, yes=True)
        left = self.firm.every_byte().lower()
        places = [left[max(0, at - 200) : at + 50] for each in theirs if (at := left.find(each)) >= 0]
        assert not places, places
        self._erased |= {each for each in theirs if each.isdecimal()}
        self.firm.read()
        for (whose, days), reports in zip(scopes, before, strict=True):
            is_theirs = not whose or self.firm.member(whose)["id"] == client["agent_id"]
            is_in_hand = is_theirs and not days and client["stage"] not in recount.CLOSED
            erasing.check(reports, self._every_report(whose, days), client["stage"] if is_in_hand else None)
        return True

    def _every_report(self, agent, days):
        asked = {"agent": agent and agent.id, **days}
        tool, caller = discover().find("get_report"), self.firm.caller(HALA)

        def each_report(db):
            kinds = [about for about in erasing.REPORTS if not (agent and about == "vat")]
            return {about: invoke(db, caller, tool, asked | {"about": about}).as_json() for about in kinds}

        return self.firm.run(caller, each_report)

    def _back_up_and_restore(self, _chance):
        firm, file, before = self.firm, self._home / "firm.backup", self.firm.rows
        backup.write(firm.database.engine, file, self._clock(), lambda _fraction: None)
        firm.database.close()
        with backup.checked(file, self._home) as copy:
            backup.restore(copy.engine, engine := connect(self._url), self._home, lambda _fraction: None)
        engine.dispose()
        file.unlink()
        firm.database = Database(self._url, self._clock)
        firm.read()
        assert firm.rows == before
        return True

    def _snapshot(self):
        tables = ("members", "properties", "customers", "aliases", "notes", "viewings", "offers", "deals")
        tables += ("enquiries", "losses")
        rows = self.firm.rows
        return {table: [_without(BOOKKEEPING, row) for row in rows[table]] for table in tables}

    def _reported(self, agent, last_day):
        asked = {"day": self._first_day.isoformat(), "until": last_day.isoformat(), "agent": agent and agent.id}
        tool, caller = discover().find("get_report"), self.firm.caller(HALA)

        def each_report(db):
            kinds = ("pipeline", "sources", "agents")
            return {about: invoke(db, caller, tool, asked | {"about": about}).as_json() for about in kinds}

        return {about: recount.as_reported(about, each) for about, each in self.firm.run(caller, each_report).items()}

    def _past_figures(self):
        yesterday = self._today - timedelta(1)
        return [
            (self._reported(each, yesterday), self._money("deals", each, self._first_day, yesterday)) for each in AGENTS
        ]

    def _money(self, about, agent, first_day, last_day):
        asked = {"about": about, "day": str(first_day), "until": str(last_day), "agent": agent and agent.id}
        tool, caller = discover().find("get_report"), self.firm.caller(HALA)
        return money_reports.as_reported(self.firm.run(caller, lambda db: invoke(db, caller, tool, asked).as_json()))

    def _check_the_money(self, chance, agent, agent_id):
        """One report of the four at each step, over some days, and one of past days against what it said before."""
        about, today = chance.choice(("owed", *money_reports.DATED)), self._today
        first_day = chance.choice((self._first_day, today - timedelta(3), today))
        days = first_day, max(first_day, today + timedelta(chance.choice((-1, 0, 5))))
        assert self._money(about, agent, *days) == money_reports.recounted(
            about, self.firm.rows, agent_id, *days, today
        )
        if about in money_reports.DATED:
            yesterday = today - timedelta(1)
            last_day, before = self._past.get((about, agent), (yesterday, None))
            now = self._money(about, agent, self._first_day, last_day)
            assert before in (None, now)
            if last_day < yesterday:
                now = self._money(about, agent, self._first_day, yesterday)
            self._past[about, agent] = yesterday, now

    def _check_the_leads(self, chance, agent, agent_id):
        rows, about = self.firm.rows, chance.choice(("campaigns", "lost"))
        self._losses = counting.check_losses(rows, self._losses)
        days = (
            chance.choice((self._first_day, self._today - timedelta(2))),
            self._today - timedelta(chance.choice((0, 1))),
        )
        asked = {
            "about": about,
            "day": str(days[0]),
            "until": str(days[1]),
            "agent": agent and agent.id,
            "by": "source",
        }
        reported = counting.as_reported(about, self.firm.use(HALA, "get_report", **asked)[0])
        if about == "lost":
            assert reported == counting.lost(rows, agent_id, *days)
        else:
            recounted = counting.campaigns(rows, self._credit, agent_id, *days, self._clock())
            assert dict(reported) == pytest.approx(dict(recounted), abs=0.1)

    def _check_the_notices(self):
        """What people are told unasked is held to their rights too."""
        rows, before = self.firm.rows, self._rows_last_checked or self.firm.rows
        for user_id, shown in self.firm.new_notices():
            if '"title":"Handed over to' in shown:  # It comes later, and names those who were theirs.
                continue
            viewers = [
                rights.Viewer(each, next(row for row in each["members"] if row["user_id"] == user_id))
                for each in (before, rows)
            ]
            rights.check(*viewers, shown, self.firm.markers_in(shown) - viewers[0].names_lent())
        self._rows_last_checked = rows

    def _check(self, chance, *, after_sharing_out=False):
        firm = self.firm
        accounts.check(firm.rows)
        recount.check_statuses(firm.rows)
        tenancies.check(firm.rows)
        routing.check(firm.rows)
        recount.check_stages(firm.rows, self._clock())
        phones = markers(*(each[name] for each in firm.rows["customers"] for name in ("phone", "other_phone")))
        assert not phones & self._erased
        self._credit.watch(firm.rows, after_sharing_out=after_sharing_out)
        self._check_the_notices()
        agent, last_day = chance.choice((None, *AGENTS)), self._today + timedelta(5)
        agent_id = agent and firm.member(agent)["id"]
        assert self._reported(agent, last_day) == recount.reports(
            firm.rows, self._credit, agent_id, self._first_day, last_day
        )
        self._check_the_leads(chance, agent, agent_id)
        if firm.rows["ledger"]:
            self._check_the_money(chance, agent, agent_id)


def _without(names, row):
    return {name: value for name, value in row.items() if name not in names}


def _differences(before, after):
    pairs = (pair for table in before for pair in zip_longest(before[table], after[table], fillvalue={}))
    return [
        {name: (then.get(name), now.get(name)) for name in then | now if then.get(name) != now.get(name)}
        for then, now in pairs
        if then != now
    ]
