"""The embedded model's weights, scripted. Like llama.cpp, it can write only what the grammar allows."""

import re

from bot.model.embedded.runtime import Completion, Unavailable


class ScriptedCompletions:
    """It is sure of the next of `choices`. With none left it takes the first on offer, which has the most merit."""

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
        if not self.choices:
            return Completion(f" {options[0]}", 900, 890, 3, logprob=-0.5)
        choice = self.choices.pop(0)
        assert choice in options, f"{choice} is not among {options}"
        return Completion(f" {choice}", 900, 890, 3, logprob=0)

    async def close(self):
        self.is_ready = False
