"""Many conversations at once through `simsar serve`, each with two model calls of five seconds."""

import asyncio
import time

from tests import postgres
from tests.benchmarks.report import ms, p99, row, table
from tests.benchmarks.stage import AGENTS, Stage
from tests.fakes.model import call

MODEL_SECONDS = 5
QUESTION, ANSWER = "apartments in Alexandria", "Here are the cheapest."
# Conversations, the seconds over which they arrive, and replicas.
RUNS = [(200, 0, 1), (200, 1, 1), (1000, 5, 1), (200, 1, 2), (1000, 5, 2)]


def main():
    table("Conversations", "Arriving", "On", "Slowest answer", "÷ model's wait", "Ack, p99", "Memory a process")
    for count, spread, replicas in RUNS:
        if replicas > 1 and not postgres.programs():
            row(count, "", "PostgreSQL is not installed", "", "", "", "")
            continue
        with Stage(replicas) as stage:
            stage.model.on(QUESTION, call("search_properties", city="Alexandria", type="apartment"), ANSWER)
            stage.run(converse(stage, 4, 0))  # So that first uses are not counted.
            stage.model.seconds = MODEL_SECONDS
            acks, answers = zip(*stage.run(converse(stage, count, spread)), strict=True)
            assert stage.slack.violations + stage.model.violations == []
            row(
                count,
                f"over {spread} s" if spread else "in one burst",
                f"PostgreSQL, {replicas} replicas" if replicas > 1 else "SQLite",
                f"{max(answers):.1f} s",
                f"{max(answers) / (2 * MODEL_SECONDS):.2f}",
                ms(p99(acks)),
                f"{stage.peak_megabytes()} MB",
            )


async def converse(stage, count, spread):
    async def one(number):
        await asyncio.sleep(number / count * spread)
        mention, began = stage.mention(AGENTS[number], QUESTION), time.monotonic()
        ack = await stage.send(mention, number)
        await asyncio.sleep(2 * stage.model.seconds - ack)
        await stage.post(mention, ANSWER)
        return ack, time.monotonic() - began

    return await asyncio.gather(*map(one, range(count)))
