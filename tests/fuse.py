"""A crash without a process: after a chosen step, every later commit and send of that life of the bot fails."""

import threading

from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from store.engine.postgres import ALONE


class Dead(OperationalError):
    """The product takes it for a lost database, and so leaves everything as it is."""

    def __init__(self):
        super().__init__("", None, Exception("dead"))


class Fuse:
    def __init__(self):
        self.blown_by, self.has_blown = None, False
        self._steps_left, self._lock = None, threading.Lock()

    def blow_after(self, steps):
        self._steps_left, self.blown_by = steps, None

    def wire(self, service):
        """A step is a commit that wrote something, or a call to Slack, the model or the mail server."""
        sessions = service.database._sessions
        event.listen(service.database.engine, "after_cursor_execute", _note_write)
        event.listen(service.database.engine, "before_cursor_execute", self._before_statement)
        event.listen(sessions, "before_commit", self._before_commit)
        event.listen(sessions, "after_commit", lambda session: session.info.pop("wrote", 0) and self._step("commit"))
        service.slack.call = self._sending("slack", service.slack.call)
        service.model.respond = self._sending("model", service.model.respond)
        for mailer in filter(None, [service.delivery.couriers.get("mail")]):
            mailer.send = self._sending("mail", mailer.send)

    def _before_statement(self, _connection, _cursor, _statement, _values, context, _is_many):
        if context.execution_options.get(ALONE):  # It is its own commit.
            self._check()

    def _before_commit(self, session):
        session.info["wrote"] = session.connection().info.pop("wrote", False)
        self._check()

    def _sending(self, kind, send):
        async def fused(*given, **named):
            self._check()
            answer = await send(*given, **named)
            self._step(kind)
            self._check()
            return answer

        return fused

    def _check(self):
        if self.has_blown:
            raise Dead

    def _step(self, kind):
        with self._lock:
            if self._steps_left:
                self._steps_left -= 1
                if not self._steps_left:
                    self.blown_by, self.has_blown = kind, True


def _note_write(connection, _cursor, statement, *_):
    if not statement.startswith(("SELECT", "SET")):
        connection.info["wrote"] = True
