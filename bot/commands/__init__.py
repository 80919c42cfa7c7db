"""The commands. `bot.cli` imports each only when it runs, so that `--help` stays quick."""
