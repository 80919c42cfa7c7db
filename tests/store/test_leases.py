import pytest
from sqlalchemy import text

from store import leases

pytestmark = pytest.mark.only_on("postgresql")


@pytest.fixture
def do(database):
    def in_a_transaction(work, *arguments):
        with database.across_orgs() as session:
            return work(session, *arguments)

    return in_a_transaction


def test_a_job_has_one_holder_who_alone_can_give_it_up(do):
    first, second = do(leases.join), do(leases.join)
    assert do(leases.take, first, ["a", "b"]) == {"a", "b"}
    do(leases.give_up, second, ["a"])
    do(leases.give_up, first, ["b"])
    assert do(leases.take, second, ["a", "b", "c"]) == {"b", "c"}
    do(leases.leave, first)
    assert do(leases.held) == {"b", "c"}


def test_a_silent_replica_loses_its_jobs_and_can_take_no_more(do):
    silent = do(leases.join)
    do(leases.take, silent, ["a"])
    do(lambda session: session.execute(text("UPDATE replicas SET beat_at = now() - interval '1 minute'")))
    alive = do(leases.join)
    assert do(leases.beat, alive)
    assert (do(leases.beat, silent), do(leases.take, silent, ["a"])) == (False, set())
    assert do(leases.take, alive, ["a"]) == {"a"}
