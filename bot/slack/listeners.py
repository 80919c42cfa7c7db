"""What Slack can send, and what each thing becomes. A listener stores and returns: the ack follows its commit."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from re import compile as pattern

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.agent.ports import Rules
from bot.slack import forms, home, intake
from bot.slack.api import Slack
from bot.slack.intake import Press
from store import inbox, members, orgs
from store.database import to_json
from store.db import Db
from store.posts import Address
from store.tables import Json
from tools.kit.context import Refusal, ToolContext

HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")
# Buttons that stand for one call: the tool, and its arguments from the button's value.
COMMANDS: dict[str, tuple[str, Callable[[str], Json]]] = {
    "more": ("search_properties", json.loads),
    "details": ("get_property", lambda ref: {"ref": [ref]}),
    "cancel": ("cancel_viewing", lambda viewing: {"viewing": viewing}),
    "agenda": ("set_agenda", lambda state: {"on": state == "on"}),
    "outcome": ("record_outcome", lambda viewing: {"viewing": viewing}),
}


@dataclass
class Listeners:
    slack: Slack
    rules: Rules

    def register(self, app: AsyncApp) -> None:
        for name, listener in self.events().items():
            app.event(name)(listener)
        app.action(pattern("^(approve|reject)$"))(self.decide)
        app.action(pattern(f"^({'|'.join(COMMANDS)})(:|$)"))(self.command)
        app.action(pattern("^(book|move|settings)$"))(self.open_form)
        app.action("feedback")(self.rate)
        app.view("form")(self.submit)
        # Slack sends again whatever no listener has taken.
        app.event(pattern(".*"))(self.ignore)
        app.action(pattern(".*"))(self.ignore)

    def events(self) -> Json:
        return {
            "message": self.message,
            "app_mention": self.message,
            "app_home_opened": self.home_opened,
            "agent_session_stopped": self.stop,
            "app_uninstalled": self.uninstalled,
            "tokens_revoked": self.uninstalled,
        }

    async def message(self, event: Json, body: Json, context: AsyncBoltContext) -> None:
        if event.get("user") and not event.get("bot_id") and event.get("subtype") in HUMAN_SUBTYPES:
            about = (event, context.team_id or "", context.bot_user_id or "")
            is_shared = bool(body.get("is_ext_shared_channel"))
            await self.slack.database.receive(context["org_id"], intake.message, *about, is_shared=is_shared)

    async def home_opened(self, event: Json, context: AsyncBoltContext) -> None:
        if event.get("tab") == "home":
            await self.slack.database.receive(context["org_id"], intake.open_home, event["user"])

    async def stop(self, event: Json, context: AsyncBoltContext) -> None:
        await self.slack.database.receive(context["org_id"], intake.stop, event)

    async def uninstalled(self, event: Json, body: Json, context: AsyncBoltContext) -> None:
        if event["type"] == "app_uninstalled" or event.get("tokens", {}).get("bot"):
            happened = datetime.fromtimestamp(body["event_time"], UTC) if "event_time" in body else None
            await self.slack.database.survey(orgs.uninstall, context.team_id or "", happened)

    async def decide(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        approve = action["action_id"] == "approve"
        # Slack shows a private answer in a thread only if that thread exists.
        press = _press(body)._replace(thread_ts=(body.get("message") or {}).get("thread_ts"))
        await self.slack.database.receive(context["org_id"], intake.click, press, _id(action["value"]), approve=approve)
        await ack()

    async def command(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        name, _, outcome = action["action_id"].partition(":")
        tool, read = COMMANDS[name]
        arguments = read(action["value"]) | ({"outcome": outcome} if outcome else {})
        press = _press(body)._replace(confirmed=name == "agenda")
        await self.slack.database.receive(context["org_id"], intake.command, press, tool, arguments)
        await ack()

    async def open_form(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        """Here and not in a worker, as a trigger lasts three seconds."""
        press = _press(body)
        if form := await self.slack.database.receive(context["org_id"], self._form, press, action):
            await self.slack.call(context["org_id"], "views.open", trigger_id=body["trigger_id"], view=form)
        await ack()

    async def submit(self, ack: AsyncAck, view: Json, body: Json, context: AsyncBoltContext) -> None:
        form, entered = json.loads(view["private_metadata"]), forms.values(view)
        press = Press(body["user"]["id"], body["user"].get("team_id"), f"form:{view['id']}", **form["place"])
        call = (press, form["tool"], form["arguments"] | entered)
        if refusal := await self.slack.database.receive(context["org_id"], self._objection, *call):
            await ack(response_action="errors", errors=forms.error(entered, refusal))
        else:
            await self.slack.database.receive(context["org_id"], intake.command, *call)
            await ack()

    async def rate(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        verdict, _, event_id = action["value"].partition(":")
        await self.slack.database.receive(
            context["org_id"], inbox.rate, _id(event_id), body["user"]["id"], good=verdict == "good"
        )
        await ack()

    async def ignore(self, ack: AsyncAck) -> None:
        await ack()

    def _form(self, db: Db, press: Press, action: Json) -> Json | None:
        member, policy = members.find(db, press.user), self.rules.policy
        language, place = member.language if member else "en", {"channel": press.channel, "thread_ts": press.thread_ts}
        if action["action_id"] == "settings":
            if not (member and member.is_manager):
                return None
            return forms.settings(home.settings_of(db, member, policy), place, language)
        draw = forms.book if action["action_id"] == "book" else forms.move
        return draw(action["value"], place, policy.zone(db.org, member).key, language)

    def _objection(self, db: Db, press: Press, tool: str, arguments: Json) -> str | None:
        """So that a clash shows in the open form. The worker checks it all again, and who is asking too."""
        if (member := members.find(db, press.user)) and member.is_staff:
            ctx = ToolContext(db, member, db.now, self.rules.policy, Address.of(member), arguments=to_json(arguments))
            try:
                self.rules.registry.find(tool)(ctx)
            except Refusal as refusal:
                return str(refusal)
        return None


def _press(body: Json) -> Press:
    user, container, posted = body["user"], body.get("container") or {}, body.get("message") or {}
    channel = (body.get("channel") or {}).get("id") or container.get("channel_id")
    thread_ts = posted.get("thread_ts") or container.get("thread_ts") or container.get("message_ts")
    action = body["actions"][0]
    key = f"press:{user['id']}:{action['action_id']}:{action.get('action_ts')}:{body.get('trigger_id')}"
    return Press(user["id"], user.get("team_id"), key, channel, thread_ts if channel else None)


def _id(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 19 else 0
