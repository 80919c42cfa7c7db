"""A real SMTP server on loopback, which keeps what it is sent."""

import email
import email.policy

from aiosmtpd.smtp import SMTP, AuthResult

PASSWORD = "s3cret"
MICROSOFTS_REFUSALS = (
    "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled for the Tenant.",
    "535 5.7.139 Authentication unsuccessful, basic authentication is disabled.",
    "550 5.7.30 Basic authentication is not supported for Client Submission.",
)


class Mailbox:
    def __init__(self, background, sign_in_refusal=None, offers_only_oauth=False):
        self.received, self.refusals = [], []
        self._sign_in_refusal = sign_in_refusal
        unoffered = ["LOGIN", "PLAIN"] if offers_only_oauth else []
        signing_in = {"authenticator": self._sign_in, "auth_require_tls": False, "auth_exclude_mechanism": unoffered}

        async def listen():
            return await background.loop.create_server(
                lambda: SMTP(self, hostname="test", **signing_in), "127.0.0.1", 0
            )

        self._server = background.run(listen())
        self._loop = background.loop
        self.url = f"smtp://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def _sign_in(self, _server, _session, _envelope, _mechanism, given):
        is_accepted = given.password.decode() == PASSWORD and not self._sign_in_refusal
        return AuthResult(success=is_accepted, handled=False, message=self._sign_in_refusal)

    async def auth_XOAUTH2(self, _server, _arguments):
        return AuthResult(success=False, handled=False)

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
