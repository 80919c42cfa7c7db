"""A model is offered the daily tools, and the rest when they are wanted."""

import asyncio
import json
import threading
from itertools import pairwise

import pytest

from bot.agent.menu import MORE_TOOLS, Menu, menu_for
from bot.model import guessing
from store.brokerage.customers import Customer
from store.chat.approvals import Approval
from store.firm.access import Rank
from tests.fakes.model import call, names_in, problem_with
from tests.firm import HALA, MONA
from tools.kit.context import ToolContext
from tools.kit.registry import Registry, discover, tool
from tools.kit.results import Result

MOST_BYTES = 15_000
MODES = ["local", "conversation", "previous_response"]
SEARCHES = [
    "Find apartments in Alexandria under 3 million.",
    "عايز شقة ٣ غرف في المعادي",
    "3ayez sha2a fel maadi",
    "client can put 700k down and pay 90k monthly, what fits",
    "show the 4 newest apartments we took on",
]
pytestmark = pytest.mark.only_on("sqlite")


def offered(world):
    return names_in(world.model.requests[-1]["tools"])


@pytest.mark.parametrize("person", [MONA, HALA], ids=["agent", "manager"])
def test_a_search_carries_at_most_15_kb_of_tools_and_instructions(world, person):
    for text in SEARCHES:
        thread = world.thread(person)
        thread.say(text, call("search_properties", district="Maadi"), "Here.")
        thread.say("only 3 bedrooms", call("search_properties", district="Maadi", bedrooms=3), "Fewer.")
    fixed = [[each["instructions"], each["tools"]] for each in world.model.requests]
    sizes = [len(json.dumps(each, ensure_ascii=False, separators=(",", ":")).encode()) for each in fixed]
    assert len(sizes) == 4 * len(SEARCHES)
    assert max(sizes) <= MOST_BYTES


@pytest.mark.parametrize("rank", Rank)
def test_a_role_can_come_by_its_own_tools_and_hears_of_no_other(rank):
    menu = menu_for(discover(), rank)
    everything = menu.schemas(menu.of_nouns(*menu.nouns))
    allowed = {each.name for each in discover() if each.for_the_model and each.needs <= rank}
    assert {name for name in names_in(everything) if discover().get(name)} == allowed
    assert [name for name in allowed if name not in json.dumps(menu.schemas([]))] == []
    assert ("set_role" in json.dumps(everything)) is (rank == Rank.MANAGER)
    assert problem_with({"tools": everything}, []) is None


def test_what_is_optional_may_be_left_out_and_the_rest_is_strict():
    search, reminder = (discover().find(name).schema for name in ("search_properties", "set_reminder"))
    assert (search["strict"], "required" in search["parameters"], "null" in str(search)) == (False, False, False)
    assert (reminder["strict"], reminder["parameters"]["required"]) == (True, ["text", "day", "time"])
    assert "strict" in problem_with({"tools": [search | {"strict": True}]}, [])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Omar offers 2.1m for S1002", {"create_offer"}),
        ("سارة عرضت مليونين على S1002", {"create_offer"}),
        ("mark S1001 sold and make me a brochure of S1002", {"update_property", "make_brochure"}),
        ("He wrote a lot. " * 200 + "Add him as a new client", {"create_customer"}),
    ],
    ids=["english", "arabic", "two requests", "after a long paste"],
)
def test_a_message_brings_the_tools_that_it_asks_for(world, text, wanted):
    world.thread().say(SEARCHES[0], "Here.")
    assert wanted.isdisjoint(offered(world))
    world.thread().say(text, "Certainly.")
    assert wanted <= offered(world).keys()


@pytest.mark.only_on("sqlite", "postgresql")
@pytest.mark.parametrize("mode", MODES)
def test_a_threads_list_only_grows_at_its_end_through_a_restart(world, mode):
    world.settings["simsar_state"] = mode
    thread = world.thread()
    thread.say(SEARCHES[0], call(MORE_TOOLS, nouns=["sharing", "deals"]), call("list_deals"), "None.")
    assert {"close_deal", "make_brochure"} <= offered(world).keys()
    world.stop()
    thread.say("Omar offers 2.1m for S1002", "Which Omar?")
    thread.say("thanks", "Welcome.")

    lists = [each["tools"] for each in world.model.requests]
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(lists))
    assert len(lists[0]) < len(lists[1]) < len(lists[3]) == len(lists[4])
    assert thread.answers == ["None.", "Which Omar?", "Welcome."]
    assert MORE_TOOLS not in str(world.slack.calls)


@pytest.mark.parametrize("nouns", [["horses"], [], None, 7, [{"a": 1}], ["imports"]])
def test_asking_for_what_there_is_not_names_what_there_is(world, nouns):
    world.thread().say(SEARCHES[0], call(MORE_TOOLS, nouns=nouns), "Sorry.")
    assert "deals" in world.model.results[0]["error"]
    assert world.model.requests[0]["tools"] == world.model.requests[1]["tools"]


def test_more_tools_may_be_asked_for_by_a_tools_name_and_beside_another_call(world):
    reply = world.thread().say(SEARCHES[0], [call(MORE_TOOLS, nouns="close_deal"), call("search_properties")], "Here.")
    assert (world.model.results[0], "Book" in reply.labels) == ({"now_offered": ["deals"]}, True)


def test_a_tool_that_was_not_offered_is_run_and_brings_its_noun_unless_it_is_forbidden(world):
    world.thread().say(SEARCHES[0], [call("list_deals"), call("set_role", member="Mona", role="manager")], "None.")
    deals, role = world.model.results
    assert "list_deals" not in names_in(world.model.requests[0]["tools"])
    assert (deals["total"], role["error"]) == (0, "Only a manager can do that.")
    assert ("close_deal" in offered(world), "set_role" in offered(world)) == (True, False)


@pytest.mark.parametrize("mode", MODES)
def test_a_folded_call_is_its_twins_and_is_replayed_as_it_was_made(world, mode):
    world.settings["simsar_state"] = mode
    folded = call("save_customer", action="create_customer", name="Nadia Fouad")
    thread = world.dm()
    thread.approve("add Nadia Fouad", folded, "Added.")
    thread.approve("add Rania Fahmy", call("create_customer", name="Rania Fahmy"), "Added.")

    assert [each.tool for each in world.rows(Approval)] == ["create_customer"] * 2
    assert [each.name for each in world.rows(Customer)][-2:] == ["Nadia Fouad", "Rania Fahmy"]
    first, second = (item for item in world.model.requests[-1]["history"] if item.get("type") == "function_call")
    assert (first["name"], json.loads(first["arguments"])) == (folded.name, json.loads(folded.arguments))
    assert second["name"] == "create_customer"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"name": "Nadia"}, "Set action to create_customer or update_customer"),
        ({"action": "set_role", "member": "Mona", "role": "manager"}, "Set action to"),
        ({"action": ["create_customer"]}, "Set action to"),
        ({"action": "create_customer"}, "name: it is required"),
        ({"action": "create_customer", "name": "Nadia", "hot": True}, "hot: there is no such argument"),
    ],
)
def test_a_folded_call_is_validated_as_its_twin_is(world, arguments, told):
    world.dm(HALA).say("add her", call("save_customer", **arguments), "Whom?")
    assert (told in world.model.results[0]["error"], world.rows(Approval)) == (True, [])


def test_twins_say_where_they_differ():
    menu = menu_for(discover(), Rank.AGENT)
    [folded] = menu.schemas(["save_property"])[-1:]
    assert "update_property (needs property; no purpose" in folded["description"]
    assert [each["type"] for each in folded["parameters"]["properties"]["price"]["anyOf"]] == ["number", "string"]


def test_a_new_folder_is_a_noun_with_no_list_to_edit():
    def list_keys(ctx: ToolContext) -> Result:
        """List the keys that are out."""

    list_keys.__module__ = "tools.keys.tools"
    menu = Menu([*discover(), tool()(list_keys)])
    assert "keys: list_keys." in menu.schemas([])[-1]["description"]
    assert menu.schemas(menu.of_nouns("keys"))[-1]["name"] == "list_keys"


def test_no_message_waits_for_the_classifier_to_learn(monkeypatch):
    registry, may_finish, learnt = Registry([]), threading.Event(), guessing.learning(discover()).result()
    monkeypatch.setattr(guessing, "classifier_for", lambda _registry: may_finish.wait() and learnt)
    assert asyncio.run(guessing.likely_tools(registry, "Omar offers 2.1m")) == {}
    may_finish.set()
    guessing.learning(registry).result()
    assert asyncio.run(guessing.likely_tools(registry, "Omar offers 2.1m for S1002"))["create_offer"] > 0.5


def test_the_reader_carries_on_a_thread_that_asked_for_more_tools(world):
    thread = world.thread()
    thread.say(
        "flats in Maadi", call("search_properties", district="Maadi"), call(MORE_TOOLS, nouns=["deals"]), "Some."
    )
    world.stop(simsar_model="embedded")
    assert "Maadi" in thread.say("only 3 bedrooms").shown
