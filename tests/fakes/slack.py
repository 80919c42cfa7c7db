"""Slack's Web API on loopback. It keeps what was posted, and refuses what Slack refuses."""

import html
import json
import time
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress
from secrets import token_hex
from typing import NamedTuple

from aiohttp import web

from bot.surfaces.slack import manifest
from tests import slack_types
from tests.fakes import block_kit
from tests.fakes.loopback import Gate
from tests.fakes.slack_objects import Message

APP_TOKEN, SIGNING_SECRET, CLIENT_ID, CLIENT_SECRET = "xapp-1-test", "signing-secret", "1.2", "client-secret"
BOT = "UBOT"
# What each method needs, by Slack's reference.
SCOPES = {
    "agents.sessions.setStatus": {"chat:write"},
    "apps.connections.open": set(),
    "auth.test": set(),
    "chat.appendStream": {"chat:write"},
    "chat.delete": {"chat:write"},
    "chat.postEphemeral": {"chat:write"},
    "chat.postMessage": {"chat:write"},
    "chat.startStream": {"chat:write"},
    "chat.stopStream": {"chat:write"},
    "chat.update": {"chat:write"},
    "conversations.history": {"im:history"},
    "conversations.info": {"channels:read", "groups:read"},
    "conversations.open": {"im:write"},
    "conversations.replies": {"channels:history", "groups:history", "im:history"},
    "files.completeUploadExternal": {"files:write"},
    "files.getUploadURLExternal": {"files:write"},
    "files.info": {"files:read"},
    "oauth.v2.access": set(),
    "users.info": {"users:read"},
    "users.list": {"users:read"},
    "views.open": set(),
    "views.publish": set(),
}


class Page(NamedTuple):
    """A proxy's answer, which may come after Slack has done what was asked."""

    status: int
    is_done: bool = False
    body: str = "<html>Something went wrong</html>"
    content_type: str = "text/html"


class SharedFile(NamedTuple):
    channel: str
    thread_ts: str | None
    name: str
    content: bytes


class SlackError(Exception):
    def __init__(self, code, *details):
        super().__init__(code)
        self.details = details


def token_of(team):
    return f"xoxb-{team}-secret"


def _credentials(request):
    """The app's own, which Slack takes either as arguments or, as the SDK sends them, in a header."""
    scheme, _space, encoded = request.headers.get("Authorization", "").partition(" ")
    if scheme != "Basic":
        return {}
    client_id, _colon, client_secret = b64decode(encoded).decode().partition(":")
    return {"client_id": client_id, "client_secret": client_secret}


class FakeSlack:
    def __init__(self, background, people, now=time.time):
        self.people = {person.id: person for person in people}
        self.messages, self.calls, self.violations, self.sockets = [], [], [], []
        self.homes, self.forms, self.files, self.acks = {}, [], {}, {}
        self.statuses, self.session_statuses = defaultdict(list), {}
        self.shared_channels, self.scopes = set(), manifest.scopes()
        self.is_down, self.is_distributed, self.tickets = False, False, set()
        self.said = defaultdict(list)  # By channel and thread: what people wrote, where a test needs it kept.
        self.about_files, self.shared_files = {}, []
        self.file_messages = []  # A shared file is a message of the bot's, with no words and no metadata.
        self.transfers = []  # The target of each upload and download. One that came by a proxy is a whole address.
        self.titles = {}  # By channel and thread.
        self.closed_channels = {}  # Why a post there is refused: not_in_channel, channel_not_found or is_archived.
        self.refused_blocks = {}  # By a block's type: the error for any message that holds one.
        self._history_read_at = {}
        self._faults, self._by_ts = defaultdict(list), {}
        self._now, self._last_ts = now, 0
        routes = [web.route("*", "/api/{method}", self._api), web.get("/files/{id}", self._download)]
        routes += [web.get("/moved", self._redirect), web.post("/upload/{id}", self._receive)]
        self.origin = background.serve([*routes, web.get("/socket", self._socket)])
        self.url = f"{self.origin}/api/"

    def fail(self, method, *faults):
        """For its next calls: an error code, a status, a Page, a Gate, "drop", or "drop_after" it has taken effect."""
        self._faults[method] += faults

    def hold(self, method):
        self.fail(method, gate := Gate())
        return gate

    def called(self, method):
        return [arguments for name, arguments in self.calls if name == method]

    def new_ts(self):
        self._last_ts = max(self._last_ts + 1, int(self._now() * 1e6))
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"

    def upload(self, name, content, content_type="application/octet-stream", **about):
        self.files[file_id := f"F{len(self.files)}"] = (content, content_type, name)
        self.about_files[file_id] = about
        return self._files_info(None, file_id)["file"] | {"size": len(content)}

    def link_from_drive(self, name, address):
        """A file that Slack knows of through its Google Drive app, and does not hold."""
        about = {"mode": "external", "is_external": True, "external_type": "gdrive", "url_private": address}
        return self.upload(name, b"", "application/vnd.google-apps.spreadsheet", **about)

    async def _api(self, request):
        method = request.match_info["method"]
        sent = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **sent}
        self.calls.append((method, arguments))
        slack_types.record(
            method, arguments | _credentials(request), is_json=request.content_type == "application/json"
        )
        fault = self._faults[method].pop(0) if self._faults[method] else None
        if self.is_down:
            fault = Page(503)
        elif self.is_distributed and method in ("conversations.history", "conversations.replies"):
            if self._now() - self._history_read_at.get(method, 0) < 60:
                fault = 429
            else:
                self._history_read_at[method] = self._now()
        if isinstance(fault, Page):
            if fault.is_done:
                with suppress(SlackError):
                    self._perform(method, request, arguments)
            return web.Response(status=fault.status, text=fault.body, content_type=fault.content_type)
        if isinstance(fault, Gate):
            await fault.pass_through()
        elif isinstance(fault, int):
            return web.json_response({"ok": False, "error": "ratelimited"}, status=fault, headers={"Retry-After": "30"})
        elif fault not in (None, "drop", "drop_after"):
            return web.json_response({"ok": False, "error": fault})
        try:
            answer = {} if fault == "drop" else {"ok": True, **self._perform(method, request, arguments)}
        except SlackError as error:
            answer = {"ok": False, "error": str(error), "response_metadata": {"messages": error.details}}
        if fault in ("drop", "drop_after"):
            request.transport.abort()
        return web.json_response(answer, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _perform(self, method, request, arguments):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        team = next((each.team for each in self.people.values() if token == token_of(each.team)), None)
        if not {"apps.connections.open": token == APP_TOKEN, "oauth.v2.access": True}.get(method, team):
            raise SlackError("invalid_auth")
        if method not in SCOPES or not SCOPES[method] <= set(self.scopes):
            if SCOPES.get(method) == {"files:write"}:  # An app may have been installed without it.
                raise SlackError("missing_scope")
            self._refuse("missing_scope", method)
        return getattr(self, "_" + method.replace(".", "_").lower())(team, **arguments)

    def _refuse(self, error, why):
        self.violations.append(f"{error}: {why}")
        raise SlackError(error)

    def _auth_test(self, team, **_):
        return {"team_id": team, "team": f"Firm {team}", "user_id": BOT, "bot_id": "BBOT"}

    def _apps_connections_open(self, _team, **_):
        self.tickets.add(ticket := token_hex(4))
        return {"url": f"{self.origin.replace('http', 'ws')}/socket?ticket={ticket}"}

    def _oauth_v2_access(self, _team, code, **_):
        team = code.removeprefix("code-for-")
        granted = {"access_token": token_of(team), "token_type": "bot", "scope": ",".join(self.scopes)}
        return granted | {"app_id": "A1", "bot_user_id": BOT, "team": {"id": team}, "authed_user": {"id": "U0"}}

    def _users_info(self, _team, user, **_):
        if not (person := self.people.get(user)):
            raise SlackError("user_not_found")
        return {"user": person.as_user()}

    def _users_list(self, team, limit=None, cursor=None, **_):
        """A page may be shorter than its limit, and still not the last."""
        if not limit:
            self._refuse("limit_required", "users.list")
        everyone = [{"id": "USLACKBOT", "team_id": team, "real_name": "Slackbot", "is_bot": False}]
        everyone += [each.as_user() for each in self.people.values() if each.team == team]
        start = int(cursor or 0)
        end = start + max(3, len(everyone) // 2) if len(everyone) < int(limit) else start + int(limit)
        following = str(end) if end < len(everyone) else ""
        return {"members": everyone[start:end], "response_metadata": {"next_cursor": following}}

    def _conversations_open(self, team, users, **_):
        if self.people[users].team != team:
            self._refuse("user_not_found", "a DM with another workspace's token")
        return {"channel": {"id": self.people[users].dm}}

    def _conversations_info(self, _team, channel, **_):
        if (obstacle := self.closed_channels.get(channel)) == "channel_not_found":
            raise SlackError(obstacle)
        standing = {"is_member": obstacle != "not_in_channel", "is_archived": obstacle == "is_archived"}
        return {"channel": {"id": channel, "is_ext_shared": channel in self.shared_channels, **standing}}

    def _conversations_history(self, team, channel, ts=None, oldest=0, include_all_metadata=None, cursor=None, **_):
        """Replies come oldest first, and a channel's history newest first."""
        with_metadata = str(include_all_metadata).lower() in ("1", "true")
        found = [
            {"ts": each.ts, "user": BOT, "text": each.text, "blocks": each.blocks}
            | ({"metadata": each.metadata} if with_metadata and each.metadata else {})
            | ({"subtype": "file_share", "files": each.files} if each.files else {})
            for each in sorted([*self.messages, *self.file_messages], key=lambda each: each.ts, reverse=not ts)
            if (each.team, each.channel, each.thread_ts, each.only_for) == (team, channel, ts, None)
            and float(each.ts) > float(oldest)
            and not each.is_deleted
        ]
        found = [*self.said[channel, ts], *found]
        found = found[[each["ts"] for each in found].index(cursor) :] if cursor else found
        page, rest = found[: (size := 15 if self.is_distributed else 200)], found[size:]
        more = {"has_more": bool(rest), "response_metadata": {"next_cursor": rest[0]["ts"] if rest else ""}}
        return {"messages": page, **more}

    _conversations_replies = _conversations_history

    def _files_info(self, _team, file, **_):
        _content, content_type, name = self.files[file]
        about = {"id": file, "name": name, "mimetype": content_type, "url_private": f"{self.origin}/files/{file}"}
        return {"file": about | self.about_files.get(file, {})}

    def _files_getuploadurlexternal(self, _team, filename, length, **_):
        file_id = self.upload(filename, b"", length=int(length))["id"]
        return {"upload_url": f"{self.origin}/upload/{file_id}", "file_id": file_id}

    async def _receive(self, request):
        self.transfers.append(request.raw_path)
        file_id, content = request.match_info["id"], await request.read()
        if "Authorization" in request.headers or len(content) != self.about_files[file_id]["length"]:
            self.violations.append("an upload with a token, or of another length")
        self.files[file_id] = (content, *self.files[file_id][1:])
        return web.Response(text="OK")

    def _files_completeuploadexternal(self, team, files, channel_id, thread_ts=None, **_):
        [file] = json.loads(files)
        content, _content_type, name = self.files[file["id"]]
        if channel_id[0] not in "CGD" or not content or "shares" in self.about_files[file["id"]]:
            self._refuse("invalid_arguments", "a file that is empty, shared already, or for no conversation")
        message = Message(team, channel_id, self.new_ts(), thread_ts, files=[file])
        self.file_messages.append(message)
        self._by_ts[team, channel_id, message.ts] = message
        self.about_files[file["id"]]["shares"] = {"private": {channel_id: [{"ts": message.ts}]}}
        self.shared_files.append(SharedFile(channel_id, thread_ts, name, content))
        return {"files": [file]}

    def _chat_postmessage(self, team, channel, text="", blocks=(), thread_ts=None, metadata=None, **others):
        if channel in self.closed_channels:
            raise SlackError(self.closed_channels[channel])
        self._check(text, blocks)
        if others.get("unfurl_links") is not False or others.get("unfurl_media") is not False:
            self.violations.append("a post that Slack may unfurl")
        return self.keep(Message(team, channel, self.new_ts(), thread_ts, text, list(blocks), metadata or {}))

    def _chat_postephemeral(self, team, channel, user, text, thread_ts=None, **_):
        self._check(text, ())
        return self.keep(Message(team, channel, self.new_ts(), thread_ts, text, only_for=user))

    def _chat_update(self, team, channel, ts, text="", blocks=None, **_):
        message = self._find(team, channel, ts)
        if message.is_streaming:
            raise SlackError("streaming_state_conflict")
        self._check(text, blocks or ())
        if len(html.escape(html.unescape(text), quote=False).encode()) > 4000:
            self._refuse("msg_too_long", "an edit's text, which is counted in bytes after escaping")
        message.text, message.blocks = text, message.blocks if blocks is None else blocks
        return {"ts": ts}

    def _chat_delete(self, team, channel, ts, **_):
        message = self._find(team, channel, ts)
        del self._by_ts[team, channel, ts]
        message.is_deleted = True
        return {"ts": ts}

    def _chat_startstream(self, team, channel, thread_ts, chunks=(), **to):
        if not channel.startswith("D") and not (to.get("recipient_user_id") and to.get("recipient_team_id")):
            self._refuse("missing_recipient_user_id", "a stream in a channel")
        if not chunks:
            self._refuse("streaming_mode_mismatch", "a stream that takes chunks must start with some")
        started = self.keep(Message(team, channel, self.new_ts(), thread_ts, is_streaming=True))
        return started | self._chat_appendstream(team, channel, started["ts"], chunks)

    def _chat_appendstream(self, team, channel, ts, chunks=(), **_):
        if not (message := self._find(team, channel, ts)).is_streaming:
            raise SlackError("message_not_in_streaming_state")
        if rows := [block for chunk in chunks if chunk["type"] == "blocks" for block in chunk["blocks"]]:
            self._check("rows", [*message.blocks, *rows])
            message.blocks = [*message.blocks, *rows]
        message.text += "".join(chunk["text"] for chunk in chunks if chunk["type"] == "markdown_text")
        message.steps += [(chunk["title"], chunk["status"]) for chunk in chunks if chunk["type"] == "task_update"]
        if len(message.text) > 12_000:
            self._refuse("msg_too_long", "a stream")
        return {"ts": ts}

    def _chat_stopstream(self, team, channel, ts, session_status="active", **others):
        self._chat_appendstream(team, channel, ts, **others)
        (message := self._find(team, channel, ts)).is_streaming = False
        self.session_statuses[channel, message.thread_ts] = session_status
        return {"ts": ts}

    def _agents_sessions_setstatus(self, _team, channel_id, thread_ts, status, title="", **_):
        if status not in ("processing", "active", "suspended", "closed") or len(title) > 200:
            self._refuse("invalid_arguments", "a status")
        self.titles.setdefault((channel_id, thread_ts), title)  # It counts only when the session is made.
        self.statuses[channel_id, thread_ts].append(status)
        self.session_statuses[channel_id, thread_ts] = status
        return {}

    def _views_open(self, _team, trigger_id, view, **_):
        self.forms.append(self._view(view) | {"id": f"V{trigger_id}"})
        return {}

    def _views_publish(self, team, user_id, view, **_):
        self.homes[user_id] = Message(team, "", "", None, blocks=self._view(view)["blocks"])
        return {}

    def _view(self, view):
        view = json.loads(view) if isinstance(view, str) else view
        if problem := block_kit.problem_with_view(view):
            self._refuse("invalid_arguments", problem)
        return view

    def _check(self, text, blocks):
        if not text or len(text) > 4000:
            self._refuse("msg_too_long" if text else "no_text", f"a text of {len(text)} characters")
        if problem := block_kit.problem_with_message(list(blocks)):
            self._refuse("invalid_blocks", problem)
        if block_kit.tables_in(blocks) > 1:
            self._refuse("invalid_attachments", "a second table")
        for at, block in enumerate(blocks):
            if block["type"] in self.refused_blocks:
                raise SlackError(self.refused_blocks[block["type"]])
            if "accessory" in block and not self._can_draw(block["accessory"]):
                raise SlackError("invalid_blocks", f"[ERROR] invalid image [json-pointer:/blocks/{at}/accessory]")

    def _can_draw(self, image):
        if "slack_file" in image and image["slack_file"]["id"] not in self.files:
            return False
        name = self.files[image["slack_file"]["id"]][2] if "slack_file" in image else image.get("image_url", "")
        return not name.lower().endswith((".webp", ".heic"))

    def keep(self, message):
        if message.channel[0] not in "CGD":
            self._refuse("channel_not_found", message.channel)
        self.messages.append(message)
        self._by_ts[message.team, message.channel, message.ts] = message
        return {"channel": message.channel, "ts": message.ts}

    def _find(self, *key):
        if key not in self._by_ts:
            raise SlackError("message_not_found")
        return self._by_ts[key]

    async def _redirect(self, request):
        raise web.HTTPFound(request.query["to"])

    async def _download(self, request):
        self.transfers.append(request.raw_path)
        if self.is_down:
            return web.Response(status=503)
        if not request.headers.get("Authorization", "").startswith("Bearer xoxb-"):
            return web.Response(text="<html>Sign in</html>", content_type="text/html")
        content, content_type, _ = self.files[request.match_info["id"]]
        return web.Response(body=content, content_type=content_type)

    async def _socket(self, request):
        is_fresh = request.query["ticket"] in self.tickets
        self.tickets.discard(request.query["ticket"])
        if not is_fresh or self.is_down or (self._faults["socket"] and self._faults["socket"].pop(0)):
            return web.Response(status=401)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self.sockets.append(socket)
        try:
            async for frame in socket:
                ack = frame.json()
                self.acks.pop(ack["envelope_id"]).set_result(ack.get("payload") or {})
        finally:
            self.sockets.remove(socket)
        return socket
