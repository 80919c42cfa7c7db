"""Linking a sheet or a feed: its first preview and its schedule, on one card."""

from datetime import timedelta
from hashlib import sha256
from urllib.parse import urlsplit

from store.brokerage import links
from store.brokerage.links import SheetLink
from store.engine.database import to_json
from store.engine.tables import Json
from tools.imports import importer
from tools.imports.downloads import Download, SheetDownload
from tools.imports.importer import Asked
from tools.kit.context import ToolContext
from tools.kit.results import Proposal, Refusal
from tools.language import wording
from tools.language.phrases import _, joined
from tools.language.text import key
from tools.language.wording import some
from tools.sheets.importing import Imported
from tools.sheets.tables import Table

MOST_OFTEN = timedelta(minutes=5)  # For a server that is not the operator's own.
MOST_LINKS = 50


def propose(ctx: ToolContext, url: str, every: timedelta | None, given: Asked) -> Proposal:
    """With no schedule it is one import, like a file's."""
    download = ctx.errands.result(SheetDownload(url))
    assert download
    known = links.every(ctx.db)
    same = next((each for each in known if each.url == url), None)
    named = given.source or (same.source if same else None)
    given = given._replace(source=named, withdraw=given.withdraw or bool(every))
    table = importer.table_of(ctx, download.file, given)
    draft = importer.draft(ctx, download.file.name, table, given)
    subject = f"link:{sha256(url.encode()).hexdigest()[:16]}"
    if not every:
        return Proposal(draft.title, draft.facts, subject, draft.apply)

    source = draft.source
    replaced = [each for each in known if each is same or each.source == source]
    if not given.source and replaced:
        reason = _("{source} is linked to another address. Say which source this one is.", source=source)
        raise Refusal(reason, hint="To replace that address, give the same source.")
    _check_schedule(ctx, url, every, len(known) - len(replaced))

    def apply() -> Imported:
        result = draft.apply()
        for each in replaced:
            ctx.db.remove(each)
        options = given._replace(source=source, kind=draft.kind)._asdict()
        schedule = {"seconds": int(every.total_seconds()), "due_at": ctx.db.now + every, "member_id": ctx.user.id}
        columns = layout_of(download.file.name, table)
        ctx.db.add(
            SheetLink(source=source, url=url, options=options, columns=columns, **schedule, **copy(download, table))
        )
        result.note = joined(" ", [result.note, _("It is read again every {time}.", time=wording.duration(every))])
        return result

    terms = _(
        "I read it from {host} every {time}. Routine changes are applied without a card, summarised for you, and can be"
        " undone. If its columns change, or many rows vanish or jump in price, I apply nothing and ask.",
        host=urlsplit(url).hostname,
        time=wording.duration(every),
    )
    return Proposal(_("Link a sheet"), draft.facts | {_("From now on"): terms}, subject, apply)


def find(ctx: ToolContext, source: str | None) -> SheetLink:
    linked = links.every(ctx.db)
    found = [each for each in linked if not source or key(each.source) == key(source)]
    if len(found) == 1:
        return found[0]
    if not linked:
        raise Refusal(_("No sheet is linked."))
    raise Refusal(
        _("Which linked sheet? There are: {names}.", names=some([each.source for each in linked], MOST_LINKS))
    )


def copy(download: Download, table: Table) -> Json:
    """What tells that a later download has the same rows. A feed may stamp each with the time, so bytes will not do."""
    digest = sha256(to_json(table.headers).encode())
    for _number, row in table.numbered():
        digest.update("\x1f".join([*row, "\n"]).encode(errors="replace"))
    return {"fingerprint": digest.hexdigest(), "validators": download.validators}


def layout_of(file_name: str, table: Table) -> list[str]:
    """The headers that a later copy must have. A feed's optional tags come and go with its rows."""
    if not has_optional_columns(file_name):
        return [header for header in table.headers if header]
    filled = (sum(bool(row[at]) for row in table.rows) for at in range(len(table.headers)))
    return [header for header, count in zip(table.headers, filled, strict=True) if count > len(table.rows) / 2]


def has_optional_columns(file_name: str) -> bool:
    return file_name.endswith((".xml", ".json"))


def _check_schedule(ctx: ToolContext, url: str, every: timedelta, others: int) -> None:
    where = urlsplit(url)
    is_own = not {where.hostname, where.netloc}.isdisjoint(ctx.policy.own_hosts)
    if every < MOST_OFTEN and not is_own:
        raise Refusal(_("A sheet is read at most every {time}.", time=wording.duration(MOST_OFTEN)))
    if others >= MOST_LINKS:
        raise Refusal(_("The limit is {limit} linked sheets. Unlink one first.", limit=MOST_LINKS))
