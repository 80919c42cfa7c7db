"""The firm's people: their roles and profiles, and handing over their work."""
