"""Erasing a customer: all that refers to them, and all text that can mean nobody else."""

import re
from collections import defaultdict

from store.brokerage import customers, deals, documents, mentions, reminders, tracing
from store.brokerage.customers import Customer
from store.brokerage.documents import Upload
from store.brokerage.notes import CustomerNote
from store.brokerage.offers import Offer
from store.brokerage.reminders import Reminder
from store.brokerage.viewings import Viewing
from store.chat import approvals, outbox
from store.chat.conversations import Conversation
from store.chat.outbox import OutboxEntry
from store.engine import references
from store.engine.db import Db
from store.engine.tables import Owned
from store.firm import erasure, members
from store.firm.erasure import Writing
from tools.customers import mail, rules, strangers
from tools.customers.events import Erased
from tools.kit import hooks, uploads
from tools.kit.context import ToolContext
from tools.kit.results import WARNING, Proposal, Result
from tools.kit.views import View, filled
from tools.language import names, wording
from tools.language.phrases import _, joined
from tools.language.text import shorten
from tools.sheets import files

PHONE_DIGITS = 9  # A phone's last digits are the same however it is dialled.
MOST_LISTED = 30
_IN_ANY_SCRIPT = {
    forms[0]: f"[{''.join(forms)}]" for forms in zip("0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", strict=True)
}
_COUNTED: dict[type[Owned], str] = {
    CustomerNote: _("Notes"),
    Viewing: _("Viewings"),
    Offer: _("Offers"),
    Reminder: _("Reminders"),
}
_KEPT_NAMES: dict[str, str] = {
    "properties": _("listing"),
    "passages": _("passage of a document"),
    "members": _("member"),
    "conversations": _("conversation"),
    "reminders": _("reminder"),
}


class CustomerErased(Result):
    erased: bool

    def view(self) -> View:
        return View(text=_("The customer is erased. What was already posted in Slack, mailed or backed up is not."))


class Erasure:
    def __init__(self, ctx: ToolContext, customer: Customer) -> None:
        self._ctx, self.customer = ctx, customer
        db = ctx.db
        db.allow_slow_work()
        staff = members.every(db)
        self._strangers = strangers.to(db, customer)
        self.details = pattern_of_details(db, customer)
        self.names = _pattern_of_names(db, customer, [each.name for each in staff])
        self._following = hooks.consequences(ctx, Erased(customer))

        self._going: dict[type[Owned], set[int]] = defaultdict(set, {Customer: {customer.id}})
        self._going[Conversation] |= mentions.conversations_about(db, customer)
        self._going[Upload] |= set(documents.uploads_ending(db, (*files.SUFFIXES, uploads.QUOTATION)))
        self._to_blot: list[Writing] = []
        self._kept: set[tuple[str, int]] = set()  # Each row's table and id.
        self._sort_the_writings()

    def facts(self) -> dict[str, str]:
        """What goes and what stays. They name nobody, and asking for the card does not change them."""
        db, customer = self._ctx.db, self.customer
        going = defaultdict(set, references.going_with(db, self._going))
        counts = {label: len(going[table]) for table, label in _COUNTED.items()}
        counts[_("Sheets that wait for a card, to be sent again")] = len(going[Upload])
        counts[_("Deals, which stay without their name")] = deals.count(db, customer_id=customer.id)
        counts[_("Audit entries, made nameless")] = erasure.count_records(db, customer.id)
        kept = [joined(" ", [_KEPT_NAMES.get(name, name), str(row_id)]) for name, row_id in sorted(self._kept)]
        return {
            **{label: f"{count:,}" for label, count in counts.items() if count},
            **self._following.facts,
            **filled({_("Kept, as the name in them may be another's"): wording.some(kept, MOST_LISTED)}),
        }

    def preview(self) -> View:
        """For the terminal, which can list the conversations too."""
        db = self._ctx.db
        conversations = [db.one(Conversation, each) for each in sorted(self._going[Conversation])]
        facts = {
            "Customer": _in_full(self.customer),
            "Conversations": _listed([f"{each.id}: {shorten(each.title, 60)}" for each in conversations]) or "0",
            "Open cards in them": str(sum(len(approvals.pending_in(db, each.id)) for each in conversations)),
        }
        return View("What will go", facts=facts | self.facts(), is_card=True)

    def is_in(self, text: str) -> bool:
        return self.without_them(text) != text

    def apply(self) -> None:
        db, customer = self._ctx.db, self.customer
        db.take_write_turn(db.org.revision)
        tracing.keep(db, customer.id, self.without_them)  # First, as withdrawing their offers would move their stage.
        self._following.apply()
        viewings = references.going_with(db, self._going).get(Viewing, ())
        topics = {mail.topic(customer.id), *map(reminders.topic, viewings)}
        self._going[OutboxEntry] |= outbox.about_a_customer(db, customer.id, topics)
        erasure.empty_records(db, customer.id)
        for writing in self._to_blot:
            erasure.blot(db, writing.table, writing.row_id, self.without_them)
        references.erase(db, self._going)

    def without_them(self, text: str) -> str:
        return self.names.sub(lambda found: "erased" if found["theirs"] else found[0], self.details.sub("erased", text))

    def _sort_the_writings(self) -> None:
        """A full name alone means them, unless it comes from someone who cannot have known them."""
        authors: dict[int | None, set[str | None]] = defaultdict(set)
        naming: list[tuple[Writing, bool]] = []
        for writing in erasure.writings(self._ctx.db):
            authors[writing.conversation_id].add(writing.author)
            text = writing.text.replace("\\n", " ")  # It may be JSON.
            has_a_detail = bool(self.details.search(text))
            if has_a_detail or any(each["theirs"] for each in self.names.finditer(text)):
                naming.append((writing, has_a_detail))
        for writing, has_a_detail in naming:
            wrote = authors[writing.conversation_id] if writing.conversation_id else {writing.author}
            is_anothers = wrote != {None} and wrote - {None} <= self._strangers
            self._sort(writing, means_them=has_a_detail or not is_anothers)

    def _sort(self, writing: Writing, *, means_them: bool) -> None:
        table, row_id = (Conversation, writing.conversation_id) if writing.conversation_id else writing[:2]
        if table.if_it_names_the_erased == "stay" or not means_them:
            if row_id not in self._going[table]:
                self._kept.add((table.__tablename__, row_id))
        elif table is Conversation or table.if_it_names_the_erased == "go":
            self._going[table].add(row_id)
        elif row_id not in self._going[table]:
            self._to_blot.append(writing)


def propose(ctx: ToolContext, customer: Customer) -> Proposal:
    """The card names them, and what is kept of it does not."""
    found, db = Erasure(ctx, customer), ctx.db
    db.has_shown_secrets = True

    def apply() -> CustomerErased:
        Erasure(ctx, customer).apply()  # Afresh, as the conversation that asked has just been emptied, and so stays.
        db.forget_changes()
        db.journal.append({"table": "customers", "before": None, "after": {"erased": 1}})
        return CustomerErased(erased=True)

    facts: dict[str, str] = {
        _("Customer"): f"#{customer.id}",
        _("What goes"): _(
            "Their record, and every conversation with me about them, this one too, with its open cards. "
            "So do the model's copies of those, and the older copies of the database that upgrades left."
        ),
        **found.facts(),
        _("What stays"): _("Reports go on counting them, with no name, but not as a client who is open or waiting."),
        _("Out of my reach"): _("What was already posted in Slack, mailed or backed up."),
        WARNING: _("This cannot be undone."),
    }
    named: dict[str, str] = {_("Customer"): _in_full(customer)}
    return Proposal(_("Erase customer"), facts, f"erase:{customer.id}", apply, off_the_record=named, erases=found.is_in)


def _in_full(customer: Customer) -> str:
    return joined(", ", [customer.name, wording.phone(customer.phone), customer.email])


def contacts(db: Db, customer: Customer, kind: str) -> set[str]:
    """Those that they have, and have had."""
    present = [getattr(customer, name) for name, its_kind in rules.CONTACTS.items() if its_kind == kind]
    former = [each.value for each in customers.aliases(db, customer_id=customer.id, kind=kind)]
    return set(filter(None, [*present, *former]))


def pattern_of_details(db: Db, customer: Customer) -> re.Pattern[str]:
    """Their phones however they are typed, and their emails, but for any that another customer has."""
    options = []
    for phone in contacts(db, customer, "phone"):
        if set(customers.with_phone(db, phone)) <= {customer}:
            digits = (_IN_ANY_SCRIPT[each] for each in phone[1:][-PHONE_DIGITS:])
            options.append(r"[ .()-]{0,2}".join(digits) + r"(?!\d)")
    for email in contacts(db, customer, "email"):
        if set(customers.with_email(db, email)) <= {customer}:
            options.append(rf"(?<![\w.+-]){re.escape(email)}(?![\w-]|\.\w)")
    return re.compile("|".join(options) or "(?!)", re.IGNORECASE)


def _pattern_of_names(db: Db, customer: Customer, colleagues: list[str]) -> re.Pattern[str]:
    """Each full name of theirs that nobody else has. A longer name that holds one matches without `theirs`."""
    theirs, longer = [], []
    for name in contacts(db, customer, "name") - {rules.NO_NAME}:
        alike = customers.names_sounding_like(db, names.sounds(name), None)
        holding = [each for each in (*alike, *colleagues) if name.casefold() in each.casefold()]
        same = [each for each in holding if len(each) == len(name)]
        namesakes = set(customers.named(db, same, list(map(rules.sound_of, same)), None, 2)) - {customer}
        if len(name.split()) > 1 and not namesakes and not set(same) & set(colleagues):
            theirs.append(re.escape(name))
            longer += [re.escape(each) for each in holding if each not in same and each != customer.name]
    own = "|".join(sorted(theirs, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{'|'.join([*longer, f'(?P<theirs>{own})'])})(?!\w)", re.IGNORECASE)


def _listed(lines: list[str]) -> str:
    return joined("\n", [*lines[:MOST_LISTED], wording.and_more(len(lines) - MOST_LISTED)])
