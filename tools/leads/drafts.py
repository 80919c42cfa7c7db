"""What a message from, or about, a new client says of them. It is a first guess, for an agent to correct."""

import re

from store.engine.tables import Json
from tools.kit.views import Action, filled
from tools.language import emails, phones, speech
from tools.language.message import Message
from tools.language.phrases import _
from tools.language.text import fold, one_line, shorten

LONGEST_NOTE = 1500
_LABELLED_NAME = re.compile(r"(?:\bname|الاسم)\s*:\s*([^\W\d_][^\d\n,،;:|]{1,60})", re.IGNORECASE)
_LONGEST_NAME = 3


def lead_in(text: str) -> Json:
    """As `create_customer` takes it."""
    text = text[: 2 * LONGEST_NOTE]
    phone, email = phones.IN_TEXT.search(text), emails.IN_TEXT.search(text)
    found = {"name": _name_in(text), "phone": phone and fold(phone[0]), "email": email and email[0]}
    return filled(found | {"note": shorten(one_line(text), LONGEST_NOTE)})


def form_for(text: str, longest_note: int = LONGEST_NOTE) -> Action:
    lead = lead_in(text)
    if "note" in lead:
        lead["note"] = shorten(lead["note"], longest_note)
    return Action(_("Save as lead"), "create_customer", lead, asks=["name", "phone", "email", "source", "note"])


def _name_in(text: str) -> str | None:
    """After a label, or else the first given name that we know, with the names that follow it."""
    if labelled := _LABELLED_NAME.search(text):
        return labelled[1].strip()
    message = Message(text)
    for start, word in enumerate(message.words):
        if speech.is_name(word.key) and not word.term and message.term(start - 1) != "hello":
            end = start + 1
            while end - start < _LONGEST_NAME and _continues_a_name(message, end):
                end += 1
            return message.typed(range(start, end))
    return None


def _continues_a_name(message: Message, at: int) -> bool:
    if at == len(message.words) or message.words[at].term or "\n" in message.typed([at - 1, at]):
        return False
    return speech.is_name(message.key(at)) or message.typed([at]).istitle()
