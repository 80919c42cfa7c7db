"""Setting aside the broken records of a feed, so that the rest can be parsed.

What is left is parsed as strictly as ever. So a feed that is cut off is still refused, and never taken for the whole.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring

BROKEN = "simsar-broken"  # The attribute that marks an XML record's stand-in, and holds its bytes in hex.
LONGEST_WRAPPER = 20_000

_TAG = re.compile(rb"<(/?)([A-Za-z_][\w:.-]*)")
_CDATA_OR_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x\w+);)", re.DOTALL
)


def json_records(text: str) -> str:
    """The JSON, with each record that cannot be parsed turned into a string."""
    pieces, done = [], 0
    for start, end in _objects_in_lists(text):
        try:
            json.loads(text[start:end], strict=False)
        except ValueError:
            pieces += [text[done:start], json.dumps(text[start:end])]
            done = end
    return "".join([*pieces, text[done:]])


def xml_records(content: bytes) -> bytes:
    """The XML, with its bare ampersands escaped and a stand-in for each record that cannot be parsed."""
    content = _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content)
    if not (tag := _record_tag(content)):
        return content
    starts = [each.start() for each in re.finditer(rb"<%b[\s>]" % re.escape(tag), content)]
    closing = b"</%b>" % tag
    end = content.rfind(closing) + len(closing)
    if not starts or end < starts[-1] or len(content) - end + starts[0] > LONGEST_WRAPPER:
        return content
    head, tail = content[: starts[0]], content[end:]
    records = (content[start:stop] for start, stop in pairwise([*starts, end]))
    return b"".join([head, *(each if _is_xml(head + each + tail) else _stand_in(tag, each) for each in records), tail])


def _objects_in_lists(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost one starts and ends. Quotation marks may be what is broken, so only brackets are counted."""
    start, depth, open_lists = 0, 0, 0
    for bracket in re.finditer(r"[\[\]{}]", text):
        match bracket[0]:
            case "[" | "]" if not depth:
                open_lists += 1 if bracket[0] == "[" else -1
            case "{" if open_lists:
                start = start if depth else bracket.start()
                depth += 1
            case "}" if depth:
                depth -= 1
                if not depth:
                    yield start, bracket.end()


def _record_tag(content: bytes) -> bytes | None:
    """Of the tags that repeat, the one that holds the most."""
    opened_at: dict[bytes, int] = {}
    counts, sizes = Counter[bytes](), Counter[bytes]()
    for found in _TAG.finditer(content):
        is_closing, tag = found.groups()
        if not is_closing:
            opened_at[tag] = found.start()
            counts[tag] += 1
        elif tag in opened_at:
            sizes[tag] += found.start() - opened_at.pop(tag)
    return next((tag for tag, _size in sizes.most_common() if counts[tag] > 1), None)


def _is_xml(content: bytes) -> bool:
    try:
        fromstring(content, forbid_dtd=True)
    except ParseError:
        return False
    return True


def _stand_in(tag: bytes, record: bytes) -> bytes:
    return b'<%b %b="%b"/>' % (tag, BROKEN.encode(), record.hex().encode())
