"""Records that are kept from one answer to the next must be those that the thread would give afresh."""

from bot.agent import items, sources
from tests.evals.pairs import asked
from tests.firm import Clock

NOW = Clock()()


def search(price):
    call = items.call("search_properties", {"city": "Cairo"})
    result = {"total": 1, "results": [{"ref": "S1", "price": price}]}
    return [asked("flats in Cairo"), call, items.output(call["call_id"], result), items.answer("One.")]


def contents(records):
    return [(row.turn, row.key, row.data) for row in records.rows], records.turn, records.request


def test_earlier_turns_are_read_once():
    thread = [*search(100), *search(200), *search(300)]
    earlier = sources.in_conversation(1, thread[:8], NOW)
    before = contents(earlier)
    later = sources.in_conversation(1, thread, NOW)
    assert later.rows[0] is earlier.rows[0]
    assert (contents(later), contents(earlier)) == (contents(sources.records_of(thread, NOW)), before)


def test_nothing_is_kept_of_an_item_that_has_changed_or_may_not_be_seen():
    first, second = search(100), search(200)
    for thread in ([*first, *first, *second], [*first, *second], [*search(999), *second], second):
        assert contents(sources.in_conversation(2, thread, NOW)) == contents(sources.records_of(thread, NOW))


def test_a_turn_is_carried_on_from_wherever_it_was_last_checked():
    thread = [*search(100), *search(200)]
    for end in range(1, len(thread) + 1):
        kept, afresh = sources.in_conversation(3, thread[:end], NOW), sources.records_of(thread[:end], NOW)
        assert contents(kept) == contents(afresh)
        assert [each[1:] for each in kept.fields] == [each[1:] for each in afresh.fields]


def test_what_is_added_for_one_check_is_not_kept():
    thread = search(100)
    sources.in_conversation(4, thread, NOW).add({"price": 999})
    assert contents(sources.in_conversation(4, thread, NOW)) == contents(sources.records_of(thread, NOW))


def test_what_was_kept_can_be_forgotten():
    thread = search(100)
    earlier = sources.in_conversation(5, thread, NOW)
    sources.forget_all()
    assert sources.in_conversation(5, thread, NOW).rows[0] is not earlier.rows[0]
