"""The commands. `main` imports each only when it runs, so that `--help` stays quick."""
