"""What Slack can send, and what each thing becomes. A listener stores and returns: the ack follows its commit."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from re import compile as pattern
from typing import Any, TypeVar

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext

from bot.agent.ports import Rules
from bot.surfaces.slack import buttons, contents, forms, intake
from bot.surfaces.slack.api import Slack
from bot.surfaces.slack.intake import Press
from bot.surfaces.slack.receiver import Intake, Receiver
from store.chat import post_tokens
from store.chat.post_tokens import Origin
from store.engine.db import Db
from store.engine.fairness import for_an_ack
from store.engine.tables import Json
from store.firm import access, members, orgs
from tools.kit.errands import ErrandNeeded
from tools.kit.invoke import Caller, invoke
from tools.kit.results import Refusal
from tools.kit.views import Action
from tools.leads import drafts

T = TypeVar("T")

HUMAN_SUBTYPES = (None, "file_share", "thread_broadcast")
_NAMES_NO_ROW = Origin(posted_at=0)  # Older than any backup, and so always on record.


@dataclass
class Listeners:
    slack: Slack
    receiver: Receiver
    rules: Rules

    def register(self, app: AsyncApp) -> None:
        for name, listener in self.events().items():
            app.event(name)(listener)
        app.action(pattern("^(approve|approve_all|reject)$"))(self.decide)
        app.action(pattern(buttons.ACTS))(self.act)
        app.action(pattern(buttons.THUMBS))(self.rate)
        app.shortcut("save_as_lead")(self.save_as_lead)
        app.view("form")(self.submit)
        # Slack sends again whatever no listener has taken.
        app.event(pattern(".*"))(self.ignore)
        app.action(pattern(buttons.LINKS))(self.ignore)
        app.action(pattern(".*"))(self.unknown_button)
        app.shortcut(pattern(".*"))(self.ignore)

    def events(self) -> Json:
        return {
            "message": self.message,
            "app_mention": self.message,
            "app_home_opened": self.home_opened,
            "agent_session_stopped": self.stop,
            "user_change": self.user_changed,
            "team_join": self.user_changed,
            "app_uninstalled": self.uninstalled,
            "tokens_revoked": self.uninstalled,
        }

    async def message(self, event: Json, body: Json, context: AsyncBoltContext) -> None:
        if event.get("user") and not event.get("bot_id") and event.get("subtype") in HUMAN_SUBTYPES:
            ours: Json = {"bot_user_id": context.bot_user_id, "team_id": context.team_id}
            ours["event"] = contents.without_secrets(event)
            await self._store(context, intake.message, body | ours)

    async def home_opened(self, event: Json, body: Json, context: AsyncBoltContext) -> None:
        if event.get("tab") == "home":
            await self._store(context, intake.home_opened, body)

    async def stop(self, body: Json, context: AsyncBoltContext) -> None:
        await self._store(context, intake.stop, body)

    async def user_changed(self, body: Json, context: AsyncBoltContext) -> None:
        await self._store(context, intake.user_changed, body)

    async def uninstalled(self, event: Json, body: Json, context: AsyncBoltContext) -> None:
        if event["type"] == "app_uninstalled" or event.get("tokens", {}).get("bot"):
            happened = datetime.fromtimestamp(body["event_time"], UTC) if "event_time" in body else None
            await self.slack.database.survey(orgs.uninstall, context.team_id or "", happened)

    async def decide(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        await self._store(context, intake.click, body)
        await ack()

    async def act(self, ack: AsyncAck, action: Json, body: Json, context: AsyncBoltContext) -> None:
        wanted, origin = buttons.action_of(action), buttons.origin_of(body)
        if not await self._is_on_record(context, origin):
            await self._store(context, intake.out_of_date, body)
        elif not wanted.asks:
            await self._store(context, intake.button, body)
        elif form := await self._read(context, self._form, Press.of(body), wanted, origin):
            # Here and not in a worker, as a trigger lasts three seconds.
            await self.slack.call(context["org_id"], "views.open", trigger_id=body["trigger_id"], view=form)
        else:
            await self._store(context, intake.not_a_manager, body)
        await ack()

    async def submit(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        forms.seal_secrets(body["view"], self.rules.registry, self.rules.policy.vault)
        if not await self._is_on_record(context, forms.origin_of(body["view"])):
            await self._store(context, intake.out_of_date, body)
            await ack()
        elif errors := await self._read(context, self._errors, body):
            await ack(response_action="errors", errors=errors)
        else:
            await self._store(context, intake.form, body)
            await ack()

    async def save_as_lead(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        """It may be in a place where we cannot post, so its card goes to the DM."""
        form = await self._read(context, self._lead_form, body["user"]["id"], body["message"])
        await self.slack.call(context["org_id"], "views.open", trigger_id=body["trigger_id"], view=form)
        await ack()

    async def rate(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        if await self._is_on_record(context, buttons.origin_of(body)):
            await self._store(context, intake.rating, body)
        await ack()

    async def unknown_button(self, ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
        await self._store(context, intake.too_old, body)
        await ack()

    async def ignore(self, ack: AsyncAck) -> None:
        await ack()

    async def _store(self, context: AsyncBoltContext, take_in: Intake, body: Json) -> None:
        for holder in (body, body.get("event", {})):
            (holder.get("view") or {}).pop("blocks", None)  # Slack sends the Home tab back, with webhooks' addresses.
        await self.receiver.store(context["org_id"], context.user_id, take_in, body)

    async def _read(self, context: AsyncBoltContext, work: Callable[..., T], *arguments: Any) -> T:
        with for_an_ack():
            return await self.slack.database.run(context["org_id"], work, *arguments)

    async def _is_on_record(self, context: AsyncBoltContext, origin: Origin) -> bool:
        return await self._read(context, post_tokens.is_on_record, origin)

    def _form(self, db: Db, press: Press, action: Action, origin: Origin) -> Json | None:
        """None if it is not for this person."""
        member, tool = members.find(db, press.user), self.rules.registry.find(action.tool)
        if access.of(db, member).rank < tool.needs:
            return None
        place = {"channel": press.channel, "thread_ts": press.thread_ts}
        zone = self.rules.policy.zone(db.org, member)
        return forms.form(action, tool, place, origin, zone, member.language if member else "en")

    def _lead_form(self, db: Db, user_id: str, message: Json) -> Json:
        words = "\n".join(each.words for each in contents.earlier(message))
        action = drafts.form_for(words)
        return self._form(db, Press(user_id, None, ""), action, _NAMES_NO_ROW) or {}

    def _errors(self, db: Db, body: Json) -> dict[str, str]:
        """So that a clash shows in the open form. The worker checks it all again, and who is asking too."""
        member, (tool, arguments) = members.find(db, body["user"]["id"]), forms.call_of(body["view"])
        if member and member.is_staff:
            try:
                invoke(db, Caller(member.user_id, self.rules.policy), self.rules.registry.find(tool), arguments)
            except Refusal as refusal:
                return forms.error(forms.values(body["view"]), refusal, member.language)
            except ErrandNeeded:
                pass  # It could outlast the ack. The worker will say if it fails.
            finally:
                db.rollback()
        return {}
