"""Showing a start: bars on a terminal, and otherwise a line now and then."""

import sys

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from bot.app.telemetry import log
from bot.model.embedded.runtime import Progress
from bot.surfaces.terminal import console

LINES_A_STAGE = 5


class ProgressReport:
    def __init__(self, *, to_log: bool = False) -> None:
        self._to_log = to_log and not sys.stderr.isatty()
        self._bar: Bars | None = None
        self._last_line: tuple[str, int] | None = None

    def __call__(self, progress: Progress) -> None:
        if not progress.total:
            self._line(progress.what)
        elif sys.stderr.isatty():
            self._advance(progress)
        elif (line := (progress.what, int(LINES_A_STAGE * progress.done / progress.total))) != self._last_line:
            self._last_line = line
            self._line(f"{progress.what}: {progress.done / progress.total:.0%}")

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _line(self, text: str) -> None:
        if self._to_log:
            log.info("embedded model", progress=text)
        else:
            console.say(text, stderr=True)

    def _advance(self, progress: Progress) -> None:
        if self._bar and self._bar.tasks[0].description != progress.what:
            self.close()
        if not self._bar:
            columns = (TextColumn("{task.description:18}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
            self._bar = Bars(*columns, console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False)
            self._bar.add_task(progress.what, total=progress.total, completed=int(progress.done))
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=progress.done)
        if self._bar.finished:
            self._bar.stop()
