"""Email addresses: finding one in a text, and checking one before it is stored."""

import re

from email_validator import validate_email

from tools.language.phrases import _

IN_TEXT = re.compile(r"(?<!\w)\w[\w.%+'-]{0,63}@(?:[\w-]{1,63}\.){1,8}[^\W\d_][\w-]{0,61}[^\W_]")


def checked(text: str) -> str:
    try:
        validate_email(text, check_deliverability=False, allow_smtputf8=False, test_environment=True)
    except ValueError:
        raise ValueError(_("that is not one email address")) from None
    return text
