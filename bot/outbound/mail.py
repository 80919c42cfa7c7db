"""Sending mail over SMTP."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, timedelta
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from urllib.parse import unquote, urlsplit

import aiosmtplib
from icalendar import Calendar, Event

from bot.outbound.delivery import Later, Patience, Undeliverable
from store.chat import outbox
from store.chat.outbox import OutboxEntry
from store.chat.posts import Invitation, Mail
from tools.language.text import one_line

TIMEOUT = 20
LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MICROSOFTS_PASSWORDS_OFF = re.compile(r"5\.7\.30\b|5\.7\.139\b.*(is disabled|security defaults)", re.DOTALL)
_TAKES_NO_PASSWORD = (
    "the mail server takes no password for SMTP, which is Microsoft 365's default, and Simsar has no other way to sign"
    " in. Have its admin allow SMTP AUTH with a password for this mailbox, or use another mail service"
)


class Mailer:
    patience = Patience(attempts=5, hold=timedelta(seconds=45))

    def __init__(self, url: str, sender: str) -> None:
        self._url = urlsplit(url)
        name, address = parseaddr(sender)
        self._sender = Address(name, addr_spec=address)

    async def send(self, entry: OutboxEntry, *, in_doubt: bool) -> None:
        _, mail = outbox.unpack(entry)
        assert isinstance(mail, Mail)
        async with self.connect() as server:
            await server.send_message(self._compose(entry, mail))

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[aiosmtplib.SMTP]:
        """Encrypted from the start for smtps, and by STARTTLS wherever it is offered."""
        url, is_smtps = self._url, self._url.scheme == "smtps"
        port = url.port or (465 if is_smtps else 587)
        server = aiosmtplib.SMTP(hostname=url.hostname, port=port, use_tls=is_smtps, timeout=TIMEOUT)
        try:
            await server.connect()
            if url.username:
                if url.hostname not in LOOPBACK and not server.get_transport_info("sslcontext"):
                    raise Undeliverable("the mail server offers no encryption for the password")
                await _sign_in(server, unquote(url.username), unquote(url.password or ""))
            yield server
            with suppress(aiosmtplib.SMTPException):  # The mail has been accepted, whatever becomes of the goodbye.
                await server.quit()
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise _by_code(error.recipients[0].code, "the mail server refused the address") from None
        except aiosmtplib.SMTPResponseException as error:
            raise _by_code(error.code, _cause(error)) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise Later(f"the mail server could not be reached ({type(error).__name__})") from None
        finally:
            server.close()

    def _compose(self, entry: OutboxEntry, mail: Mail) -> EmailMessage:
        message = EmailMessage()
        message["From"] = self._sender
        message["To"] = Address(_header(mail.name), addr_spec=mail.to)
        message["Subject"] = _header(mail.subject)
        message["Date"] = format_datetime(entry.created_at)
        # The same for every attempt, so that a mailbox can drop a repeat.
        message["Message-ID"] = f"<{entry.key}@{self._sender.domain}>"
        message.set_content(mail.body, cte="quoted-printable")
        if mail.invitation:
            method = "CANCEL" if mail.invitation.cancelled else "REQUEST"
            calendar = self._calendar(entry, mail, mail.invitation, method)
            # As bytes, or its lines would lose their carriage returns.
            message.add_alternative(calendar, "text", "calendar", params={"method": method, "charset": "utf-8"})
        return message

    def _calendar(self, entry: OutboxEntry, mail: Mail, invitation: Invitation, method: str) -> bytes:
        event, calendar = Event(), Calendar()
        details = {
            "uid": invitation.uid,
            "sequence": invitation.sequence,
            "dtstamp": entry.created_at,
            "dtstart": invitation.starts_at.astimezone(UTC),
            "dtend": invitation.ends_at.astimezone(UTC),
            "summary": invitation.summary,
            "location": invitation.location,
            "status": "CANCELLED" if invitation.cancelled else "CONFIRMED",
            "organizer": f"mailto:{self._sender.addr_spec}",
        }
        for name, value in details.items():
            event.add(name, value)
        asked = {} if invitation.cancelled else {"RSVP": "TRUE", "PARTSTAT": "NEEDS-ACTION"}
        event.add("attendee", f"mailto:{mail.to}", parameters=asked)
        for name, value in {"prodid": "-//Simsar//EN", "version": "2.0", "method": method}.items():
            calendar.add(name, value)
        calendar.add_component(event)
        return bytes(calendar.to_ical())


async def _sign_in(server: aiosmtplib.SMTP, user: str, password: str) -> None:
    if server.is_ehlo_or_helo_needed:
        await server.ehlo()
    if server.server_auth_methods and not server.supported_auth_methods:
        raise Undeliverable(_TAKES_NO_PASSWORD)
    await server.login(user, password)


def _cause(error: aiosmtplib.SMTPResponseException) -> str:
    """In our own words, as the server's may quote an address."""
    if _MICROSOFTS_PASSWORDS_OFF.search(error.message):
        return _TAKES_NO_PASSWORD
    if isinstance(error, aiosmtplib.SMTPAuthenticationError):
        return "the mail server refused the user name or password"
    return "the mail server refused"


def _header(text: str) -> str:
    """The library would decode an "encoded word" in it, and so show the customer something that nobody approved."""
    return one_line(text).replace("=?", "= ?")


def _by_code(code: int, cause: str) -> Exception:
    return (Undeliverable if code >= 500 else Later)(f"{cause} ({code})")
