"""What `doctor` says of a mail server that will not let us sign in."""

import asyncio
from contextlib import closing

import pytest

from bot.app.config import Settings, SetupError
from bot.cli import doctor
from tests.fakes import mailbox as fake
from tests.fakes.loopback import Background


def examined(password=fake.PASSWORD, **behaviour):
    with closing(Background()) as background, closing(fake.Mailbox(background, **behaviour)) as mailbox:
        url = mailbox.url.replace("//", f"//desk:{password}@")
        settings = Settings(_env_file=None, simsar_smtp_url=url, simsar_mail_from="desk@example.com")
        try:
            return asyncio.run(doctor._mail(settings))
        except SetupError as error:
            return str(error)


def test_a_right_password_is_taken_and_a_wrong_one_is_named():
    assert examined() == "the server took our connection."
    assert "refused the user name or password (535)" in examined("wrong")


@pytest.mark.parametrize("refusal", fake.MICROSOFTS_REFUSALS)
def test_microsofts_refusal_of_all_passwords_is_named(refusal):
    assert "takes no password for SMTP, which is Microsoft 365's default" in examined(sign_in_refusal=refusal)


def test_so_is_a_server_that_offers_only_oauth():
    assert "takes no password for SMTP" in examined(offers_only_oauth=True)
