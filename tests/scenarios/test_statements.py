"""What a search costs PostgreSQL. A count has no noise, so it can have a ceiling where a time cannot."""

import pytest

from tests import postgres
from tests.benchmarks import statements


@postgres.NEEDED
@pytest.mark.skipif(not postgres.programs(), reason="It reads the log of a server of its own")
@pytest.mark.exhaustive
def test_a_search_and_its_answer_take_few_statements():
    for thread, sent in statements.for_a_search(searches=5).items():
        assert round(sent.ours["BEGIN"]) == 4, thread  # The event, the message, the search and the answer.
        assert round(sent.ours.total()) <= 45, (thread, sent.ours)
        assert round(sent.ours.total() + sent.the_queues.total()) <= 55, (thread, sent.the_queues)
