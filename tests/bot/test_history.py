from hypothesis import given, settings
from hypothesis import strategies as st

from bot.agent import history, items
from bot.model.responses.state import State
from store.chat.conversations import Entry
from tests.fakes.model import problem_with

# A turn is its responses, each with the sizes of its calls' results, and whether the model had the last word.
turns = st.lists(
    st.tuples(st.lists(st.lists(st.integers(0, 900), min_size=1, max_size=3), max_size=3), st.booleans()),
    min_size=1,
    max_size=6,
)


def transcript(shape):
    """Gives it as it stands before each request."""
    found = []

    def add(item):
        found.append(Entry.of(len(found), 0, item))

    for responses, is_answered in shape:
        add(items.said("شقة?"))
        yield found
        for sizes in responses:
            add({"type": "reasoning", "id": f"rs_{len(found)}", "encrypted_content": "sealed"})
            calls = [items.call("search_properties", {"page": len(found)}) for _ in sizes]
            for call in calls:
                add(call | {"id": f"fc_{len(found)}"})
            for call, size in zip(calls, sizes, strict=True):
                add(items.output(call["call_id"], {"results": [{"ref": f"R{len(found)}."}], "note": "x" * size}))
            yield found
        if is_answered:
            add({"type": "reasoning", "id": f"rs_{len(found)}", "encrypted_content": "sealed"})
            add({"type": "message", "id": f"msg_{len(found)}", "role": "assistant", "content": "Here."})


@settings(max_examples=20)
@given(turns)
def test_at_every_budget_a_request_is_one_that_the_api_accepts(shape):
    for room in range(0, 8000, 250):
        window = history.Window()
        for entries in transcript(shape):
            if history.size(window.view(entries)) > room:
                window = window.trimmed(entries, room, [])
            view = window.view(entries)
            for mode in ("local", "conversation"):
                body = State(mode).carries(view)
                assert problem_with(body, body["input"]) is None

            assert view[-1] == entries[-1]
            latest_turn = max(each.position for each in entries if items.begins_turn(each.item))
            assert history.size(view) <= room or window.start == latest_turn
            for _, result in list(items.steps(entries))[-1:]:
                assert result["results"][0]["ref"] in str(view)
