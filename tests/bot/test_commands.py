"""The command line, in this process."""

import json
import re
import subprocess
import sys
from contextlib import closing
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pytest

from bot.cli.doctor import PROBE
from bot.surfaces.slack import blocks
from bot.surfaces.terminal import drawing
from store.brokerage.customers import Customer
from store.brokerage.viewings import Viewing
from store.chat.conversations import Conversation
from store.engine.database import Database
from tests.fakes.model import Refused, call
from tests.firm import RITA
from tests.world import OAUTH, booking
from tools.kit.views import Action, Item, View

SHEET = "id,Cost,Beds\n1,2.5M,3\n2,900k,2\n"
BOOK = "/create_viewing property=S1001 customer=Sara day=tomorrow time=17:00"
pytestmark = pytest.mark.only_on("sqlite")


def test_help_imports_neither_sdk():
    probe = "import sys; from bot.cli.main import app; app(['--help'], standalone_mode=False); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", probe], text=True)
    assert "serve" in out
    assert not {"openai", "slack_bolt", "slack_sdk", "sqlalchemy"} & set(out.split())


def test_the_version_is_the_packages(simsar):
    assert simsar("--version") == (0, f"simsar {version('simsar')}\n", "")


def readable_by_others():
    return [str(each) for each in Path().rglob("*") if each.stat().st_mode & 0o077]


def test_no_file_is_for_others_to_read_even_one_that_an_earlier_release_made(simsar):
    url = "sqlite:///data/firm.db"
    simsar("tool", "create_customer", "name=Sara", "--yes", simsar_database_url=url)
    simsar("export", "out.csv", "--private", "--kind", "customers")
    simsar("backup", "firm.backup")
    assert (readable_by_others(), "Sara" in Path("out.csv").read_text()) == ([], True)

    Path("home/files").mkdir()
    with closing(Database(url)):  # Its log is there while it is open.
        earlier = ["data/firm.db", "data/firm.db-wal", "data/firm.db.before-0007", "data/firm.db.spool", "out.csv"]
        for name in (*earlier, "home/simsar.log", "home/sample.db", "home/files/a.pdf", "home/files"):
            Path(name).exists() or Path(name).touch()
            Path(name).chmod(0o755)
        simsar("export", "out.csv")
        assert readable_by_others() == []


def test_import_asks_then_a_tool_answers_in_json_then_export(simsar):
    Path("stock.csv").write_text(SHEET)
    declined = simsar("import", "stock.csv", typed="n\n")
    assert (declined.code, "2 new" in declined.err) == (1, True)
    assert json.loads(simsar("tool", "search_properties").out)["total"] == 0

    assert "2 new" in simsar("import", "stock.csv", "--set", "city=Giza", "--map", "price=Cost", typed="y\n").out
    found = json.loads(simsar("tool", "search_properties", "city=Giza", "max_price=900000", "sort=price_asc").out)
    assert (found["total"], found["results"][0]["ref"], found["results"][0]["price"]) == (1, "2", 900_000)

    write = ("tool", "create_viewing", "property=2", "customer=Sara", "day=tomorrow", "time=17:00")
    assert [simsar(*write).code, simsar(*write, "--yes").code, simsar(*write, "--yes").code] == [1, 0, 1]
    assert "Wrote 2 listings" in simsar("export", "out.xlsx").out


@pytest.mark.slow
def test_with_no_model_the_sample_chat_says_so_and_runs_tools(simsar):
    out = simsar("run", typed=f"hello\n{BOOK}\nn\n/list_viewings\n{BOOK}\ny\n/list_viewings\n", simsar_model="none").out
    steps = ["No model is set", "Rejected by", '"total": 0', "Approved by", '"total": 1']
    assert sorted(steps, key=out.index) == steps


def test_with_nothing_set_the_built_in_reader_answers_and_nothing_is_fetched(simsar):
    assert "The built-in reader called search_properties." in simsar("doctor").out
    assert '→ search_properties district="Maadi" type="apartment"' in simsar("run", typed="flats in Maadi\n").out
    assert not Path("cache").exists()


@pytest.mark.slow
def test_new_starts_afresh_and_y_answers_the_latest_card(simsar):
    typed = f"flats in Maadi\n/new\n3 bedrooms\n{BOOK}\nbook S1002 for Omar on friday at 1\ny\n/list_viewings\n"
    out = simsar("run", typed=typed).out
    assert "→ search_properties bedrooms=3\n" in out
    assert ["Omar" in (listed := out.rpartition("/list_viewings")[2]), "Sara" in listed] == [True, False]


@pytest.mark.slow
def test_a_yes_to_a_question_approves_no_earlier_card(simsar):
    typed = f"{BOOK}\nbook S1002 for Omar on friday at 1 with a helicopter\nyes\nyes\n/list_viewings\n"
    out = simsar("run", typed=typed).out
    assert "Say yes" in out
    assert ["Omar" in (listed := out.rpartition("/list_viewings")[2]), "Sara" in listed] == [True, False]


def test_a_card_in_the_terminal_shows_its_rows_and_their_buttons(capsys):
    cheque = Item("Cheque 3", ["EGP 45,000"], actions=[Action("Cleared", "update_cheque")])
    drawing.draw(View("A cheque is due", items=[cheque], is_card=True), drawing.Buttons())
    assert "Cheque 3 · EGP 45,000   /1 Cleared" in capsys.readouterr().out


@pytest.mark.slow
def test_the_chat_shows_each_call_and_asks_before_a_write(configured, world):
    world.model.on("book it", call("search_properties", district="Maadi"), booking(), "Booked \x1b[2J[bold]it.")
    out = configured("chat", "--sample", typed="book it\ny\n").out
    steps = ['→ search_properties district="Maadi"', "Approve or Reject?", "Approved by", "Booked \ufffd[2J[bold]it."]
    assert sorted(steps, key=out.index) == steps


@pytest.mark.parametrize(
    ("command", "settings", "mend"),
    [
        ("serve", {}, "Set SLACK_BOT_TOKEN"),
        ("serve", {"slack_bot_token": "x"}, "Set SLACK_APP_TOKEN"),
        ("serve", {"slack_client_id": "1", "slack_client_secret": "2"}, "Set SIMSAR_SECRET_KEY"),
        ("serve", OAUTH | {"simsar_workspaces": "", "slack_signing_secret": "x"}, "Set SIMSAR_WORKSPACES"),
        ("serve", {"simsar_workspaces": "any,T1"}, "Mend SIMSAR_WORKSPACES"),
        ("chat", {"simsar_reminders": "soon"}, "Mend SIMSAR_REMINDERS: write times like 24h,1h"),
        ("chat", {"simsar_timezone": "Mars"}, "Mend SIMSAR_TIMEZONE"),
        ("chat", {"simsar_database_url": "mysql://u:secret@127.0.0.1/db"}, "Set SIMSAR_DATABASE_URL"),
        ("chat", {"simsar_smtp_url": "smtp://u:secret/1@127.0.0.1"}, "Mend SIMSAR_SMTP_URL: in a password, write /"),
        ("chat", {"simsar_smtp_url": "smtp://localhost:25#secret@127.0.0.1"}, "Mend SIMSAR_SMTP_URL: in a password"),
        ("chat", {"simsar_smtp_url": "smtp://localhost:secret"}, "Mend SIMSAR_SMTP_URL: its port"),
        ("import missing.csv", {}, "missing.csv cannot be read"),
        ("tool list_viewings --org T7", {}, "There is no org T7"),
    ],
)
def test_a_wrong_setting_gets_one_sentence(simsar, command, settings, mend):
    code, _, err = simsar(*command.split(), **settings)
    assert (code, err.count("\n"), err.startswith(mend), "secret" in err) == (1, 1, True, False)


def test_doctor_tries_each_part_and_says_how_to_mend_it(configured, world):
    world.model.on(PROBE, call("search_properties"))
    healthy = configured("doctor")
    assert (healthy.code, healthy.out.count("ok    ")) == (0, 5)

    world.model.on(PROBE, "I cannot call tools.")
    world.slack.scopes.remove("files:read")
    world.mailbox.close()
    sick = configured("doctor")
    assert sick.code == 1
    assert all(each in sick.out for each in ("lacks files:read", "without calling a tool", "check SIMSAR_SMTP_URL"))


@pytest.fixture
def doctor(configured, world):
    world.model.on(PROBE, call("search_properties"))
    return partial(configured, "doctor")


def test_doctor_names_the_feature_that_an_older_install_lacks(doctor, world):
    world.slack.scopes.remove("files:write")
    assert "ok    Slack: connected to Firm T1. It lacks files:write for brochures" in doctor().out


def test_a_live_doctor_does_each_thing_in_one_thread(doctor, world):
    run = doctor("--live", "C1")
    assert (run.code, "Slack refused nothing" in run.out) == (0, True)
    opening, *rest = world.slack.messages
    assert {each.thread_ts for each in [*rest, *world.slack.shared_files]} == {opening.ts}
    in_the_product = "".join(each.read_text() for each in Path(blocks.__file__).parent.glob("*.py"))
    kinds = set(re.findall(r'"type": "(\w+)"', in_the_product)) - {"home", "modal", "input"}
    assert {kind for kind in kinds if f"'type': '{kind}'" not in str(world.slack.calls)} == set()


def test_a_live_doctor_goes_on_past_a_refusal_and_names_each(doctor, world):
    world.slack.scopes.remove("files:write")
    world.slack.fail("chat.startStream", "not_allowed")
    run = doctor("--live", "C1")
    assert (run.code, run.out.count("FAIL  Live"), "ok    Live: draw a chart" in run.out) == (1, 4, True)
    assert "stream was refused (not_allowed)" in run.out
    world.slack.fail("chat.postMessage", "not_in_channel")
    assert "invite Simsar" in doctor("--live", "C1").out


def test_a_live_doctor_uses_the_token_of_the_workspace_that_is_named(doctor, world):
    world.settings |= OAUTH
    world.install("T2")
    doctor("--live", "C2", "--org", "T2")
    assert {each.team for each in world.slack.messages} == {"T2"}
    assert "name with --org" in doctor("--live", "C2", "--org", "T9").out


def test_conversations_and_usage(configured, world):
    world.thread().approve("book it for Sara", booking(), "Booked.")
    assert "choose with --org" in configured("conversations").err
    assert "book it for Sara" in configured("conversations", "--org", "T1").out
    shown = configured("conversations", "1", "--org", "T1").out
    assert all(each in shown for each in ("→ create_viewing", "Approved by Mona Adel", "(1,024 cached)", "Booked."))
    assert configured("conversations", "1", "--org", "T2").code == 1
    assert configured("usage", "--days", "36500").out.splitlines()[1].split()[:3] == ["T1", "2027-01-04", "2"]


@pytest.mark.only_on("sqlite", "postgresql")
def test_erasing_a_customer_and_then_an_org(configured, world):
    world.settings["simsar_state"] = "conversation"
    world.thread().approve("book it", booking(), "Booked.")
    world.thread().say("hello", "Hi.")
    assert configured("erase", "customer", "Sara", "--org", "T1").code == 1
    assert configured("erase", "customer", "Sara", "--org", "T1", "--yes").code == 0
    assert (world.rows(Viewing), len(world.rows(Conversation)), len(world.model.conversations)) == ([], 1, 1)
    with world.database.engine.connect() as connection:
        everything = str([connection.execute(table.select()).all() for table in Customer.metadata.sorted_tables])
    assert ("Nabil" in everything, "sara.nabil" in everything) == (False, False)

    configured("erase", "org", "T1", "--yes")
    assert (world.rows(Customer), world.model.conversations, len(world.desk(RITA).rows(Customer))) == ([], {}, 1)


def test_doctor_gives_the_servers_own_words_when_a_model_is_not_to_be_had(configured, world):
    world.model.faults.append(Refused("Project p1 does not have access to it.", 403, "model_not_found"))
    out = configured("doctor").out
    assert ("project may use" in out, "Project p1" in out, "OPENAI_API_KEY" in out) == (True, True, False)


def test_doctor_says_what_a_server_refuses_and_when_it_has_no_responses_api(doctor, world):
    world.model.faults.append(Refused("Unknown field prompt_cache_key"))
    assert "called search_properties. Its server refuses prompt_cache_key" in doctor().out
    world.model.faults.append(Refused("Not Found", 404))
    assert "has no Responses API" in doctor().out
