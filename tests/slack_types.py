"""Holds what the tests send to the fake Slack, and the manifest, against Slack's own TypeScript types.

The fake is our reading of Slack, and these types are Slack's. They check names and shapes, and not lengths.

    SIMSAR_TEST_SLACK_CALLS=FOLDER make test    # Records each call.
    python -m tests.slack_types FOLDER          # Needs node and npm.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import yaml

from bot.surfaces.slack import manifest

FOLDER = "SIMSAR_TEST_SLACK_CALLS"
PACKAGES = ("@slack/types@3.4.0", "@slack/web-api@8.8.0", "@types/node@20.19.43", "typescript@7.1.2")
MOST_SHOWN = 20
PREAMBLE = """\
import type { KnownBlock } from '@slack/types';
import type { WebClient } from '@slack/web-api';
declare const slack: WebClient;
type InJson<Method extends (given: any) => unknown> = NonNullable<Parameters<Method>[0]>;
type AsText<Value> = Value extends number ? `${number}` : Value extends boolean ? '0' | '1' : Value;
type AllAsText<Given> = { [Name in keyof Given]: AsText<Given[Name]> };
type InAForm<Method extends (given: any) => unknown> = AllAsText<InJson<Method>>;
""".splitlines()


class Call(NamedTuple):
    method: str
    arguments: dict
    is_json: bool = True
    source: str = ""

    def statement(self):
        """One line of TypeScript. Its values are literals, in which an unknown key is an error too."""
        arguments = self.arguments if self.is_json else {name: _decoded(each) for name, each in self.arguments.items()}
        expected = f"{'InJson' if self.is_json else 'InAForm'}<typeof slack.{self.method}>"
        # A method's own type lets any object with a `type` pass for a block.
        blocks = arguments.get("view", arguments).get("blocks", [])
        return f"({json.dumps(arguments)}) satisfies {expected}; ({json.dumps(blocks)}) satisfies KnownBlock[];"


def _posting(*blocks, **others):
    return Call("chat.postMessage", {"channel": "C1", "text": "Hi", "blocks": blocks, **others})


# Each must be refused, or the check proves nothing.
PLANTED = (
    _posting(thread="1.0"),
    _posting({"type": "sektion"}),
    _posting({"type": "section", "text": {"type": "mrkdwn", "text": "Hi", "verbatim": "yes"}}),
    Call("views.publish", {"user_id": "U1", "view": {"type": "home", "blocks": [{"type": "header"}]}}),
    Call("users.list", {"limit": "many"}, is_json=False),
    Call(
        "apps.manifest.validate", {"manifest": manifest.load() | {"oauth_config": {"scopes": {"bot": ["chat:rite"]}}}}
    ),
)


def record(method, arguments, *, is_json):
    """The fake calls this for each request, whichever process sent it. Each of pytest's workers has its own file."""
    if folder := os.environ.get(FOLDER):
        call = Call(method, arguments, is_json, os.environ.get("PYTEST_CURRENT_TEST", ""))
        with Path(folder, f"{os.getpid()}.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps(call) + "\n")


def main(folder):
    lines = (line for file in sorted(Path(folder).glob("*.jsonl")) for line in file.read_text("utf-8").splitlines())
    recorded = [Call(*json.loads(line)) for line in lines]
    if not recorded:
        sys.exit(f"No call was recorded in {folder}: run the tests with {FOLDER} set to it.")
    calls = {call.statement(): call for call in (*recorded, *_manifests())}
    planted = [call.statement() for call in PLANTED]
    errors = _type_errors([*calls, *planted])

    if passed := [statement for statement in planted if statement not in errors]:
        sys.exit(f"The check cannot be trusted, since it passed a planted error: {passed[0]}")
    refused = [(call, errors[statement]) for statement, call in calls.items() if statement in errors]
    for call, error in refused[:MOST_SHOWN]:
        print(f"{call.method}, from {call.source}:\n  {error}")
    print(f"Slack's types: {len(calls) - len(refused)} payloads pass and {len(refused)} fail.", end=" ")
    print(f"All {len(planted)} planted errors were caught.")
    sys.exit(bool(refused))


def _manifests():
    for source, written in (("Socket Mode", manifest.render(None)), ("HTTP", manifest.render("https://a.example"))):
        yield Call("apps.manifest.validate", {"manifest": yaml.safe_load(written)}, source=f"the manifest for {source}")


def _decoded(value):
    """In a form, a list or an object travels as JSON."""
    with suppress(ValueError):
        if isinstance(decoded := json.loads(value), list | dict):
            return decoded
    return value


def _type_errors(statements):
    """The compiler's complaint about each statement that has one."""
    with tempfile.TemporaryDirectory() as folder:
        install = ["npm", "install", "--prefix", folder, "--no-package-lock", "--ignore-scripts", "--no-audit"]
        subprocess.run([*install, "--loglevel=error", *PACKAGES], check=True, stdout=subprocess.DEVNULL)
        Path(folder, "calls.ts").write_text("\n".join([*PREAMBLE, *statements]), encoding="utf-8")
        options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--pretty", "false"]
        compiler = Path(folder, "node_modules", ".bin", "tsc")
        run = subprocess.run([compiler, *options, "calls.ts"], cwd=folder, capture_output=True, text=True)
    errors = {}
    for complaint in re.split(r"\n(?=\S)", (run.stdout + run.stderr).strip()):
        place = re.match(r"calls\.ts\((\d+),\d+\): ", complaint)
        if not place or int(place[1]) <= len(PREAMBLE):
            sys.exit(f"The compiler did not get as far as the payloads: {complaint}")
        errors[statements[int(place[1]) - len(PREAMBLE) - 1]] = complaint[place.end() :][:2000]
    return errors


if __name__ == "__main__":
    main(*sys.argv[1:])
