"""The embedded model's weights, scripted. Like llama.cpp, it can write only what the grammar allows."""

import re

from bot.model.embedded.runtime import Completion, Unavailable


class ScriptedCompletions:
    """It chooses the next of `choices`, or with none left the first thing on offer, which is the likeliest."""

    def __init__(self):
        self.choices, self.asked, self.starts = [], [], 0
        self.gate = self.trouble = None
        self.is_ready = False

    async def start(self):
        if self.trouble:
            raise Unavailable(self.trouble)
        if self.gate:
            await self.gate.pass_through()
        self.starts += not self.is_ready
        self.is_ready = True

    async def complete(self, text, grammar):
        options = re.findall(r'" (\w+)"', grammar)
        self.asked.append((text, options))
        choice = self.choices.pop(0) if self.choices else options[0]
        assert choice in options, f"{choice} is not among {options}"
        return Completion(f" {choice}", 900, 890, 3)

    async def close(self):
        self.is_ready = False
