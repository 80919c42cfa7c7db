"""A real SMTP server on loopback, which keeps what it is sent."""

import email
import email.policy

from aiosmtpd.smtp import SMTP


class Mailbox:
    def __init__(self, background):
        self.received, self.refusals = [], []

        async def listen():
            return await background.loop.create_server(lambda: SMTP(self, hostname="test"), "127.0.0.1", 0)

        self._server = background.run(listen())
        self._loop = background.loop
        self.url = f"smtp://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail.recipients = envelope.rcpt_tos
        self.received.append(mail)
        return "250 OK"

    def close(self):
        self._loop.call_soon_threadsafe(self._server.close)
