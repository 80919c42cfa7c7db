"""From a webhook's POST to the agent's DM, through `simsar serve`, and what a poll with nothing new writes."""

import asyncio
import time
from collections import Counter
from statistics import median

from sqlalchemy import event

from bot.cli import sample
from bot.leads.polling import Poller
from store.brokerage.lead_sources import LeadSource
from tests import postgres
from tests.benchmarks import enquirers
from tests.benchmarks.clients import AGENTS, clients_csv
from tests.benchmarks.report import ms, p99, row, table
from tests.benchmarks.stage import Stage
from tests.fakes.lead_services import API_KEY, API_SECRET, USER_TOKEN, make_polls_due
from tests.firm import Desk

LEADS_A_SECOND, SECONDS = 20, 30
LISTINGS, CLIENTS = 10_000, 20_000
POLLED = 10  # The leads of each service that a poll finds again.


def main():
    headers = ("Leads", "POST to DM, median", "p99", "POST to 200, p99", "CPU a lead: Simsar", "PostgreSQL", "Fakes")
    table(f"{LEADS_A_SECOND} leads a second, on", *headers)
    polls = []
    for replicas in (1, 2) if postgres.programs() else (1,):
        database = f"PostgreSQL, {replicas} replicas" if replicas > 1 else "SQLite"
        with Stage(replicas) as stage:
            path = set_up(stage)
            row(database, *measure(stage, path, LEADS_A_SECOND * SECONDS))
            polls += [(name, database, written) for name, written in idle_polls(stage)]
    table("A poll with nothing new", "On", "Writes")
    for poll in polls:
        row(*poll)


def set_up(stage):
    """Gives the webhook's path."""
    manager, *_ = stage.manager(), *(Desk(stage.database, each._replace(id=f"{each.id}OLD")) for each in AGENTS)
    assert "error" not in manager.load(sample.listings_csv(LISTINGS))
    assert manager.load(clients_csv(CLIENTS), "clients.csv")["new"] == CLIENTS
    if stage.cluster:
        with stage.database.engine.begin() as connection:
            connection.exec_driver_sql("ANALYZE")  # As PostgreSQL does by itself within a minute of an import.
    enquirers.route_in_turn(stage)
    return enquirers.add_webhook(stage)


def measure(stage, path, count):
    def cpu_seconds():
        return stage.cpu_seconds(), stage.database_cpu_seconds(), time.process_time()

    stage.run(flood(stage, path, range(count, count + 8)))  # So that first uses are not counted.
    stage.wait_until_idle()
    before = cpu_seconds()
    answers, waits = stage.run(flood(stage, path, range(count)))
    stage.wait_until_idle()
    cpu = [ms((now - then) / count) for now, then in zip(cpu_seconds(), before, strict=True)]
    assert stage.slack.violations == []
    return count, ms(median(waits)), ms(p99(waits)), ms(p99(answers)), *cpu


async def flood(stage, path, numbers):
    """Gives each lead's seconds to its 200, and to its DM. None waits for the one before."""
    messages, began = enquirers.Messages(stage.slack), time.time()
    earlier = len(messages.so_far())
    sent_at = {number: began + place / LEADS_A_SECOND for place, number in enumerate(numbers)}

    async def send(number):
        await asyncio.sleep(sent_at[number] - time.time())
        assert await enquirers.post(stage, path, enquirers.form(number), number)
        return time.time() - sent_at[number]

    answers = await asyncio.gather(*map(send, numbers))
    await messages.wait_for(earlier + len(numbers), patience=60)
    dms = messages.so_far()
    agents = {each.dm for each in enquirers.IN_TURN}
    assert all(len(dms[number]) == 1 and dms[number][0].channel in agents for number in numbers)
    return answers, [float(dms[number][0].ts) - sent_at[number] for number in numbers]


def idle_polls(stage):
    """Each source's name, and its second poll's writes. They are made here, where statements can be watched."""
    for server in stage.servers:
        server.kill()
    database, manager, writes = stage.database, stage.manager(), Counter()
    manager.result("add_lead_source", kind="meta", name="Meta", token=USER_TOKEN)
    manager.result("add_lead_source", kind="property_finder", name="Property Finder", token=API_KEY, secret=API_SECRET)
    for number in range(POLLED):
        for service in (stage.meta, stage.finder):
            service.add(enquirers.name(number), enquirers.phone(number))

    @event.listens_for(database.engine, "after_cursor_execute")
    def note_a_write(_connection, cursor, statement, *_others):
        if not statement.startswith("SELECT"):
            writes[statement.partition(" SET ")[0].partition(" (")[0]] += cursor.rowcount

    poller = Poller(stage.settings, database)
    for source in (each for each in manager.rows(LeadSource) if each.due_at):
        for _poll in range(2):
            make_polls_due(database)
            writes.clear()
            stage.background.run(poller.poll(source.org_id, source.id))
        yield source.name, ", ".join(f"{statement}: {rows} row" for statement, rows in writes.items())
