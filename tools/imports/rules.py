"""Finding the import that is meant."""

from collections.abc import Sequence
from pathlib import PurePath

from store.brokerage import imports
from store.brokerage.imports import Import
from tools.imports.results import ImportRow
from tools.kit.choosing import only_one
from tools.kit.context import ToolContext
from tools.kit.results import Refusal
from tools.language.phrases import _, plural
from tools.language.text import fold, key, words

MOST_SEARCHED = 2000
_LAST = {"last", "latest", "newest", "recent", "اخر", "الاخير", "الاخيره"}
_PADDING = {"the", "most", "one", "import", "upload", "sheet", "file", "استيراد", "شيت", "ملف", "واحد"}


def find(ctx: ToolContext, which: str) -> Import:
    """By its id, its file or its source, or as "the last". Of one file's imports, the latest that stands is meant."""
    found = _meant(ctx, which)
    if not found:
        raise Refusal(_("There is no import {id}.", id=which), hint="Take an id from list_imports.")
    standing = [each for each in found if not each.undone_at] or found[:1]
    latest = list({each.file: each for each in reversed(standing)}.values())
    reason = plural("{n} import could be meant.", "{n} imports could be meant.", len(latest))
    return only_one(latest, lambda each: ImportRow.of(ctx, each), reason)


def recent(ctx: ToolContext) -> Sequence[Import]:
    """The latest first. Only managers and admins may know of them."""
    return imports.latest(ctx.db, MOST_SEARCHED) if ctx.access.runs_the_office else []


def names_of(record: Import) -> set[str]:
    return {key(record.file), key(PurePath(record.file).stem), key(record.source)} - {""}


def _meant(ctx: ToolContext, which: str) -> list[Import]:
    if (number := fold(which).lstrip("#")).isdecimal():
        record = ctx.db.get(Import, int(number)) if int(number) < 2**63 else None
        return [record] if record else []
    every, said = recent(ctx), set(words(which)) - _PADDING
    if exactly := [each for each in every if key(which) in names_of(each)]:
        return exactly
    partly = [each for each in every if said and said - _LAST <= set(words(f"{each.file} {each.source}"))]
    return partly[:1] if said & _LAST else partly
