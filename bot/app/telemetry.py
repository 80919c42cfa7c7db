"""Logs and metrics. Neither ever holds what someone wrote, a customer's details or a secret."""

import logging
import sys
import traceback
from contextlib import suppress
from pathlib import PurePath
from secrets import token_hex
from typing import Any, TextIO

import structlog
from prometheus_client import Counter, Gauge, Histogram

log = structlog.get_logger()

_SECONDS = (0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 120, 600)
TURNS = Counter("simsar_turns", "Events handled, by how they ended", ["outcome"])
TURN_SECONDS = Histogram("simsar_turn_seconds", "From receiving an event to committing its answer", buckets=_SECONDS)
MODEL_SECONDS = Histogram("simsar_model_seconds", "One model call, with its retries", buckets=_SECONDS)
TOKENS = Counter("simsar_tokens", "Tokens used", ["kind"])
QUEUE_DEPTH = Gauge("simsar_queue_depth", "Unfinished rows", ["queue"])
REMINDER_LATENESS = Histogram("simsar_reminder_lateness_seconds", "From due to queued for sending", buckets=_SECONDS)
POSTS = Counter("simsar_posts", "Attempts to send, by how they ended", ["via", "outcome"])


def report(what: str, error: BaseException | None = None, **details: Any) -> str:
    """Log a failure, and give the reference by which a user can point to it."""
    reference = token_hex(4)
    log.error(what, reference=reference, **details, **_where(error))
    return reference


def configure(file: TextIO = sys.stderr) -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: _Writer(file),
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_Libraries()], force=True)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)  # It warns of each tick that a slow one makes it skip.


class _Writer(structlog.WriteLogger):
    def msg(self, message: str) -> None:
        with suppress(OSError):  # The log may be on the disk that is full.
            super().msg(message)

    info = warning = error = msg


class _Libraries(logging.Handler):
    """Libraries quote payloads and tokens in their messages, so only the place that spoke is kept."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        log.warning(
            "library", logger=record.name, at=f"{record.module}.{record.funcName}:{record.lineno}", **_where(error)
        )


def _where(error: BaseException | None) -> dict[str, Any]:
    """An exception's type and frames. Its message may quote a row."""
    if error is None:
        return {}
    frames = traceback.walk_tb(error.__traceback__)
    trace = [f"{'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{line}" for frame, line in frames]
    return {"error": type(error).__name__, "trace": trace[-12:]}
