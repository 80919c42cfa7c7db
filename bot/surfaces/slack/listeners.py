"""What Slack can send, and what each thing becomes. A listener stores and returns: the ack follows its commit."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from re import compile as pattern

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.agent.ports import Rules
from bot.surfaces.slack import buttons, forms, intake
from bot.surfaces.slack.api import Slack
from bot.surfaces.slack.intake import Press
from store.chat import inbox
from store.engine.db import Db
from store.engine.tables import Json
from store.firm import members, orgs
from tools.kit.invoke import Caller, invoke
from tools.kit.results import Refusal
from tools.kit.views import Action
from tools.language.phrases import _

HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")


@dataclass
class Listeners:
    slack: Slack
    rules: Rules

    def register(self, app: AsyncApp) -> None:
        for name, listener in self.events().items():
            app.event(name)(listener)
        app.action(pattern("^(approve|reject)$"))(self.decide)
        app.action(pattern(buttons.ACTION_IDS))(self.act)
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

    async def act(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        org_id, receive = context["org_id"], self.slack.database.receive
        wanted = buttons.action_of(action)
        press = _press(body)._replace(confirmed=wanted.is_decision)
        if not wanted.asks:
            await receive(org_id, intake.command, press, wanted.tool, wanted.arguments)
        elif form := await receive(org_id, self._form, press, wanted):
            # Here and not in a worker, as a trigger lasts three seconds.
            await self.slack.call(org_id, "views.open", trigger_id=body["trigger_id"], view=form)
        await ack()

    async def submit(self, ack: AsyncAck, view: Json, body: Json, context: AsyncBoltContext) -> None:
        form, entered = json.loads(view["private_metadata"]), forms.values(view)
        press = Press(body["user"]["id"], body["user"].get("team_id"), f"form:{view['id']}", **form["place"])
        org_id, receive = context["org_id"], self.slack.database.receive
        arguments = form["arguments"] | entered
        if errors := await receive(org_id, self._errors, press, form["tool"], arguments, entered):
            await ack(response_action="errors", errors=errors)
        else:
            await receive(org_id, intake.command, press, form["tool"], arguments)
            await ack()

    async def rate(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        verdict, _colon, event_id = action["value"].partition(":")
        await self.slack.database.receive(
            context["org_id"], inbox.rate, _id(event_id), body["user"]["id"], good=verdict == "good"
        )
        await ack()

    async def ignore(self, ack: AsyncAck) -> None:
        await ack()

    def _form(self, db: Db, press: Press, action: Action) -> Json | None:
        member, tool = members.find(db, press.user), self.rules.registry.find(action.tool)
        if tool.for_managers and not (member and member.is_manager):
            intake.tell_privately(db, press.user, press.channel, press.thread_ts, _("Only a manager can do that."))
            return None
        place = {"channel": press.channel, "thread_ts": press.thread_ts}
        return forms.form(
            action, tool, place, self.rules.policy.zone(db.org, member), member.language if member else "en"
        )

    def _errors(self, db: Db, press: Press, tool: str, arguments: Json, entered: Json) -> dict[str, str]:
        """So that a clash shows in the open form. The worker checks it all again, and who is asking too."""
        member = members.find(db, press.user)
        if member and member.is_staff:
            try:
                invoke(db, Caller(press.user, self.rules.policy), self.rules.registry.find(tool), arguments)
            except Refusal as refusal:
                return forms.error(entered, refusal, member.language)
        return {}


def _press(body: Json) -> Press:
    user, container, posted = body["user"], body.get("container") or {}, body.get("message") or {}
    channel = (body.get("channel") or {}).get("id") or container.get("channel_id")
    thread_ts = posted.get("thread_ts") or container.get("thread_ts") or container.get("message_ts")
    action = body["actions"][0]
    key = f"press:{user['id']}:{action['action_id']}:{action.get('action_ts')}:{body.get('trigger_id')}"
    return Press(user["id"], user.get("team_id"), key, channel, thread_ts if channel else None)


def _id(value: str) -> int:
    return int(value) if value.isdecimal() and len(value) < 19 else 0
