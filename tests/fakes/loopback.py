"""An event loop in a thread, so that tests read from top to bottom, and servers on it."""

import asyncio
import threading
import time

from aiohttp import web

PATIENCE = 60


class Background:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        self._runners = []

    def start(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)

    def run(self, coroutine, timeout=PATIENCE):
        return self.start(coroutine).result(timeout)

    def serve(self, routes):
        """Gives the server's address."""

        async def listen():
            app = web.Application(client_max_size=2**26)
            app.add_routes(routes)
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
            self._runners.append(runner)
            await runner.setup()
            await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
            return f"http://127.0.0.1:{runner.addresses[0][1]}"

        return self.run(listen())

    def close(self):
        async def finish():
            for runner in self._runners:
                await runner.cleanup()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        self.run(finish())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()


class Gate:
    """Holds requests until it is opened: slowness without a clock."""

    def __init__(self):
        self.is_open, self.arrived = False, 0

    async def pass_through(self):
        self.arrived += 1
        while not self.is_open:  # noqa: ASYNC110 - it is opened from another thread
            await asyncio.sleep(0.005)

    def open(self):
        self.is_open = True


def eventually(condition, timeout=PATIENCE, pause=0.005):
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return found
