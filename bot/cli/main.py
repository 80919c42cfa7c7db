"""The command line: parse, and delegate. Each command imports what it needs when it runs."""

import gc
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Simsar, a Slack assistant for real-estate brokerages.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Org = Annotated[str | None, Option(metavar="TEAM_ID", help="The workspace. Not needed while there is only one.")]
Yes = Annotated[bool, Option("--yes", help="Approve without asking.")]


class Importable(StrEnum):
    listings = "listings"
    customers = "customers"
    viewings = "viewings"
    tenancies = "tenancies"


class Exportable(StrEnum):
    listings = "listings"
    customers = "customers"
    viewings = "viewings"
    tenancies = "tenancies"
    deals = "deals"
    payments = "payments"


class Erasable(StrEnum):
    customer = "customer"
    conversation = "conversation"
    org = "org"


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"simsar {version('simsar')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Those that come before a command."""


@app.command()
def run() -> None:
    """Serve Slack if its tokens are set, and otherwise open the sample chat."""
    from bot.app import config

    if config.load().has_slack:
        serve()
    else:
        chat(sample=True)


@app.command()
def serve() -> None:
    """Run the bot: by Socket Mode if SLACK_APP_TOKEN is set, and otherwise by HTTP."""
    from bot.cli import serve

    serve.serve()


@app.command()
def chat(
    sample: Annotated[bool, Option("--sample", help="Use an invented brokerage, in a database of its own.")] = False,
    org: Org = None,
) -> None:
    """Talk to the same agent in the terminal."""
    from bot.cli import chat

    chat.chat(org, is_sample=sample)


@app.command("import")
def import_file(
    file: Annotated[
        str, Argument(metavar="FILE_OR_URL", help="CSV, TSV, xlsx, xls, JSON, a portal's XML, vcf, or a sheet's link.")
    ],
    set_: Annotated[
        list[str] | None, Option("--set", metavar="FIELD=VALUE", help="A value for where the file is silent.")
    ] = None,
    map_: Annotated[
        list[str] | None, Option("--map", metavar="FIELD=COLUMN", help="The column that holds a field.")
    ] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
    kind: Annotated[Importable | None, Option(help="Told from the columns if left out.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="Whose sheet it is. Ids are unique within one.")] = None,
    withdraw: Annotated[bool, Option("--withdraw", help="Take off the market what it no longer lists.")] = False,
    every: Annotated[
        str | None, Option(metavar="1h", help="Link the address: simsar serve reads it this often.")
    ] = None,
    org: Org = None,
    yes: Yes = False,
) -> None:
    """Preview a sheet of listings, customers, viewings or tenancies, ask, and import it."""
    from bot.cli import data

    options = {"set": set_, "map": map_, "sheet": sheet, "kind": kind, "source": source, "withdraw": withdraw}
    data.import_sheet(file, options, every, org, yes=yes)


@app.command()
def export(
    file: Annotated[Path, Argument(help="Ending in .csv or .xlsx.")],
    kind: Exportable = Exportable.listings,
    private: Annotated[bool, Option("--private", help="With owners, net prices and all else that is private.")] = False,
    org: Org = None,
) -> None:
    """Write listings, customers, viewings, tenancies, deals or payments to a sheet. The first four import back."""
    from bot.cli import data

    data.export(file, kind.value, org, with_secrets=private)


@app.command()
def tool(
    name: str,
    arguments: Annotated[list[str] | None, Argument(metavar="[ARG=VALUE]...")] = None,
    org: Org = None,
    as_: Annotated[
        str | None, Option("--as", metavar="USER_ID", help="Act as this Slack member, with their role.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Run one tool as a manager, with no model, and print its result as JSON. A refusal exits 1."""
    from bot.cli import data

    data.tool(name, arguments or [], org, as_, yes=yes)


@app.command()
def documents(
    files: Annotated[list[Path] | None, Argument(help="PDF, docx, Markdown or text files to add or replace.")] = None,
    remove: Annotated[str | None, Option(metavar="NAME", help="A document to remove.")] = None,
    managers: Annotated[bool, Option("--managers", help="Only managers may read these files.")] = False,
    org: Org = None,
    yes: Yes = False,
) -> None:
    """List, add, replace or remove the firm's documents."""
    from bot.cli import data

    data.documents(files or [], remove, org, for_managers=managers, yes=yes)


@app.command()
def conversations(
    conversation: Annotated[int | None, Argument(metavar="[ID]", min=1, max=2**62)] = None,
    limit: Annotated[int, Option(min=1, max=100_000, help="How many to list.")] = 30,
    org: Org = None,
) -> None:
    """List threads, or show one with its calls, results, approvals, time and tokens."""
    from bot.cli import reports

    reports.conversations(conversation, org, limit)


@app.command()
def usage(days: Annotated[int, Option(min=1, max=36_500, help="How far back.")] = 30, org: Org = None) -> None:
    """Sum model calls and tokens by org and day."""
    from bot.cli import reports

    reports.usage(org, days)


@app.command()
def erase(
    kind: Erasable,
    which: Annotated[str, Argument(help="A customer's name, phone or id; a conversation's id; an org's team id.")],
    org: Org = None,
    yes: Yes = False,
) -> None:
    """Erase a customer, a conversation or an org for good, here and on the model's server."""
    from bot.cli import erase

    erase.erase(kind.value, which, org, yes=yes)


@app.command()
def backup(file: Path) -> None:
    """Write the whole database to one file. It is safe beside a running server."""
    from bot.cli import backups

    backups.back_up(file)


@app.command()
def restore(file: Path, yes: Yes = False) -> None:
    """Replace the whole database with a backup, from either kind of database into either."""
    from bot.cli import backups

    backups.restore(file, yes=yes)


@app.command()
def manifest(
    address: Annotated[str | None, Argument(help="The https:// address at which Slack can reach Simsar.")] = None,
) -> None:
    """Print the Slack app's manifest: for HTTP at an address, or else for Socket Mode."""
    from bot.surfaces.slack import manifest

    if address and not address.startswith("https://"):
        raise typer.BadParameter("Slack needs an address that starts with https://")
    typer.echo(manifest.render(address), nl=False)


@app.command()
def doctor(
    live: Annotated[
        str | None, Option(metavar="CHANNEL", help="Also post, stream, edit, upload and draw in this channel.")
    ] = None,
    org: Org = None,
) -> None:
    """Check the settings, the database, Slack, the model and mail, and say how to mend each."""
    from bot.cli import doctor

    doctor.doctor(live, org)


def collect_garbage_seldom() -> None:
    """Counting references frees nearly all of it, and each search for the rest walks every row of an import."""
    gc.set_threshold(20_000)


def main() -> None:
    from bot.app import certificates

    os.umask(0o077)  # Nearly every file that Simsar writes holds a firm's data.
    collect_garbage_seldom()
    certificates.ensure_authorities()
    try:
        app()
    except Exception as error:
        from bot.app.config import SetupError
        from bot.surfaces.terminal.console import say
        from store.engine.failures import is_outage
        from tools.kit.results import Refusal

        if not (isinstance(error, SetupError | Refusal) or is_outage(error)):
            raise
        outage = "The database is busy, full or out of reach: try again, or run simsar doctor."
        say(outage if is_outage(error) else certificates.distrust_behind(error) or str(error), stderr=True)
        sys.exit(1)
