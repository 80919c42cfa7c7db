"""The one place where text is made safe for Slack: nobody is notified by it, and no link in it is live unless allowed.

Every rule looks at one word at a time, so a stream that is cut only between words is as safe as a whole message.
"""

import html
import re
from collections.abc import Collection, Iterator

from tools.language import emails

_BROADCAST = re.compile(r"@(?=here|channel|everyone)", re.IGNORECASE)
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_WORD = re.compile(r"\S+")
_URL = re.compile(r"(https?://[^\s<>|]*?)(?=[.,;:!?)\]*_'\"]*$)")
_NAMED_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\((https?://[^\s()]+)\)")
_DOT_IN_HOST = re.compile(r"(?<=[^\W_])[.。](?=[^\W\d_]{2})|(?<=\d)\.(?=\d+\.\d+\.\d)")
_FILE_NAME = r"[\w-]+\.(?:pdf|docx|md|txt|csv|tsv|xlsx?|json|xml|jpe?g|png|webp|heic)"
# Slack links these too, but fetches nothing from them.
_HARMLESS = re.compile(rf"[^\w/]*(?:{emails.IN_TEXT.pattern}_?|{_FILE_NAME})[^\w/]*", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)")
_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def safe(text: str) -> str:
    """For mrkdwn and plain text."""
    return _WORD.sub(lambda word: _inert(word[0]), html.escape(in_its_own_order(text), quote=False))


def safe_markdown(text: str, links: Collection[str] = ()) -> str:
    """For the model's own prose. Slack does not decode "&amp;" in a Markdown link, so "&" stays."""

    def word(found: re.Match[str]) -> str:
        before, *rest = _URL.split(found[0], maxsplit=1) if len(found[0]) < 2000 else [found[0]]
        # The closing punctuation may be the sentence's, or the link's own.
        if rest and any(rest[0] + rest[1][:end] in links for end in range(len(rest[1]) + 1)):
            return f"{_inert_markdown(before)}{rest[0]}{rest[1]}"
        return _inert_markdown(found[0])

    return _WORD.sub(word, _NAMED_LINK.sub(r"\1 (\2)", in_its_own_order(text)))


def in_its_own_order(text: str) -> str:
    """Without the controls of direction. One in a name would turn round the rest of its line, such as a phone."""
    return _DIRECTION_CONTROLS.sub("", text)


def link(url: str, label: str) -> str:
    """Only for an address from the org's rows, or one that we have built."""
    return f"<{html.escape(url, quote=False).replace('|', '%7C')}|{safe(label)}>"


def pieces(escaped: str, limit: int) -> Iterator[str]:
    """Split, never cut: at a line's end or a space where there is one, and never inside an escape."""
    while len(escaped) > limit:
        breaks = (escaped.rfind(mark, limit // 2, limit) for mark in ("\n\n", "\n", " "))
        escape = escaped.rfind("&", limit - 4, limit)
        at = next((each for each in (*breaks, escape) if each > 0), limit)
        yield escaped[:at]
        escaped = escaped[at:].lstrip()
    if escaped.strip():
        yield escaped


def typed(text: str, bot_user_id: str) -> str:
    """What a person typed, without Slack's markup and without their mention of us."""

    def token(found: re.Match[str]) -> str:
        target, label = found.groups()
        if target == f"@{bot_user_id}":
            return ""
        if target.startswith("http") and label:
            return _typed_link(target, label)
        return found[0] if target.startswith("@") else label or target.removeprefix("mailto:")

    return html.unescape(_TOKEN.sub(token, text)).strip()


def _typed_link(address: str, label: str) -> str:
    """Slack labels a pasted address with itself, shortened if it is long. Any other label is the writer's words."""
    whole, shown = (_SCHEME.sub("", each).rstrip("/") for each in (address, label))
    start, *cut = _ELLIPSIS.split(shown, maxsplit=1)
    if shown == whole:
        return label if address.startswith("http://") else address  # Slack puts http:// before a bare name.
    return address if cut and start and whole.startswith(start) else f"{label} ({address})"


def _inert(word: str) -> str:
    word = _BROADCAST.sub("@\u2060", word).replace("](", "] (")
    if "://" in word or (("." in word or "。" in word) and not (len(word) < 300 and _HARMLESS.fullmatch(word))):
        return _DOT_IN_HOST.sub("[.]", word.replace("://", "[:]//"))
    return word


def _inert_markdown(word: str) -> str:
    unlinked = word.replace("<", "&lt;").replace(">", "&gt;").replace("]:", "]\u2060:")
    return ">" if word == ">" else _inert(unlinked)
