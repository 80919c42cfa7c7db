"""The Responses API on loopback: a scripted model behind the checks that OpenAI makes.

A script is chosen by the last thing a person said, and its step by how often the model has spoken since. So the same
request always gets the same answer, however often a crash repeats it.
"""

import asyncio
import json
import re
from itertools import count, groupby
from typing import NamedTuple

from aiohttp import web

from bot.agent.menu import MORE_TOOLS
from tests.fakes.loopback import Gate

KEY = "sk-test-0123456789"
RATE_LIMIT = {"code": "rate_limit_exceeded", "message": "Rate limit reached. Please try again in 250ms."}
CALL_KEYS = {"type", "id", "call_id", "name", "arguments", "status"}
CHUNK = 7  # Short enough to cut a mention or an address in two.
AUDIO_FORMATS = ("flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm")


class Call(NamedTuple):
    name: str
    arguments: str


def call(tool, /, **arguments):
    return Call(tool, json.dumps(arguments, ensure_ascii=False))


class Refused(Exception):
    def __init__(self, message, status=400, code=None, param=None, headers=None):
        self.status, self.headers = status, headers
        self.error = {"message": message, "type": "invalid_request_error", "code": code, "param": param}


class FakeModel:
    def __init__(self, background):
        self.scripts = {}
        self.requests = []  # Each body, with `history`: all that the model saw.
        self.violations = []  # Requests that the real service would refuse, through the client's fault.
        self.faults = []  # For the next requests: a Refused, a Gate, or the name of a bad ending.
        self.conversations, self.responses, self.locked = {}, {}, set()
        self.forgetful, self.context_bytes, self.seconds, self.keeps_requests = False, None, 0, True
        self.sealed, self.recordings = "sealed", {}  # What each recording says. None if there is no such route.
        self.transcriptions = []  # The hints that came with each recording.
        self.keeps_to_its_tools = False  # Whether it calls only what it is offered, and asks first for the rest.
        self.refuses = lambda _body: None  # Another server's objection to a request, as a Refused.
        self._ids = count(1)
        routes = {
            ("POST", "/responses"): self._respond,
            ("DELETE", "/responses/{id}"): self._delete_response,
            ("POST", "/audio/transcriptions"): self._transcribe,
            ("POST", "/conversations"): self._create_conversation,
            ("DELETE", "/conversations/{id}"): self._delete_conversation,
            ("GET", "/conversations/{id}/items"): self._list_items,
            ("POST", "/conversations/{id}/items"): self._add_items,
            ("DELETE", "/conversations/{id}/items/{item}"): self._delete_item,
        }
        served = [web.route(verb, f"/v1{path}", self._guarded(handle)) for (verb, path), handle in routes.items()]
        self.url = f"{background.serve(served)}/v1"

    def on(self, text, *steps):
        """A step is text, a call, a list of those, or a function from the results so far to one of them."""
        self.scripts[text] = steps

    def hold(self):
        self.faults.append(gate := Gate())
        return gate

    @property
    def results(self):
        """Every tool result in the last request."""
        return results_in(self.requests[-1]["history"])

    @property
    def last_seen(self):
        return json.dumps(self.requests[-1]["history"], ensure_ascii=False)

    def _guarded(self, handle):
        async def handler(request):
            try:
                if request.headers.get("Authorization") != f"Bearer {KEY}":
                    raise Refused("Incorrect API key provided.", 401, "invalid_api_key")
                return await handle(request)
            except Refused as refusal:
                return web.json_response({"error": refusal.error}, status=refusal.status, headers=refusal.headers)

        return handler

    async def _respond(self, request):
        if request.content_type != "application/json":
            raise Refused("We could not parse the JSON body of your request.")
        body = await request.json()
        if self.forgetful:
            body = {name: value for name, value in body.items() if name not in ("conversation", "previous_response_id")}
        new = [{"role": "user", "content": body["input"]}] if isinstance(body["input"], str) else body["input"]
        conversation, earlier = body.get("conversation"), self._state_of(body)
        history = [*earlier, *new]
        if self.keeps_requests:
            self.requests.append(body | {"history": history, "bytes": request.content_length})
        if refusal := self.refuses(body):
            raise refusal
        if problem := problem_with(body, history):
            self.violations += [] if self.forgetful else [problem]
            raise Refused(problem, param="input")
        if self.context_bytes and len(json.dumps(history)) > self.context_bytes:
            raise Refused("Your input exceeds the context window.", code="context_length_exceeded", param="input")
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, Refused):
            raise fault
        self.locked |= {conversation} - {None}
        try:
            await (fault.pass_through() if isinstance(fault, Gate) else asyncio.sleep(self.seconds))
        finally:
            self.locked.discard(conversation)
        response = self._response(body, await self._step_for(body, history), fault, request.content_length)
        if body.get("store", True):
            self.responses[response["id"]] = [*history, *response["output"]]
        if conversation:
            earlier += [{"id": self._id("item"), **item} for item in [*new, *response["output"]]]
        if not body.get("stream"):
            return web.json_response(response)
        events = list(_events(response))[: -1 if fault == "cut" else None]
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return web.Response(text=text, content_type="text/event-stream")

    def _state_of(self, body):
        conversation, previous = body.get("conversation"), body.get("previous_response_id")
        if conversation in self.locked:
            raise Refused("Another process is operating on this conversation.", code="conversation_locked")
        if conversation:
            return self._conversation(conversation)
        if previous and previous not in self.responses:
            raise Refused("Previous response not found.", code="previous_response_not_found")
        return self.responses.get(previous, [])

    async def _step_for(self, body, history):
        step = self._next_step(history)
        return within_the_offer(step, body["tools"]) if self.keeps_to_its_tools else step

    def _response(self, body, step, fault, size):
        output = self._output(step)
        response = {"id": self._id("resp"), "object": "response", "created_at": 0, "model": body["model"]}
        response |= {"status": "completed", "output": output, "previous_response_id": body.get("previous_response_id")}
        response["conversation"] = body.get("conversation") and {"id": body["conversation"]}
        response["usage"] = {
            "input_tokens": size // 4,
            "input_tokens_details": {"cached_tokens": 1024, "cache_write_tokens": 0},
            "output_tokens": 20,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": size // 4 + 20,
        }
        refusal = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "No."}]}
        endings = {
            "failed": {"status": "failed", "output": [], "error": {"code": "server_error", "message": "It broke."}},
            "incomplete": {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
            "refusal": {"output": [refusal]},
            "rate_limited": {"status": "failed", "output": [], "error": RATE_LIMIT},
            "empty": {"output": []},
        }
        return response | endings.get(fault, {})

    def _next_step(self, history):
        typed = [at for at, item in enumerate(history) if item.get("role") == "user" and not _is_news(item)]
        since = history[typed[-1] + 1 :] if typed else history
        said = history[typed[-1]]["content"].split("]\n", 1)[-1] if typed else ""
        spoken = sum(is_ours for is_ours, _ in groupby(map(_is_from_model, since)))
        spoken -= self.keeps_to_its_tools * sum(item.get("name") == MORE_TOOLS for item in since)
        steps = self.scripts.get(said, ())
        if spoken < len(steps):
            return steps[spoken](results_in(history)) if callable(steps[spoken]) else steps[spoken]
        if not since and not self.forgetful:
            self.violations.append(f"no script for {said[:80]!r}")
        return "Noted."

    def _output(self, step):
        output = [{"type": "reasoning", "id": self._id("rs"), "summary": [], "encrypted_content": self.sealed}]
        for part in step if isinstance(step, list) else [step]:
            if isinstance(part, Call):
                item = {"type": "function_call", "id": self._id("fc"), "call_id": self._id("call"), **part._asdict()}
            else:
                content = [{"type": "output_text", "text": part, "annotations": []}]
                item = {"type": "message", "id": self._id("msg"), "role": "assistant", "content": content}
            output.append(item | {"status": "completed"})
        return output

    async def _transcribe(self, request):
        if self.recordings is None:
            raise Refused("page not found", 404)
        form = await request.post()
        file, hints = form["file"], {name: form.getall(f"{name}[]", []) for name in ("languages", "keywords")}
        self.transcriptions.append(hints)
        if file.filename.rpartition(".")[2] not in AUDIO_FORMATS:
            self.violations.append(f"a recording named {file.filename}")
            raise Refused("Invalid file format.")
        if any(hints.values()) and form["model"] != "gpt-transcribe":
            self.violations.append(f"hints for {form['model']}")
            raise Refused("Unsupported parameter.")
        return web.json_response({"text": self.recordings[file.file.read()]})

    async def _create_conversation(self, request):
        if self.forgetful:
            raise Refused("page not found", 404)
        items = await self._items_of(request)
        self.conversations[made := self._id("conv")] = items
        return web.json_response({"id": made, "object": "conversation", "created_at": 0, "metadata": {}})

    async def _add_items(self, request):
        self._conversation(request.match_info["id"]).extend(added := await self._items_of(request))
        return web.json_response({"object": "list", "data": added, "has_more": False})

    async def _items_of(self, request):
        items = (await request.json()).get("items") or [] if request.can_read_body else []
        if len(items) > 20:
            self.violations.append("more than 20 items")
            raise Refused("You may add up to 20 items at a time.", param="items")
        return [{"id": self._id("item"), **item} for item in items]

    async def _list_items(self, request):
        items = self._conversation(request.match_info["id"])
        start = next((at + 1 for at, item in enumerate(items) if item["id"] == request.query.get("after")), 0)
        page = items[start : start + min(100, int(request.query.get("limit", 20)))]
        ends = {"first_id": page[0]["id"], "last_id": page[-1]["id"]} if page else {}
        return web.json_response({"object": "list", "data": page, "has_more": start + len(page) < len(items), **ends})

    async def _delete_item(self, request):
        items = self._conversation(request.match_info["id"])
        items[:] = [item for item in items if item["id"] != request.match_info["item"]]
        return web.json_response({"id": request.match_info["id"], "object": "conversation"})

    async def _delete_conversation(self, request):
        if self._conversation(request.match_info["id"]):
            self.violations.append("a conversation was deleted, and its items were left behind")
        del self.conversations[request.match_info["id"]]
        return web.json_response({"id": request.match_info["id"], "deleted": True})

    async def _delete_response(self, request):
        if self.responses.pop(request.match_info["id"], None) is None:
            raise Refused("Response not found.", 404)
        return web.json_response({"id": request.match_info["id"], "deleted": True})

    def _conversation(self, remote_id):
        if remote_id not in self.conversations:
            raise Refused("Conversation not found.", 404)
        return self.conversations[remote_id]

    def _id(self, kind):
        return f"{kind}_{next(self._ids):024d}"


def names_in(tools):
    """For each tool that is offered, alone or among twins, the name under which it is called."""
    actions = {tool["name"]: tool["parameters"]["properties"].get("action", {}).get("enum", ()) for tool in tools}
    return {each: name for name, twins in actions.items() for each in (name, *twins)}


def within_the_offer(step, tools):
    """A step as a model that knows only the request would take it. Asking for what it lacks is a step of its own."""
    parts, names = step if isinstance(step, list) else [step], names_in(tools)
    listed = next(tool["description"] for tool in tools if tool["name"] == MORE_TOOLS)
    nouns = {name: noun for noun, its in re.findall(r"(\w+): ([\w, ]+)\.", listed) for name in its.split(", ")}
    called = [part.name for part in parts if isinstance(part, Call)]
    if lacking := sorted({nouns[name] for name in called if name in nouns and name not in names}):
        return call(MORE_TOOLS, nouns=lacking)

    def as_offered(part):
        if not isinstance(part, Call) or names.get(part.name, part.name) == part.name:
            return part
        return call(names[part.name], action=part.name, **json.loads(part.arguments))

    return list(map(as_offered, parts))


def results_in(history):
    return [json.loads(item["output"]) for item in history if item.get("type") == "function_call_output"]


def problem_with(body, history):
    """Why OpenAI would refuse a request, if it would. Two outputs for one call, which it accepts, are refused too."""
    if body.get("conversation") and body.get("previous_response_id"):
        return "conversation and previous_response_id are mutually exclusive"
    if len(body.get("safety_identifier", "")) > 128:
        return "safety_identifier is too long"
    if not all(_is_strict(tool["parameters"]) for tool in body.get("tools", ()) if tool.get("strict")):
        return "Invalid schema for a strict function"
    if len({tool["name"] for tool in body.get("tools", ())}) < len(body.get("tools", ())):
        return "Two tools have one name"
    if len(ids := [item["id"] for item in history if item.get("id")]) != len(set(ids)):
        return "Duplicate item found"
    open_calls = set()
    for item, following in zip(history, [*history[1:], {}], strict=False):
        kind = item.get("type")
        if kind not in ("function_call", "function_call_output", "reasoning") and "role" not in item:
            return "Invalid input item"
        if kind == "function_call" and not item.keys() <= CALL_KEYS:
            return "Unknown parameter in a function call"
        if kind == "function_call":
            open_calls.add(item["call_id"])
        elif kind == "function_call_output" and item["call_id"] not in open_calls:
            return "No tool call found for function call output"
        elif kind == "function_call_output":
            open_calls.remove(item["call_id"])
        elif kind == "reasoning" and not (_is_from_model(following) and following.get("id")):
            return "A reasoning item was provided without its required following item"
        elif kind == "reasoning" and not body.get("store", True) and not item.get("encrypted_content"):
            return "Items are not persisted when store is false"
        if not _is_from_model(item) and _is_from_model(following) and _needs_reasoning(following):
            return "An item was provided without its required reasoning item"
    return "No tool output found for function call" if open_calls else None


def _needs_reasoning(item):
    return item.get("id", "").startswith(("fc_", "msg_"))


def _is_strict(schema):
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    is_closed = schema.get("additionalProperties") is False and set(schema.get("required", ())) == set(
        schema["properties"]
    )
    return (is_closed or "object" not in schema.get("type", "")) and all(map(_is_strict, inner))


def _is_from_model(item):
    return item.get("type") in ("reasoning", "function_call") or item.get("role") == "assistant"


def _is_news(item):
    return item["content"].startswith("[data]")


def _events(response):
    yield {"type": "response.created", "response": response | {"status": "in_progress", "output": []}}
    for item in response["output"]:
        yield {"type": "response.output_item.added", "item": item | {"content": [], "encrypted_content": None}}
        text = "".join(part.get("text", "") for part in item.get("content", ()))
        for at in range(0, len(text), CHUNK):
            yield {"type": "response.output_text.delta", "delta": text[at : at + CHUNK]}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": f"response.{response['status']}", "response": response}
