"""An import: one preview, and one apply."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from store.brokerage import documents, imports
from store.brokerage.documents import Upload
from store.brokerage.imports import Import, Source
from store.engine.tables import Json
from tools.customers.sheet.kind import CUSTOMERS
from tools.kit.arguments import pairs_in
from tools.kit.children import InAChild
from tools.kit.context import ToolContext
from tools.kit.limits import Limits
from tools.kit.results import File, Proposal, Refusal
from tools.kit.views import filled
from tools.language.phrases import _, joined, plural
from tools.language.text import key
from tools.language.wording import some
from tools.listings.sheet.kind import LISTINGS
from tools.sheets import files, layout
from tools.sheets.headers import MISSPELT
from tools.sheets.importing import Imported, Kind, Options, Prepared
from tools.sheets.tables import Table
from tools.tenancies.sheet.kind import TENANCIES
from tools.viewings.sheet import VIEWINGS

KINDS = {kind.name: kind for kind in (LISTINGS, CUSTOMERS, VIEWINGS, TENANCIES)}
# True of one file, and dangerous to assume of the next.
NOT_REMEMBERED = ("status", "price", "stage", "agent")
SAME_LAYOUT = 0.7
MOST_TRIED = 5
# A text's table is at most some dozens of times its size. A workbook's can be any size, so a child reads it.
LARGEST_READ_HERE = 16 * 2**20
SHEET_LIMITS = Limits(megabytes=1200, seconds=120)


class Asked(NamedTuple):
    """As the tool was given it. What `set` and `map` may name depends on the kind of sheet."""

    set: Sequence[str]
    map: Sequence[str]
    sheet: str | None = None
    kind: str | None = None
    source: str | None = None
    withdraw: bool = False


class Draft(NamedTuple):
    """An import that is ready to be approved."""

    title: str
    kind: str
    source: str
    prepared: Prepared
    facts: dict[str, str]
    apply: Callable[[], Imported]


def propose(ctx: ToolContext, upload: Upload, given: Asked) -> Proposal:
    drafted = draft(ctx, upload.name, table_of(ctx, File(upload.name, upload.content), given), given)

    def apply() -> Imported:
        documents.drop_upload(ctx.db, upload.id)
        return drafted.apply()

    return Proposal(drafted.title, drafted.facts, f"import:{upload.name}", apply)


def table_of(ctx: ToolContext, file: File, given: Asked) -> Table:
    ctx.db.allow_slow_work()
    return _table(ctx, file, _mapped(given), given.sheet, imports.sources(ctx.db))


def draft(ctx: ToolContext, file_name: str, table: Table, given: Asked, *, is_unattended: bool = False) -> Draft:
    kind = KINDS[given.kind] if given.kind else _kind_of(table, _mapped(given))
    if kind is not CUSTOMERS and not ctx.access.runs_the_office:
        raise Refusal(
            _("Only a manager or an admin can import that sheet."), hint="An agent can import only their own clients."
        )
    corrections = pairs_in("set", given.set, kind.settable), pairs_in("map", given.map, kind.headers.fields)
    asked = Options(file_name, *corrections, given.source, given.withdraw, is_unattended)
    sources = imports.sources(ctx.db, kind.name)
    alike = [source for source in sources if _has_the_layout(source, table)]
    options, prepared = _prepared(ctx, kind, table, asked, alike)
    merge, result, source = prepared.merge, prepared.counts, prepared.merge.sheet.source
    result.differences = len(merge.differences) or None
    result.first_differences = merge.records.in_words(merge.differences)

    def apply() -> Imported:
        about = {"kind": kind.name, "source": source, "file": file_name, "member_id": ctx.user.id}
        counts = {name: getattr(result, name) for name in ("new", "changed")}
        record = ctx.db.add(Import(**about, at=ctx.db.now, revision=ctx.org.revision, counts=counts))
        merge.apply(record)
        _remember(ctx, kind, source, table, options, sources)
        result.id, result.source = record.id, source
        if result.changes_anything:
            result.undone_by = "undo_import" if ctx.access.runs_the_office else "undo_own_import"
        return result

    facts = _about_the_file(table, options, asked, source) | prepared.facts
    facts |= filled({_("Differs, and stays as it is here"): merge.records.listed(merge.differences)})
    if checks := list(filter(None, [*_about_its_form(table), facts.get(_("Please check"))])):
        facts[_("Please check")] = joined("\n", checks)
    return Draft(kind.title, kind.name, source, prepared, facts, apply)


def _mapped(given: Asked) -> dict[str, str]:
    every_field = dict.fromkeys(field for kind in KINDS.values() for field in kind.headers.fields)
    return pairs_in("map", given.map, KINDS[given.kind].headers.fields if given.kind else every_field)


def _kind_of(table: Table, mapped: Mapping[str, str]) -> Kind:
    """By its signs, and then by how many of its headers are understood."""

    def likelihood(kind: Kind) -> tuple[bool, int, int]:
        evidence = [kind.headers.evidence(header) for header in table.headers]
        fields = {field for each in evidence for field in each} | {field for field, column in mapped.items() if column}
        understood = sum(max(each.values(), default=0) >= MISSPELT for each in evidence)
        return mapped.keys() <= set(kind.headers.fields), kind.signs(fields), understood

    return max(KINDS.values(), key=likelihood)


def _table(ctx: ToolContext, file: File, mapped_now: Json, sheet: str | None, sources: Sequence[Source]) -> Table:
    """If it cannot be read as it is, what a source was once told may be what it needs."""

    def read(mapped: Json, title: str | None) -> Table:
        arguments = (file, tuple(mapped.items()), title)
        if file.content.startswith(files.WORKBOOK_STARTS) or len(file.content) > LARGEST_READ_HERE:
            return ctx.errands.result(InAChild(file.name, _read, arguments, SHEET_LIMITS))
        return _read(*arguments)

    try:
        return read(mapped_now, sheet)
    except Refusal:
        for source in [each for each in sources if each.corrections.keys() & {"map", "sheet"}][:MOST_TRIED]:
            with suppress(Refusal):
                table = read(source.corrections.get("map", {}), sheet or source.corrections.get("sheet"))
                if _has_the_layout(source, table):
                    return table
        raise


def _read(file: File, mapped: Sequence[tuple[str, str]], title: str | None) -> Table:
    score = layout.scorer(*(kind.headers for kind in KINDS.values()), mapped=dict(mapped))
    return files.read(file.name, file.content, score, title)


def _prepared(
    ctx: ToolContext, kind: Kind, table: Table, asked: Options, alike: Sequence[Source]
) -> tuple[Options, Prepared]:
    """Which source it is shows only once it is read, and reading it may need that source's corrections. So guess."""
    named = [source for source in alike if key(source.name) == key(asked.source or asked.stem)]
    guess = next(iter(named or alike), None)
    options = _corrected(asked, table, guess, is_its_own=bool(named) or not asked.source)
    prepared = kind.prepare(ctx, table, options)
    own = next((source for source in alike if source.name == prepared.merge.sheet.source), None)
    right = _corrected(asked, table, own or guess, is_its_own=bool(own))
    return (options, prepared) if right == options else (right, kind.prepare(ctx, table, right))


def _corrected(asked: Options, table: Table, source: Source | None, *, is_its_own: bool) -> Options:
    """A mapping holds for any sheet that is laid out so. A city or a currency holds for one source."""
    told = source.corrections if source else {}
    headers = {"", *map(key, table.headers)}
    mapping = {field: header for field, header in told.get("map", {}).items() if key(header) in headers}
    defaults = (told.get("set", {}) if is_its_own else {}) | dict(asked.set)
    return replace(asked, set=filled(defaults), map=mapping | dict(asked.map))


def _has_the_layout(source: Source, table: Table) -> bool:
    known, here = set(map(key, source.headers)), set(map(key, table.headers))
    return len(known & here) >= SAME_LAYOUT * len(known | here)


def _remember(ctx: ToolContext, kind: Kind, name: str, table: Table, options: Options, known: Sequence[Source]) -> None:
    # A column's number may mean another column next time.
    mapping = {field: layout.header_of(table, column) for field, column in options.map.items()}
    defaults = {field: value for field, value in options.set.items() if field not in NOT_REMEMBERED}
    learnt: Json = {
        "headers": table.headers,
        "corrections": filled({"set": defaults, "map": mapping, "sheet": table.sheet}),
    }
    source = next((each for each in known if each.name == name), None)
    if not source:
        ctx.db.add(Source(kind=kind.name, name=name, **learnt))
    elif mapping or defaults or not source.corrections or _has_the_layout(source, table):
        ctx.db.change(source, **learnt)


def _about_the_file(table: Table, options: Options, asked: Options, source: str) -> dict[str, str]:
    recalled = [
        f"{field}={value}"
        for used, given in ((options.set, asked.set), (options.map, asked.map))
        for field, value in used.items()
        if field not in given
    ]
    facts = {
        _("File"): _("{file}, sheet {sheet}", file=options.file, sheet=table.sheet) if table.sheet else options.file,
        _("Source"): source,
        _("Where the file is silent"): ", ".join(f"{field}={value}" for field, value in asked.set.items()),
        _("Remembered from last time"): ", ".join(recalled),
    }
    return filled(facts)


def _about_its_form(table: Table) -> list[str]:
    said: list[str] = []
    if table.encoding.startswith("Windows"):  # Code pages can only be guessed at.
        said.append(
            _(
                "The file is not UTF-8, so I read it as {encoding}. If any letters look wrong, save it as CSV UTF-8.",
                encoding=table.encoding,
            )
        )
    if table.left_out:
        said.append(
            plural(
                "{n} hidden or struck-out row was left out: {rows}.",
                "{n} hidden or struck-out rows were left out: {rows}.",
                len(table.left_out),
                rows=some(list(map(str, table.left_out))),
            )
        )
    return said
