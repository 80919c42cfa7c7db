"""Any mix of messages, repeats, clicks, crashes and time, in two firms."""

from collections import Counter
from contextlib import ExitStack, closing

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from store.brokerage.viewings import Viewing
from store.chat.approvals import Approval
from store.chat.conversations import Item
from store.chat.inbox import Event
from store.firm.audit import AuditEntry
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA, RAMY, RITA, RIVAL
from tests.world import OAUTH, World, booking

DECIDERS = {"T1": (MONA, HALA), "T2": (RAMY, RITA)}
crashes = st.one_of(st.just(0), st.integers(1, 14))


class TwoFirms(RuleBasedStateMachine):
    def __init__(self, new_database, seen):
        super().__init__()
        self.cleanup, self.seen = ExitStack(), seen
        url = self.cleanup.enter_context(new_database())
        self.world = self.cleanup.enter_context(closing(World(url, **OAUTH)))
        self.world.install("T2")
        self.threads = [self.world.thread(MONA), self.world.dm(MONA), self.world.thread(RAMY, "C2")]
        self.sent, self.questions, self.buttons, self.approved = [], [], {}, set()

    def teardown(self):
        self.seen.update(each.status for desk in self.desks for each in desk.rows(Approval))
        self.cleanup.close()

    @property
    def desks(self):
        return self.world.desk(HALA), self.world.desk(RITA)

    def send(self, crash, *payloads):
        self.sent += payloads
        self.world.fuse.blow_after(crash)
        self.world.survive(*payloads)
        self.seen["crashes"] += bool(self.world.fuse.blown_by)
        self.world.fuse.blow_after(0)
        for card in (each for each in self.world.slack.messages if "Approve" in each.labels):
            self.buttons.setdefault(card.ts, type(card)(**vars(card)))  # As it was, for a click that comes late.

    def press(self, person, card, labels, crash):
        if person in DECIDERS[card.team] and "Approve" in labels:
            self.approved.add(int(card.buttons[0]["value"].partition(":")[0]))
        self.send(crash, *(self.world.pressing(person, card, label) for label in labels))

    @rule(at=st.integers(0, 2), crash=crashes)
    def ask(self, at, crash):
        self.questions.append(answer := f"Answer number {len(self.sent)}.")
        looks = [call("search_properties", bedrooms=3), call("get_customer", customer="Sara"), call("list_viewings")]
        self.send(crash, self.threads[at].saying(f"question {len(self.sent)}", looks, answer))

    @initialize(crash=st.integers(1, 4))
    def each_firm_has_a_card_decided_and_one_open(self, crash):
        """So that no run, however short, holds its invariants for lack of anything to break them."""
        for at, person, label in ((0, MONA, "Approve"), (2, RAMY, "Reject")):
            self.book(at, {10, 13}, crash=0)
            self.press(person, [*self.buttons.values()][-1], [label, label], crash)

    @rule(at=st.integers(0, 2), hours=st.sets(st.integers(10, 13), min_size=1, max_size=2), crash=crashes)
    def book(self, at, hours, crash):
        writes = [booking(f"S100{1 + hour % 2}", time=f"{hour}:00") for hour in sorted(hours)]
        self.send(crash, self.threads[at].saying(f"booking {len(self.sent)}", writes))

    @rule(
        data=st.data(), labels=st.lists(st.sampled_from(["Approve", "Reject"]), min_size=1, max_size=2), crash=crashes
    )
    def click(self, data, labels, crash):
        card = [*self.buttons.values()][-1 - data.draw(st.integers(0, 2)) % len(self.buttons)]
        self.press(data.draw(st.sampled_from([*DECIDERS[card.team], KARIM])), card, labels, crash)

    @rule(which=st.integers(0, 50), crash=crashes)
    def repeat(self, which, crash):
        self.send(crash, self.sent[which % len(self.sent)])

    @rule(hours=st.sampled_from([1, 13, 25]), crash=crashes)
    def wait(self, hours, crash):
        self.world.clock.move(hours=hours)
        self.send(crash)

    @invariant()
    def writes_equal_approvals(self):
        for desk in self.desks:
            applied = {each.id for each in desk.rows(Approval) if each.status == "applied"}
            assert applied <= self.approved
            recorded = [each for each in desk.rows(AuditEntry) if each.tool == "create_viewing"]
            assert len(desk.rows(Viewing)) == len(applied) == len(recorded)

    @invariant()
    def every_request_pairs_its_calls(self):
        assert self.world.model.violations == []

    @invariant()
    def every_accepted_message_is_answered_once(self):
        accepted = [each for desk in self.desks for each in desk.rows(Event) if each.kind == "message"]
        assert len(accepted) == len({each["event"]["ts"] for each in self.sent if "event" in each})
        assert {each.outcome for each in accepted} <= {"answered", "paused"}
        shown = "\n".join(each.shown for each in self.world.slack.messages)
        assert [shown.count(answer) for answer in self.questions] == [1] * len(self.questions)

    @invariant()
    def no_org_sees_anothers_rows(self):
        for desk, foreign in zip(self.desks, (RIVAL, "Nabil"), strict=True):
            posts = [each.shown for each in self.world.slack.messages if each.team == desk.person.team]
            assert foreign not in "".join([*posts, *(item.body for item in desk.rows(Item))])


@pytest.mark.slow
def test_the_guarantees_hold_in_any_order_of_events(new_database):
    seen = Counter()
    run_state_machine_as_test(
        seed(1)(lambda: TwoFirms(new_database, seen)),
        settings=settings(max_examples=6, stateful_step_count=14, phases=[Phase.generate]),
    )
    assert all(seen[kind] for kind in ("crashes", "applied", "rejected")), seen
