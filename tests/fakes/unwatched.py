class Unwatched:
    """A surface that shows no progress."""

    def watch(self, *_, **__):
        return self

    def step(self, *_, **__):
        pass

    text = rows = step

    async def settle(self):
        return True
