"""What Slack sends to an app, and the two ways in which it sends it."""

import asyncio
import html
import json
import time
from secrets import token_hex
from urllib.parse import parse_qs, urlencode, urlsplit

import aiohttp
from slack_sdk.signature import SignatureVerifier

from tests.fakes.slack import BOT, SIGNING_SECRET


def event(inner, team="T1", **outer):
    installed = [{"team_id": team, "user_id": BOT, "is_bot": True, "is_enterprise_install": False}]
    envelope = {"type": "event_callback", "team_id": team, "event_id": f"Ev{token_hex(6)}", "authorizations": installed}
    return envelope | {"event": inner, **outer}


def message(person, text, channel, ts, thread_ts=None, **others):
    inner = {"type": "message", "user": person.id, "team": person.team, "text": text, "channel": channel, "ts": ts}
    return inner | ({"thread_ts": thread_ts} if thread_ts else {}) | others


def link(address, style="newer"):
    """A pasted address, as Slack writes it. A long one has a shortened label, in one of two styles."""
    bare = address.partition("://")[2]
    label = f"{bare[:-12]}…" if style == "newer" else f"{address[:-14]}[…]{address[-3:]}"
    return f"<{html.escape(address)}|{html.escape(label)}>"


def press(person, posted, button):
    """On the Home tab a press has no channel and no message."""
    action = {name: button[name] for name in ("action_id", "value")} | {"action_ts": f"{time.time():.6f}"}
    payload = {"type": "block_actions", "trigger_id": token_hex(8), "actions": [action], **_who(person, posted.team)}
    if not posted.channel:
        return payload | {"container": {"type": "view"}}
    return payload | {
        "channel": {"id": posted.channel},
        "container": {"type": "message", "message_ts": posted.ts, "channel_id": posted.channel},
        "message": {"ts": posted.ts} | ({"thread_ts": posted.thread_ts} if posted.thread_ts else {}),
    }


def shortcut(person, callback_id, message):
    about = {"callback_id": callback_id, "trigger_id": token_hex(8), "message": message, "channel": {"id": "DOTHERS"}}
    return {"type": "message_action", **about, **_who(person, person.team)}


def submission(person, form, entered):
    names = {"plain_text_input": "value", "datepicker": "selected_date", "timepicker": "selected_time"}
    names["conversations_select"] = "selected_conversation"
    values = {
        block["block_id"]: {
            (element := block["element"])["action_id"]: {
                names[element["type"]]: entered.get(block["block_id"], element.get("initial_value"))
            }
        }
        for block in form["blocks"]
    }
    return {"type": "view_submission", "view": form | {"state": {"values": values}}, **_who(person, person.team)}


async def install(browser, url, team):
    """An admin's way through OAuth. Gives the last page's status."""
    async with browser.get(f"{url}/slack/install") as first:
        link = "http" + (await first.text()).split('href="http')[1].split('"')[0].replace("&amp;", "&")
        cookie = {"Cookie": first.headers["Set-Cookie"].split(";")[0]}
    [state] = parse_qs(urlsplit(link).query)["state"]
    async with browser.get(f"{url}/slack/oauth_redirect?code=code-for-{team}&state={state}", headers=cookie) as last:
        return last.status


async def over_http(session, url, payload, retry=0, secret=SIGNING_SECRET):
    """Gives the ack's body, or None if there was no ack."""
    is_event = payload["type"] in ("event_callback", "url_verification")
    body = json.dumps(payload) if is_event else urlencode({"payload": json.dumps(payload)})
    now = str(int(time.time()))
    headers = {
        "content-type": "application/json" if is_event else "application/x-www-form-urlencoded",
        "x-slack-request-timestamp": now,
        "x-slack-signature": SignatureVerifier(secret).generate_signature(timestamp=now, body=body),
    } | ({"x-slack-retry-num": str(retry), "x-slack-retry-reason": "http_timeout"} if retry else {})
    try:
        async with session.post(f"{url}/slack/events", data=body, headers=headers) as response:
            return json.loads(await response.text() or "{}") if response.status == 200 else None
    except (aiohttp.ClientError, TimeoutError):
        return None


async def over_socket(slack, payload, retry=0):
    ack = slack.acks[envelope_id := token_hex(8)] = asyncio.get_running_loop().create_future()
    kind = "events_api" if payload["type"] == "event_callback" else "interactive"
    envelope = {"type": kind, "envelope_id": envelope_id, "payload": payload, "retry_attempt": retry}
    await slack.sockets[-1].send_json(envelope | {"accepts_response_payload": kind == "interactive"})
    return await ack


def _who(person, team):
    return {"user": {"id": person.id, "team_id": person.team}, "team": {"id": team}}
