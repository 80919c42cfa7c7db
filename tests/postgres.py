"""A throwaway PostgreSQL on loopback. `python -m tests.postgres make test` runs a command beside one."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

import psycopg
import pytest

SETTING = "SIMSAR_TEST_POSTGRES"
SERVER = os.environ.get(SETTING)
NEEDED = pytest.mark.skipif(not SERVER, reason=f"PostgreSQL: {SETTING} is not set")


def programs():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, folder):
        self._folder, self.port = folder, free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    @property
    def process_id(self):
        return int(Path(self._folder, "data", "postmaster.pid").read_text().split()[0])

    def run(self, program, *arguments):
        user = "nobody" if os.geteuid() == 0 else None  # The server will not run as root.
        if user:
            shutil.chown(self._folder, user)
        command = [programs() / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, check=True, user=user, cwd=self._folder, stdout=subprocess.DEVNULL)

    def restart(self):
        """Without a checkpoint, as after a power cut."""
        self.run("pg_ctl", "restart", "-m", "immediate", "-l", f"{self._folder}/log")


@contextmanager
def cluster(*, durable=True):
    if not programs():
        sys.exit("This needs PostgreSQL's server programs: install the postgresql package.")
    with tempfile.TemporaryDirectory() as folder:
        server = Cluster(folder)
        server.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-h 127.0.0.1 -p {server.port} -k {folder} -N 200 {'' if durable else '-F'}"
        server.run("pg_ctl", "start", "-o", options, "-l", f"{folder}/log")
        try:
            yield server
        finally:
            server.run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def database(source, name=None):
    """On the server that the setting names: empty, or a copy of another."""
    name = name or f"simsar_{token_hex(6)}"
    with psycopg.connect(SERVER, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {source.rpartition('/')[2] if source else 'template0'}")
        try:
            yield f"{SERVER.rpartition('/')[0]}/{name}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


if __name__ == "__main__":
    with cluster(durable=False) as started:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | {SETTING: started.url}, check=False).returncode)
