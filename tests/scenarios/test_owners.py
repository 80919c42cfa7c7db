"""A listing's owner, net price, unit number and private notes reach only its holder and the managers, in a DM."""

import pytest

from store.engine.database import to_json
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA
from tests.markers import found_in
from tests.tools.test_every_tool import Firm
from tools.kit.registry import discover
from tools.listings.sheet import export

pytestmark = pytest.mark.only_on("sqlite")

SHEET = (
    "Code,Type,District,Price,Agent,Unit No,Owner,Owner Phone,Net Price,Private Notes,Landlord Email,Keys,Notes\n"
    "M1,Flat,Smouha,2000000,Mona,ZQX1,Hoda ZQX2,01007770001,1777002,ZQX3,zqx4@example.com,ZQX5,Ring 01007770003\n"
)
MARKERS = ("zqx", "777000", "777,002", "777002")


def leaked(seen):
    return found_in(seen, MARKERS)


def as_read(mail):
    """Base64 would hide a marker, and now and then spell one."""
    texts = [part.get_content() for part in mail.walk() if part.get_content_maintype() == "text"]
    return [mail.items(), texts]


@pytest.fixture
def hala(world):
    desk = world.desk(HALA)
    desk.load(SHEET.replace("ZQX3", "old"), "owners.csv")
    desk.load(SHEET, "owners.csv")
    desk("add_document", file=desk.upload("pay.md", "The commission is ZQX6."), for_managers=True)
    return desk


@pytest.mark.exhaustive
@pytest.mark.parametrize(("person", "channel"), [(KARIM, KARIM.dm), (KARIM, "C1"), (MONA, "C1"), (HALA, "C1")])
def test_no_tool_gives_a_marker_to_a_colleague_or_to_a_channel(world, site, hala, tmp_path, person, channel):
    world.settings["simsar_messages_per_minute"] = 1000
    firm = Firm(world.database, HALA, MONA, "handbook.md", site)
    world.settle()
    asked = {"property": "M1", "ref": "M1", "to": "M1", "query": "commission", "words": "Flat", "column": "Floor"}
    left_out = ("undo_import", "get_activity")  # The record has them all, and goes to a manager's DM.
    for tool in (each for each in discover() if each.for_the_model and each.name not in left_out):
        arguments = firm.arguments(tool) | {name: asked[name] for name in asked if name in tool.parameters.model_fields}
        arguments |= {"set": ["net_price=1800000", "unit_number="]} if tool.name == "update_property" else {}
        last = world.thread(person, channel).say(f"try {tool.name}", call(tool.name, **arguments), "Done.")
        if last.is_an_open_card and tool.name not in ("delete_property", "update_property"):
            world.press(person, last, "Approve")
    with world.database.transaction(hala.org_id) as db:
        export.write(db, tmp_path / "out.csv")
    assert any("2,000,000" in each.shown for each in world.slack.messages)
    assert leaked([each["history"] for each in world.model.requests]) == []
    assert leaked([(each.text, each.blocks) for each in world.slack.messages]) == []
    assert leaked([as_read(each) for each in world.mailbox.received]) == []
    assert leaked((tmp_path / "out.csv").read_text()) == []


def test_its_holder_sees_them_in_a_dm_and_by_a_button_from_a_channel(world, hala):
    look = (call("get_property", ref=["M1"]), "Here.")
    assert len(leaked(world.dm(MONA).say("M1?", *look).shown)) == 3
    in_a_channel = world.thread(MONA).say("and here?", *look)
    note, answer = sorted(world.press(MONA, in_a_channel, "Owner"), key=lambda each: each.channel)
    assert (note.only_for, answer.channel, "+201007770001" in answer.shown) == (MONA.id, MONA.dm, True)
    theirs = world.press(KARIM, in_a_channel, "Owner")
    assert (leaked(theirs), any("ask Mona Adel" in each.shown for each in theirs)) == ([], True)


def test_a_private_word_finds_nothing_until_a_manager_opens_its_column(hala, karim):
    assert [karim("search_properties", words=word)["total"] for word in ("ZQX2", "ZQX5", "01007770003")] == [0] * 3
    assert hala("set_column_privacy", column="keys", private=False)["listings"] == 1
    assert hala.load(SHEET, "owners.csv")["unchanged"] == 1
    assert karim("search_properties", words="ZQX5")["total"] == 1


def test_only_its_holder_or_a_manager_changes_it(hala, mona, karim):
    assert "held by Mona Adel" in karim("update_property", property="M1", price="-5%")["error"]
    assert mona("update_property", property="M1", agent="Karim")["agent"] == "Karim Tarek"
    assert ("owner" in karim("get_property", ref="M1")["results"][0], leaked(mona("get_property", ref="M1"))) == (
        True,
        [],
    )
    assert "Only a manager" in karim("update_property", property="R201", agent="me")["error"]
    assert karim("update_property", property="S1001", owner="Hoda")["agent"] == "Karim Tarek"


def test_a_document_for_managers(hala, karim):
    assert leaked(hala("search_documents", query="commission")) == ["zqx"]
    assert "pay.md" not in to_json([karim("search_documents", query=word) for word in ("commission", "zebra")])
    hala("restrict_document", name="pay.md", for_managers=False)
    assert leaked(karim("search_documents", query="commission")) == ["zqx"]


def test_the_record_goes_to_a_managers_dm(world, hala):
    answer = world.thread(HALA).say("who changed M1?", call("get_activity", property="M1"), "You.")
    assert (answer.channel, leaked(world.model.last_seen) != []) == (HALA.dm, True)
    assert leaked([each for each in world.slack.messages if each.channel == "C1"]) == []
