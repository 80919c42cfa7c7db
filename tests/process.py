"""`simsar serve` as a real process."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

from bot.app.config import Settings
from tests.fakes.loopback import eventually
from tests.postgres import free_port

COMMAND = Path(sys.executable).with_name("simsar")


def environment(folder, **settings):
    """With none of the developer's own settings."""
    inherited = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
    return inherited | {name.upper(): str(value) for name, value in {"simsar_home": folder, **settings}.items()}


class Server:
    def __init__(self, folder, command=COMMAND, **settings):
        self._command = [command, "serve"]
        self.folder, port = Path(folder), free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", self.folder / f"{port}.log"
        self._environment = environment(folder, **settings | {"simsar_port": port})
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, cwd=self.folder, stderr=log)

    def get(self, path):
        try:
            with urlopen(f"{self.url}{path}", timeout=5) as response:
                return response.read().decode()
        except OSError:
            return None

    def ready(self):
        eventually(lambda: self.process.poll() is not None or self.get("/healthz"), pause=0.1)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    close = kill
