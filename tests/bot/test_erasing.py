"""Erasing a customer takes all that is theirs, and nothing that is anybody else's."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from store.brokerage.reminders import Reminder
from store.chat.conversations import Conversation
from store.engine.spool import Spool
from store.firm.audit import AuditEntry
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.world import booking

THEIRS = ("Laila Hamdy", "1001112223", "100 111 2223", "١٠٠١١١٢٢٢٣", "laila@", "afraid of lifts")


def titles(world):
    return {each.title for each in world.rows(Conversation)}


def test_all_that_is_linked_goes_however_it_was_typed(configured, world):
    mona = world.desk(MONA)
    world.press(
        MONA, world.thread().say("first try", call("create_customer", name="L", phone="0100 111 2223")), "Reject"
    )
    world.thread().say("رقمها ٠١٠٠١١١٢٢٢٣", "Noted.")
    new = call("create_customer", name="Laila Hamdy", phone="01001112223", email="laila@example.com")
    world.thread().approve("add her", new, "Added.")
    world.thread().approve("note it", call("update_customer", customer="ليلى", note="afraid of lifts"), "Noted.")
    world.thread().approve("book it", booking(customer="Laila"), "Booked.")
    world.thread(HALA).say("who is booked?", call("list_viewings"), "One.")
    mona("set_reminder", text="ring Laila Hamdy", day="friday", time="10:00")
    mona("update_property", property="S1001", status="sold")
    world.wait("2027-01-05 16:00")
    world.thread().say("hello", "Hi.")
    records = len(world.rows(AuditEntry))

    declined = configured("erase", "customer", "Laila", "--org", "T1")
    assert (declined.code, "Laila Hamdy" in world.everything()) == (1, True)
    assert all(each in declined.out for each in ("What will go", "note it", "who is booked?"))

    assert configured("erase", "customer", "Laila", "--org", "T1", "--yes").code == 0
    left = world.everything()
    if file := world.database.file:
        left += b"".join(each.read_bytes() for each in Path(file).parent.iterdir()).decode(errors="ignore")
    assert [each for each in THEIRS if each in left] == []
    assert (titles(world), len(world.rows(AuditEntry))) == ({"hello"}, records)


def test_others_who_share_the_name_keep_their_conversations_and_records(configured, world):
    mona, karim = world.desk(MONA), world.desk(KARIM)
    gone = mona("create_customer", name="Ali Hassan", phone="01001112223")["id"]
    mona("create_customer", name="Ali Hassan Omar", phone="01001112224")
    mona("set_reminder", text="ring Ali Hassan Omar", day="friday", time="10:00")
    world.thread().approve("book Ali Hassan Omar", booking(customer="Ali Hassan Omar"), "Booked.")
    world.thread(KARIM).say("Ali Hassan the plumber is late", "Noted.")
    karim("set_reminder", text="pay Ali Hassan", day="friday", time="10:00")
    before = titles(world), len(world.rows(Reminder))

    out = configured("erase", "customer", str(gone), "--org", "T1", "--yes").out
    assert (titles(world), len(world.rows(Reminder))) == before
    assert "Kept, as the name" in out
    assert mona("get_customer", customer="Ali Hassan Omar")["viewings"]
    assert [each.facts["Customer"] for each in world.rows(AuditEntry) if each.tool == "create_viewing"] == [
        "Ali Hassan Omar, +201001112224"
    ]


def test_she_is_in_no_file_under_a_former_phone_or_a_merged_record(configured, world, tmp_path):
    mona, hala = world.desk(MONA), world.dm(HALA)
    sheet = "Client,Phone,Agent\nLaila Hamdy,01001112223,Mona\nHany Lotfy,01002003004,Mona"
    world.press(HALA, hala.upload("clients.csv", sheet), "Approve")
    world.dm(KARIM).say("is 0100 111 2223 ours?", "Ask Mona.")
    mona("update_customer", customer="Laila", phone="01001112224")
    twin = mona("create_customer", name="Lola Hamdy", phone="01001112225", other_phone="01001112226")
    mona("merge_customers", customer="Laila", other=str(twin["id"]))
    mona("update_customer", customer="Hany", note="Sent by Lola Hamdy, 01001112226")
    mona("accept_offer", offer=mona("create_offer", property="S1001", customer="Laila", amount=900_000)["id"])
    hala.upload("again.csv", sheet)
    world.stop()
    assert configured("backup", "firm.backup").code == configured("restore", "firm.backup", "--yes").code == 0
    (tmp_path / "firm.backup").unlink()
    if file := world.database.file:
        with closing(Spool(file)) as spool:
            spool.add(mona.org_id, "message", {"event": {"text": "ring 01001112225"}})
    world.database.engine.dispose()

    assert configured("erase", "customer", "Laila", "--org", "T1", "--yes").code == 0

    files = [each for folder in (tmp_path, *([file.parent] if file else [])) for each in folder.rglob("*")]
    left = world.everything() + b"".join(each.read_bytes() for each in files if each.is_file()).decode(errors="ignore")
    assert [each for each in ("Hamdy", "100111222", "111 2223") if each in left] == []
    assert "Sent by erased" in mona("get_customer", customer="Hany")["notes"]
    assert mona("get_property", ref="S1001")["results"][0]["status"] == "available"


def test_she_is_not_in_the_record_of_an_import_by_an_agent_who_has_since_handed_her_over(configured, world):
    mona = world.desk(MONA)
    world.desk(KARIM)
    mona("import_customers", file=mona.upload("mine.csv", "Client,Phone\nLaila Hamdy,01001112223"))
    world.desk(HALA)("hand_over", member="Mona", to="Karim")
    configured("erase", "customer", "Laila Hamdy", "--org", "T1", "--yes")
    assert "Laila" not in str([each.facts for each in world.rows(AuditEntry)])


def test_the_tool_scrubs_the_files_from_the_command_line_too(configured, world):
    world.desk(MONA)("create_customer", name="Laila Hamdy", phone="01001112223")
    assert configured("tool", "erase_customer", "customer=Laila", "--org", "T1", "--yes").code == 0
    left = world.everything()
    if file := world.database.file:
        left += b"".join(each.read_bytes() for each in Path(file).parent.iterdir()).decode(errors="ignore")
    assert [each for each in THEIRS if each in left] == []


@pytest.mark.only_on("sqlite")
def test_the_command_fails_while_a_reader_keeps_her_in_the_files(configured, world, monkeypatch):
    monkeypatch.setattr("store.engine.database.READERS_SECONDS", 0.01)
    with closing(sqlite3.connect(world.database.file)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM customers").fetchall()
        erased = configured("erase", "customer", "Sara", "--org", "T1", "--yes")
    assert (erased.code, "keeps a copy" in erased.err) == (1, True)


def test_someone_who_was_an_admin_of_the_workspace_may_have_known_her(configured, world):
    world.change_flags(KARIM, "is_admin")
    world.clock.move(minutes=2)
    world.dm(KARIM).say("hello", "Hi.")
    gone = world.desk(MONA)("create_customer", name="Laila Hamdy", phone="01001112223")["id"]
    world.thread(KARIM).say("Laila Hamdy is a hard one", "Noted.")
    world.change_flags(KARIM)
    world.clock.move(minutes=2)
    world.dm(KARIM).say("hello again", "Hi.")

    configured("erase", "customer", str(gone), "--org", "T1", "--yes")
    assert "Laila Hamdy" not in world.everything()
    assert "manager → agent" in str(world.desk(HALA)("get_activity"))
