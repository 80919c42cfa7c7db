"""JSON and XML, as a table. The rows are the longest list in it, and a nested value's path is its header."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tools.kit.results import Refusal
from tools.language.phrases import _
from tools.sheets.tables import MAX_CELLS, Table, at_most, texts

MAX_DEPTH = 20

Record = dict[str, Any]


def from_json(name: str, text: str) -> Table:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(_("{file} is not valid JSON ({cause}).", file=name, cause=str(error)[:100])) from None
    lists = sorted(_lists_of_records(name, document), key=lambda each: -len(each) * len(each[0]))
    if not lists:
        raise Refusal(_("{file} should hold one list of objects, one for each row.", file=name))
    # Lists of the same things, such as "sale" and "rent", would lose what their names say if they were joined.
    if any(each[0].keys() == lists[0][0].keys() for each in lists[1:]):
        raise Refusal(_("{file} holds several lists of rows. Give each a file of its own.", file=name))
    return _table(name, lists[0])


def from_xml(name: str, content: bytes) -> Table:
    try:
        root = fromstring(content.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise Refusal(_("{file} has a DOCTYPE, which a feed may not have.", file=name)) from None
    except (ParseError, ValueError, LookupError) as error:
        raise Refusal(
            _("{file} is cut off, or is not valid XML ({cause}).", file=name, cause=str(error)[:100])
        ) from None
    records = [_as_record(name, element) for element in _rows_under(root)]
    if (promised := root.get("listing_count", "")).isdecimal() and int(promised) != len(records):
        about = {"file": name, "promised": int(promised), "found": len(records)}
        raise Refusal(_("{file} says that it has {promised:,} listings, but it has {found:,}.", **about))
    return _table(name, [each for each in records if isinstance(each, dict)])._replace(is_a_feed=True)


def _lists_of_records(name: str, value: Any, depth: int = 0) -> Iterator[list[Record]]:
    _check_depth(name, depth)
    inner = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(inner, list) or not inner:
        return
    are_records = all(isinstance(each, dict) and each for each in inner)
    if are_records and isinstance(value, list):
        yield inner
    elif are_records and len(inner) > 1 and all(each.keys() == inner[0].keys() and len(each) > 2 for each in inner):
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


def _table(name: str, records: list[Record]) -> Table:
    records = at_most(name, records)
    for _level in range(MAX_DEPTH):  # Each may be wrapped, as in {"property": {...}}.
        if not records or not all(len(each) == 1 and isinstance(next(iter(each.values())), dict) for each in records):
            break
        records = [next(iter(each.values())) for each in records]
    flat = [dict(_flattened(name, record)) for record in records]
    headers = list(dict.fromkeys(header for record in flat for header in record))
    if len(headers) * len(flat) > MAX_CELLS:
        raise Refusal(_("{file} is over the limit of {limit:,} cells.", file=name, limit=MAX_CELLS))
    return Table(texts(headers), [texts(map(record.get, headers)) for record in flat], 1)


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
