"""Three agent loops, with the same instructions, tools and model."""

import asyncio
import json
from dataclasses import replace
from secrets import token_hex

import agents
import aiohttp
from agents.extensions.memory import SQLAlchemySession
from openai import AsyncOpenAI
from sqlalchemy.ext.asyncio import create_async_engine

from bot.agent.loop import Agent
from bot.agent.menu import menu_for
from bot.agent.thinking import INSTRUCTIONS
from bot.app import wiring
from bot.app.config import Settings
from bot.model.responses.client import ResponsesModel
from store.chat import conversations, inbox
from store.chat.events import Message
from store.engine.database import to_json
from store.firm import usage
from store.firm.access import Rank
from tests.fakes.model import KEY
from tests.fakes.unwatched import Unwatched


class Simsar:
    """From storing the message to committing the reply to the outbox."""

    def __init__(self, desk, url, **settings):
        given = Settings(
            _env_file=None,
            **{"openai_api_key": KEY, "openai_base_url": url, "simsar_state": "local", **settings},
            simsar_messages_per_minute=10**6,
            simsar_daily_tokens=10**12,
        )
        self.desk, self.model = desk, ResponsesModel(given)
        rules = replace(wiring.rules(given), registry=desk.registry)
        self.agent = Agent(desk.database, self.model, {"slack": Unwatched()}, rules)

    async def start(self):
        return await self.desk.database.run(self.desk.org_id, conversations.start, "slack")

    async def turn(self, conversation, text):
        desk = self.desk
        await desk.database.step(desk.org_id, inbox.put, conversation, Message(text=text), author=desk.person.id)
        [result] = await self.agent.advance(desk.org_id, conversation)
        return result.text

    async def last_tokens(self, conversation):
        return (await self.desk.database.run(self.desk.org_id, usage.calls_in, conversation))[-1].input_tokens

    async def close(self):
        await self.model.close()


class AgentsSdk:
    def __init__(self, desk, url):
        agents.set_tracing_disabled(True)
        self.client = AsyncOpenAI(api_key=KEY, base_url=url)
        self.engine = create_async_engine(f"sqlite+aiosqlite:///{desk.database.file.with_name('agents.db')}")
        self.agent = agents.Agent(
            "peer",
            instructions=INSTRUCTIONS,
            tools=[self._tool(desk, schema) for schema in menu_for(desk.registry, Rank.AGENT).schemas([])],
            model=agents.OpenAIResponsesModel("model", self.client),
            model_settings=agents.ModelSettings(store=False, response_include=["reasoning.encrypted_content"]),
        )

    @staticmethod
    def _tool(desk, schema):
        async def invoke(_context, arguments):
            return await _run_tool(desk, schema["name"], arguments)

        return agents.FunctionTool(schema["name"], schema["description"], schema["parameters"], invoke)

    async def start(self):
        session = SQLAlchemySession(token_hex(8), engine=self.engine, create_tables=True)
        await session.get_items()  # So that making its tables is not counted in a turn.
        return session

    async def turn(self, session, text):
        self.result = await agents.Runner.run(self.agent, _stamped(text), session=session)
        return self.result.final_output

    async def last_tokens(self, _session):
        return self.result.raw_responses[-1].usage.input_tokens

    async def close(self):
        await self.client.close()
        await self.engine.dispose()


class Floor:
    """Plain HTTP, with the history in a list."""

    def __init__(self, desk, url):
        self.desk, self.url = desk, f"{url}/responses"
        self.http = aiohttp.ClientSession(headers={"Authorization": f"Bearer {KEY}"}, json_serialize=to_json)

    async def start(self):
        return []

    async def turn(self, history, text):
        history.append({"role": "user", "content": _stamped(text)})
        body = {
            "model": "model",
            "instructions": INSTRUCTIONS,
            "tools": menu_for(self.desk.registry, Rank.AGENT).schemas([]),
            "store": False,
        }
        while True:
            async with self.http.post(self.url, json=body | {"input": history}) as response:
                self.response = await response.json()
            history += self.response["output"]
            if (last := history[-1])["type"] != "function_call":
                return last["content"][0]["text"]
            output = await _run_tool(self.desk, last["name"], last["arguments"])
            history.append({"type": "function_call_output", "call_id": last["call_id"], "output": output})

    async def last_tokens(self, _history):
        return self.response["usage"]["input_tokens"]

    async def close(self):
        await self.http.close()


async def _run_tool(desk, name, arguments):
    return to_json(await asyncio.to_thread(desk, name, **json.loads(arguments)))


def _stamped(text):
    """As Simsar sends it."""
    return f"[Mona Adel, agent, wrote on Monday 2027-01-04 at 09:00 (Africa/Cairo):]\n{text}"
