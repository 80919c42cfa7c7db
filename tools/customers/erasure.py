"""Erasing a customer: all that is linked to them, and free text that can mean nobody else."""

import re
from collections.abc import Iterable

from store.brokerage import customers, deals, mentions, offers, reminders, viewings
from store.brokerage.customers import Customer
from store.chat import approvals
from store.chat.conversations import Conversation
from store.chat.outbox import OutboxEntry
from store.engine.database import to_json
from store.engine.db import Db
from store.firm import erasure, members
from store.firm.erasure import Traces, Writing
from tools.customers import mail
from tools.kit.views import View, filled
from tools.language import names
from tools.language.text import fold, shorten

# A phone's last digits are the same however it is dialled.
PHONE_DIGITS = 9
MOST_LISTED = 30


class Erasure:
    def __init__(self, db: Db, customer: Customer) -> None:
        self._db, self.customer = db, customer
        db.allow_slow_work()
        staff = members.every(db)
        self._could_mean_them = {
            each.user_id for each in staff if each.is_manager or customer.agent_id in (None, each.id)
        }
        self._details = _pattern_of_details(db, customer)
        self._name = _pattern_of_name(db, customer, [each.name for each in staff])
        self._viewings = viewings.between(db, None, customer_id=customer.id)
        self._topics = {mail.topic(customer.id), *(reminders.topic(each.id) for each in self._viewings)}
        self.traces = Traces(
            conversations=mentions.conversations_about(db, customer) | self._about_them(erasure.in_conversations(db)),
            reminders=self._about_them(erasure.in_reminders(db))
            | {each.id for each in reminders.matching(db, kind="follow_up", customer_id=customer.id)},
            posts={each.id for each in erasure.posts_outside_conversations(db) if self._is_their_post(each)},
            records=erasure.records_about(db, customer) | self._about_them(erasure.in_records(db)),
            strays=self._about_them(erasure.in_strays(db)),
        )

    def preview(self) -> View:
        db, customer, traces = self._db, self.customer, self.traces
        going = [db.one(Conversation, each) for each in sorted(traces.conversations)]
        name = fold(customer.name)
        naming = {each.row_id for each in erasure.in_conversations(db) if name in fold(each.text)}
        facts = {
            "Customer": ", ".join(filter(None, (customer.name, customer.phone, customer.email))),
            "Viewings": str(len(self._viewings)),
            "Offers": str(len(offers.matching(db, customer_id=customer.id))),
            "Deals, which stay without their name": str(deals.count(db, customer_id=customer.id) or ""),
            "Follow-ups": str(len(traces.reminders)),
            "Conversations": _listed([f"{each.id}: {shorten(each.title, 60)}" for each in going]) or "0",
            "Open cards in them": str(sum(len(approvals.pending_in(db, each.id)) for each in going)),
            "Records of changes": f"{len(traces.records)}, which keep only who acted and when",
            "Kept, as the name in them may be another's": _listed(
                [f"conversation {each}" for each in sorted(naming - traces.conversations)]
            ),
        }
        return View("What will go", facts=filled(facts), is_card=True)

    def apply(self) -> None:
        erasure.erase(self._db, self.customer, self.traces)
        if name := self._name:
            erasure.blot_out(self._db, self.customer.name, lambda fact: name.sub(_erased, fact))

    def _about_them(self, writings: Iterable[Writing]) -> set[int]:
        return {each.row_id for each in writings if self._means_them(each.text, each.author)}

    def _means_them(self, text: str, author: str | None) -> bool:
        text = text.replace("\\n", " ")  # It may be JSON.
        if self._details and self._details.search(fold(text)):
            return True
        found = self._name.finditer(text) if self._name and author in self._could_mean_them else ()
        return any(each["theirs"] for each in found)

    def _is_their_post(self, entry: OutboxEntry) -> bool:
        if entry.topic in self._topics or self.customer.id in entry.post.get("customers", ()):
            return True
        if entry.topic or entry.post.get("customers"):
            return False  # It is linked to somebody else.
        return self._means_them(to_json(entry.post), entry.address["user"])


def _pattern_of_details(db: Db, customer: Customer) -> re.Pattern[str] | None:
    """Their phone however it is typed, and their email unless another customer shares it."""
    options = []
    for phone in filter(None, (customer.phone, customer.other_phone)):
        options.append(r"[ .()-]{0,2}".join(phone[1:][-PHONE_DIGITS:]) + r"(?!\d)")
    if customer.email and len(customers.with_email(db, customer.email)) == 1:
        options.append(rf"(?<![\w.+-]){re.escape(fold(customer.email))}(?![\w-]|\.\w)")
    return re.compile("|".join(options)) if options else None


def _pattern_of_name(db: Db, customer: Customer, colleagues: list[str]) -> re.Pattern[str] | None:
    """None for a first name alone, or a name that two people have. Longer names that hold it match without `theirs`."""
    alike = customers.names_sounding_like(db, names.sounds(customer.name), None)
    holding = [each for each in (*alike, *colleagues) if customer.name.casefold() in each.casefold()]
    longer = [each for each in holding if len(each) > len(customer.name)]
    is_shared = (
        len(holding) - len(longer) > 1 or len(customers.named(db, [customer.name], [customer.sound], None, 2)) > 1
    )
    if is_shared or len(customer.name.split()) < 2:
        return None
    options = [*map(re.escape, longer), f"(?P<theirs>{re.escape(customer.name)})"]
    return re.compile(rf"(?<!\w)(?:{'|'.join(options)})(?!\w)", re.IGNORECASE)


def _erased(found: re.Match[str]) -> str:
    return "erased" if found["theirs"] else found[0]


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - MOST_LISTED:,} more"] if len(lines) > MOST_LISTED else []
    return "\n".join(lines[:MOST_LISTED] + more)
