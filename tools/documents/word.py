"""The text of a Word file as it reads with its changes accepted.

Text may lie at any depth, in an insertion, a form's field, a text box or a table within a table, so the XML is walked.
"""

import zipfile
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
# What has been deleted or moved away, a second copy of a drawing for older readers, and formatting.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def text_of(archive: zipfile.ZipFile) -> str:
    parts = [_PARTS[0], *(name for name in _PARTS[1:] if name in archive.namelist())]
    return "".join(_text(fromstring(archive.read(name))) for name in parts)


def _text(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    if tag in _UNSEEN or (tag == "tr" and element.find("{*}trPr/{*}del") is not None):
        return ""
    if tag == "t":
        return element.text or ""
    inner = "".join(map(_text, element))
    match tag:
        case "r" if any(_is_set(element, look) for look in ("strike", "dstrike", "vanish")):
            return ""
        case "r" if _is_set(element, "vertAlign") and inner.isdecimal():  # Or 2% with a footnote 5 reads as 25%.
            return inner.translate(_RAISED)
        case "p":
            return f"{inner}\n"
        case "tc":
            return "; ".join(filter(None, map(str.strip, inner.splitlines()))) + " | "
        case "tr":
            return inner.removesuffix(" | ") + "\n"
    return _MARKS.get(tag, inner)


def _is_set(run: Element, look: str) -> bool:
    found = run.find(f"{{*}}rPr/{{*}}{look}")
    return found is not None and {"0", "false", "baseline"}.isdisjoint(found.attrib.values())
