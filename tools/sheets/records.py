"""JSON and XML, as a table. The rows are the longest list in it, and a nested value's path is its header."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets import salvage
from tools.sheets.tables import MAX_CELLS, STRAY_BYTE, BrokenRow, Table, at_most, texts

MAX_DEPTH = 20

Record = dict[str, Any]


def from_json(name: str, text: str) -> Table:
    try:
        document = _parsed_json(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(_("{file} is not valid JSON ({cause}).", file=name, cause=str(error)[:100])) from None
    lists = sorted(_lists_of_records(name, document), key=lambda each: -len(each) * len(_fields_of(each)))
    if not lists:
        raise Refusal(_("{file} should hold one list of objects, one for each row.", file=name))
    # Lists of the same things, such as "sale" and "rent", would lose what their names say if they were joined.
    if any(_fields_of(each) == _fields_of(lists[0]) for each in lists[1:]):
        raise Refusal(_("{file} holds several lists of rows. Give each a file of its own.", file=name))
    records = lists[0]
    if STRAY_BYTE.search(text):
        written = (json.dumps(each, ensure_ascii=False) for each in records)
        records = [raw if STRAY_BYTE.search(raw) else each for each, raw in zip(records, written, strict=True)]
    return _table(name, records)


def from_xml(name: str, content: bytes) -> Table:
    try:
        root = _parsed_xml(content.lstrip())
    except DefusedXmlException:
        raise Refusal(_("{file} has a DOCTYPE, which a feed may not have.", file=name)) from None
    except (ParseError, ValueError, LookupError) as error:
        raise Refusal(
            _("{file} is cut off, or is not valid XML ({cause}).", file=name, cause=str(error)[:100])
        ) from None
    records = [_broken_text(element) or _as_record(name, element) for element in _rows_under(root)]
    if (promised := root.get("listing_count", "")).isdecimal() and int(promised) != len(records):
        about = {"file": name, "promised": int(promised), "found": len(records)}
        raise Refusal(_("{file} says that it has {promised:,} listings, but it has {found:,}.", **about))
    return _table(name, records)._replace(is_a_feed=True)


def _parsed_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        with suppress(ValueError):
            return json.loads(salvage.json_records(text), strict=False)
        raise


def _parsed_xml(content: bytes) -> Element:
    try:
        return fromstring(content, forbid_dtd=True)
    except ParseError:
        with suppress(ParseError):
            root = fromstring(salvage.xml_records(content), forbid_dtd=True)
            if set(filter(_broken_text, root.iter())) <= set(_rows_under(root)):  # Whole rows were set aside.
                return root
        raise


def _broken_text(element: Element) -> str:
    return bytes.fromhex(element.get(salvage.BROKEN, "")).decode(errors="replace")


def _fields_of(records: list[Any]) -> set[str]:
    return next(set(each) for each in records if isinstance(each, dict) and each)


def _lists_of_records(name: str, value: Any, depth: int = 0) -> Iterator[list[Any]]:
    _check_depth(name, depth)
    inner = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(inner, list) or not inner:
        return
    are_records = [isinstance(each, dict) and bool(each) for each in inner]
    are_alike = all(are_records) and all(each.keys() == inner[0].keys() and len(each) > 2 for each in inner)
    if isinstance(value, list) and any(are_records):
        yield inner
    elif are_alike and len(inner) > 1:  # Each is under its id.
        yield [{"id": its_id} | each for its_id, each in value.items()]
    elif isinstance(value, dict):
        for each in inner:
            yield from _lists_of_records(name, each, depth + 1)


def _rows_under(parent: Element) -> list[Element]:
    """The children whose tag holds the most. A lone one that holds little but a list is only a wrapper."""
    for _level in range(MAX_DEPTH):
        weights: Counter[str] = Counter()
        for child in parent:
            weights[child.tag] += sum(1 for _each in child.iter()) + len(child.attrib)
        rows = [child for tag, _weight in weights.most_common(1) for child in parent if child.tag == tag]
        if len(rows) != 1 or sum(not len(child) and not child.attrib for child in rows[0]) > 2:
            return rows
        parent = rows[0]
    return []


def _as_record(name: str, element: Element, depth: int = 0) -> Any:
    _check_depth(name, depth)
    text = (element.text or "").strip()
    attributes = {_local(attribute): value for attribute, value in element.items() if attribute != "id" or not depth}
    if not len(element):
        return {"": text} | attributes if attributes else text
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_local(child.tag), []).append(_as_record(name, child, depth + 1))
    return attributes | {tag: each[0] if len(each) == 1 else each for tag, each in children.items()}


def _table(name: str, entries: list[Any]) -> Table:
    """An entry that is no record is a broken row, unless it is empty."""
    broken = [
        BrokenRow(number, _("its record is damaged"), str(each))
        for number, each in enumerate(entries, 1)
        if each and not isinstance(each, dict)
    ]
    records: list[Record] = at_most(name, (each if isinstance(each, dict) else {} for each in entries))
    for _level in range(MAX_DEPTH):  # Each may be wrapped, as in {"property": {...}}.
        inner: list[Any] = [next(iter(each.values()), {}) for each in records]
        if not any(records) or max(map(len, records)) > 1 or not all(isinstance(each, dict) for each in inner):
            break
        records = inner
    flat = [dict(_flattened(name, record)) for record in records]
    headers = list(dict.fromkeys(header for record in flat for header in record))
    if len(headers) * len(flat) > MAX_CELLS:
        raise Refusal(_("{file} is over the limit of {limit:,} cells.", file=name, limit=MAX_CELLS))
    return Table(texts(headers), [texts(map(record.get, headers)) for record in flat], 1, broken=broken)


def _flattened(name: str, record: Record, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    _check_depth(name, len(path))
    for label, value in record.items():
        here = (*path, label)
        if isinstance(value, dict):
            yield from _flattened(name, value, here)
        elif isinstance(value, list) and value and all(isinstance(each, dict) and len(each) == 1 for each in value):
            # As one photo is "image url", so are several.
            inner = [pair for each in value for pair in _flattened(name, each, here)]
            for header in dict.fromkeys(header for header, _cell in inner):
                yield header, [cell for its_header, cell in inner if its_header == header]
        elif not label.startswith("@odata"):
            yield " ".join(filter(None, here)), value


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _check_depth(name: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Refusal(_("{file} is nested over {limit} levels deep.", file=name, limit=MAX_DEPTH))
