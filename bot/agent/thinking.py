"""One model call: what it is sent, and what is kept of its answer."""

from hashlib import sha256
from importlib.resources import files

from bot.agent import history, offering
from bot.agent.ports import Answer, Model, Trouble, Usage
from bot.agent.turn import Turn
from bot.app.telemetry import MODEL_SECONDS, TOKENS
from store.chat.conversations import Entry
from store.engine.tables import Json
from tools.language.phrases import _

INSTRUCTIONS = (files("bot.agent") / "prompt.md").read_text(encoding="utf-8")
# In bytes, for the daily tools and those that one message adds. So a search stays under 15 kB with the instructions.
ROOM_FOR_TOOLS = 14_500 - len(INSTRUCTIONS.encode())

APOLOGIES: dict[Trouble, str] = {
    "timeout": _("The model took too long to answer. Please try again."),
    "busy": _("The model's service is too busy just now. Please try again in a minute."),
    "down": _("I could not reach the model. Please try again in a minute."),
    "no_credit": _("The model's account is out of credit. Whoever runs Simsar needs to top it up."),
    "wrong_key": _("The model's service refused our key. Whoever runs Simsar needs to check OPENAI_API_KEY."),
    "rejected": _("The model's service rejected the request. Whoever runs Simsar can find out why with simsar doctor."),
    "no_model": _("We may not use this model. Whoever runs Simsar can find out why with simsar doctor."),
    "no_route": _("The model's server has no Responses API. Whoever runs Simsar needs to check OPENAI_BASE_URL."),
    "too_long": _("That is more than the model can read at once. Please ask for less, or start a new thread."),
    "failed": _("The model failed to answer. Please try again."),
    "incomplete": _("The model's answer was cut short, so I did not use it. Please try again."),
    "refused": _("The model declined to answer that."),
}


async def choose_tools(turn: Turn, model: Model) -> None:
    await offering.foresee(turn, model, ROOM_FOR_TOOLS)


def room(turn: Turn) -> int:
    """Bytes that the budget leaves for the transcript. However small it is, the tools do not crowd that out."""
    budget = turn.rules.context_tokens * history.BYTES_PER_TOKEN
    prefix = len(INSTRUCTIONS.encode()) + offering.menu(turn).size(turn.tools_offered)
    return max(budget - prefix, budget // 4)


def schemas(turn: Turn) -> list[Json]:
    return offering.menu(turn).schemas(turn.tools_offered)


def shown(turn: Turn, window: history.Window) -> list[Entry]:
    visible = turn.visible(window.view(turn.entries, turn.requester.id if turn.requester else None))
    return list(map(offering.as_called, visible))


def epoch(turn: Turn, window: history.Window) -> str:
    """It changes whenever a server's copy of the conversation would hold something that must not be sent now."""
    name, hidden = f"{window.start}:{window.shrunk_until}", turn.hidden
    if "open_cards" in window.recap:
        name += f":{turn.origin.author}"
    return f"{name}:{hashed(*hidden)}" if hidden else name


def can_narrow(turn: Turn, room: int) -> bool:
    now, trimmed = turn.window, turn.window.trimmed(turn.entries, room, turn.pending)
    return (trimmed.start, trimmed.shrunk_until) != (now.start, now.shrunk_until)


def narrow(turn: Turn, window: history.Window) -> None:
    turn.change(window_start=window.start, shrunk_until=window.shrunk_until, recap=window.recap)


def narrow_if_full(turn: Turn) -> None:
    """After a note. A DM that nobody answers would otherwise grow for ever, and be read whole for each one."""
    budget = turn.rules.context_tokens * history.BYTES_PER_TOKEN
    if history.size(turn.window.view(turn.entries)) > budget:
        narrow(turn, turn.window.trimmed(turn.entries, budget, turn.pending))


def record(turn: Turn, answer: Answer, seconds: float, window: history.Window) -> None:
    """It is committed with what comes of it: its first write, its calls' results, or the reply."""
    if window != turn.window:
        narrow(turn, window)
    said = [offering.unfolded(item, turn.rules.registry) for item in answer.items]
    granted = offering.answer_requests(turn, said)
    turn.append(*said, *granted, private=turn.has_read_secrets, confidential=turn.model_knows_too_much)
    if answer.note != turn.conversation.memory:
        turn.change(memory=answer.note)
    turn.change_the_event(steps=turn.event.steps + 1)
    count(turn, answer.usage, seconds)


def count(turn: Turn, usage: Usage, seconds: float) -> None:
    turn.count(usage, seconds)
    MODEL_SECONDS.observe(seconds)
    for kind, tokens in usage._asdict().items():
        TOKENS.labels(kind.removesuffix("_tokens")).inc(tokens)


def hashed(*parts: object) -> str:
    return sha256(":".join(map(str, ("simsar", *parts))).encode()).hexdigest()[:32]
