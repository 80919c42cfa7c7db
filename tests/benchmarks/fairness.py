"""What a quiet firm or user waits beside a flood, and what any ack waits beside a large write."""

import asyncio
import itertools
import time
from random import Random
from statistics import median

from bot.cli import sample
from store.brokerage.customers import Customer
from store.firm import members
from tests.benchmarks.report import ms, row, table
from tests.benchmarks.stage import AGENTS, Stage
from tests.fakes import slack_events
from tests.fakes.model import call
from tests.firm import HALA, KARIM, MONA, RAMY, Desk, stock
from tests.world import OAUTH

QUESTION, ANSWER, MATCHES = "apartments in Alexandria", "Here are the cheapest.", "New matches"
FLOOD, SAMPLES, CUSTOMERS, LISTINGS = 200, 30, 50_000, 100_000
TWO_FIRMS = OAUTH | {"simsar_workspaces": "T1,T2", "simsar_messages_per_minute": 10**6}


def main(checkouts, scale):
    flood = round(FLOOD * scale)
    table("Who floods", "Who is quiet", "Simsar", "Alone", "Beside the flood", "Ratio", "Slowest")
    for flooders, quiet, names in (
        (AGENTS[:flood], RAMY, (f"{flood} agents of one firm", "Another firm")),
        ([MONA] * flood, KARIM, (f"One agent, in {flood} threads", "A colleague")),
    ):
        for checkout in checkouts:
            with Stage(checkout=checkout, **TWO_FIRMS) as stage:
                stage.wait_until_idle()
                alone, beside = stage.run(beside_a_flood(stage, flooders, quiet))
            ratio = f"{median(beside) / median(alone):.1f}"
            row(*names, checkout.name, ms(median(alone)), ms(median(beside)), ratio, ms(max(beside)))
    if scale == 1 and len(checkouts) == 1:
        large_writes()


def large_writes():
    table(f"With {CUSTOMERS:,} customers' needs", "Card", "Write", "Alerts", "Slowest ack", "Server's memory")
    with Stage(simsar_messages_per_minute=10**6) as stage:
        add_customers(stage.database)
        sheet = stage.slack.upload("stock.csv", sample.listings_csv(LISTINGS).replace(b"\nS", b"\nN"))
        stage.model.on("cut it", call("update_property", property="S1010", price=100_000), "Done.")
        for name, request in (
            (f"An import of {LISTINGS:,} rows", stage.mention(HALA, "", files=[sheet])),
            ("A price cut", stage.mention(HALA, "cut it")),
        ):
            stages, acks = stage.run(beside_a_write(stage, request))
            row(name, *(f"{seconds:.1f} s" for seconds in stages), ms(max(acks)), f"{stage.peak_megabytes()} MB")


async def beside_a_flood(stage, flooders, quiet):
    """Each flooder asks again as soon as they are answered, and the model takes no time."""

    async def ask(person, pause):
        mention, began = stage.mention(person, QUESTION), time.monotonic()
        await stage.send(mention)
        await stage.post(mention, ANSWER, pause=pause)
        return time.monotonic() - began

    async def sample_waits():
        waits = []
        for _ in range(SAMPLES):
            waits.append(await ask(quiet, pause=0.002))
            await asyncio.sleep(0.2)
        return waits

    async def flood(person):
        while True:
            await ask(person, pause=0.2)

    for team in ("T1", "T2"):
        assert await slack_events.install(stage.http, stage.servers[0].url, team) == 200
    stage.model.on(QUESTION, call("search_properties", city="Alexandria", type="apartment"), ANSWER)
    alone = await sample_waits()
    flooding = [asyncio.create_task(flood(person)) for person in flooders]
    await asyncio.sleep(0.5)
    beside = await sample_waits()
    for task in flooding:
        task.cancel()
    return alone, beside


def add_customers(database):
    chance, agents = Random(1), AGENTS[:20]
    org_id, *_ = (Desk(database, agent).org_id for agent in agents)
    with database.transaction(org_id) as db:
        agent_ids = itertools.cycle([members.find(db, agent.id).id for agent in agents])
        customers = []
        for number in range(CUSTOMERS):
            like = chance.choice([each for each in chance.sample(stock(), 20) if each["purpose"] == "sale"])
            needs = {"district": like["district"], "type": like["type"], "max_price": like["price"]}
            customers.append({"name": f"Client {number}", "sound": "klnt", "needs": needs, "agent_id": next(agent_ids)})
        db.insert(Customer, *customers)


async def beside_a_write(stage, request):
    """Gives the seconds until its card, until it is written and until the last alert; and the acks meanwhile."""
    acks, marks, seen = [], [time.monotonic()], len(stage.slack.messages)

    async def keep_talking():
        while True:
            acks.append(await stage.send(stage.mention(KARIM, "hello")))
            await asyncio.sleep(0.1)

    def alerts():
        return sum(MATCHES in each.text for each in stage.slack.messages[seen:])

    stage.model.on("hello", "Hi.")
    talking = asyncio.create_task(keep_talking())
    await stage.send(request)
    card = await stage.post(request, "")
    marks.append(time.monotonic())
    acks.append(await stage.send(slack_events.press(HALA, card, card.buttons[0])))
    await stage.post(request, "Done")
    marks.append(time.monotonic())
    async with asyncio.timeout(300):
        while alerts() < 20:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    marks.append(time.monotonic())
    talking.cancel()
    return [later - earlier for earlier, later in itertools.pairwise(marks)], acks
