"""What it costs that a model is not offered every tool, on the tasks and on the tuning messages."""

import pytest

from bot.agent import thinking
from bot.agent.menu import menu_for
from bot.model import guessing
from store.engine.database import to_json
from store.firm.access import Rank
from tests.evals import reading
from tests.evals.tasks import TASKS
from tests.evals.tasks.task import Task, Turn
from tests.evals.trial import attempt
from tests.fakes.model import call, names_in
from tools.kit.registry import discover


def test_a_solution_pays_a_call_for_a_tool_that_it_was_not_offered():
    tries = [attempt(Task("", [Turn(text, [call("list_deals"), "None."])])) for text in ("my deals", "flats in Maadi")]
    assert [(each.calls, each.passed) for each in tries] == [(2, True), (3, True)]


@pytest.mark.exhaustive
def test_the_reference_solutions_take_at_most_1_9_calls_a_message():
    tries = list(map(attempt, TASKS))
    assert sum(each.calls for each in tries) / sum(each.messages for each in tries) <= 1.9


@pytest.mark.exhaustive
def test_a_threads_first_message_brings_its_tool_and_a_search_stays_small():
    menu, classifier = menu_for(discover(), Rank.MANAGER), guessing.learning(discover()).result()
    is_offered, search_sizes = [], []
    for message in (each for each in reading.messages("tuning") if discover().get(each["tool"])):
        chances = guessing.chances(classifier, message["text"])
        tools = menu.schemas(menu.wanted(chances, [], thinking.ROOM_FOR_TOOLS, is_the_first=True))
        is_offered.append(message["tool"] in names_in(tools))
        if message["tool"] == "search_properties":
            search_sizes.append(len(to_json([thinking.INSTRUCTIONS, tools]).encode()))
    assert sum(is_offered) / len(is_offered) >= 0.99
    assert max(search_sizes) <= 15_000
