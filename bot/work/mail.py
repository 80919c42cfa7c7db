"""Sending mail over SMTP."""

import asyncio
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from urllib.parse import unquote, urlsplit

from icalendar import Calendar, Event

from bot.work.delivery import Later, Undeliverable
from store import outbox
from store.posts import Invitation, Mail
from store.tables import Parcel
from tools.language.text import one_line

TIMEOUT = 20
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Mailer:
    def __init__(self, url: str, sender: str) -> None:
        self._url = urlsplit(url)
        name, address = parseaddr(sender)
        self._sender = Address(name, addr_spec=address)

    async def send(self, parcel: Parcel, *, in_doubt: bool) -> None:
        _, mail = outbox.unpack(parcel)
        assert isinstance(mail, Mail)
        await asyncio.to_thread(self._submit, self._compose(parcel, mail))

    @contextmanager
    def connect(self) -> Iterator[smtplib.SMTP]:
        """Encrypted from the start for smtps, and by STARTTLS wherever it is offered."""
        url, host = self._url, self._url.hostname or ""
        try:
            if url.scheme == "smtps":
                server: smtplib.SMTP = smtplib.SMTP_SSL(
                    host, url.port or 465, timeout=TIMEOUT, context=ssl.create_default_context()
                )
            else:
                server = smtplib.SMTP(host, url.port or 587, timeout=TIMEOUT)
            with closing(server):
                server.ehlo()
                if url.scheme == "smtp" and server.has_extn("starttls"):
                    server.starttls(context=ssl.create_default_context())
                elif url.scheme == "smtp" and url.username and host not in LOOPBACK:
                    raise Undeliverable("the mail server offers no encryption for the password")
                if url.username:
                    server.login(unquote(url.username), unquote(url.password or ""))
                yield server
                with suppress(OSError):  # The mail has been accepted, whatever becomes of the goodbye.
                    server.quit()
        except smtplib.SMTPRecipientsRefused as error:
            raise _by_code(next(iter(error.recipients.values()))[0], "the mail server refused the address") from None
        except smtplib.SMTPResponseException as error:
            raise _by_code(error.smtp_code, "the mail server refused") from None
        except OSError as error:
            raise Later(f"the mail server could not be reached ({type(error).__name__})") from None

    def _submit(self, message: EmailMessage) -> None:
        with self.connect() as server:
            server.send_message(message)

    def _compose(self, parcel: Parcel, mail: Mail) -> EmailMessage:
        message = EmailMessage()
        message["From"] = self._sender
        message["To"] = Address(_header(mail.name), addr_spec=mail.to)
        message["Subject"] = _header(mail.subject)
        message["Date"] = format_datetime(parcel.created_at)
        # The same for every attempt, so that a mailbox can drop a repeat.
        message["Message-ID"] = f"<{parcel.key}@{self._sender.domain}>"
        message.set_content(mail.body, cte="quoted-printable")
        if mail.invitation:
            method = "CANCEL" if mail.invitation.cancelled else "REQUEST"
            calendar = self._calendar(parcel, mail, mail.invitation, method)
            message.add_alternative(calendar, subtype="calendar", params={"method": method}, cte="base64")
        return message

    def _calendar(self, parcel: Parcel, mail: Mail, invitation: Invitation, method: str) -> str:
        event, calendar = Event(), Calendar()
        details = {
            "uid": invitation.uid,
            "sequence": invitation.sequence,
            "dtstamp": parcel.created_at,
            "dtstart": invitation.starts_at.astimezone(UTC),
            "dtend": invitation.ends_at.astimezone(UTC),
            "summary": "Property viewing",
            "location": invitation.location,
            "status": "CANCELLED" if invitation.cancelled else "CONFIRMED",
            "organizer": f"mailto:{self._sender.addr_spec}",
            "attendee": f"mailto:{mail.to}",
        }
        for name, value in details.items():
            event.add(name, value)
        for name, value in {"prodid": "-//Simsar//EN", "version": "2.0", "method": method}.items():
            calendar.add(name, value)
        calendar.add_component(event)
        return str(calendar.to_ical().decode())


def _header(text: str) -> str:
    """The library would decode an "encoded word" in it, and so show the customer something that nobody approved."""
    return one_line(text).replace("=?", "= ?")


def _by_code(code: int, cause: str) -> Exception:
    return (Undeliverable if code >= 500 else Later)(f"{cause} ({code})")
