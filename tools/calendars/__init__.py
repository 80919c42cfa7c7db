"""An agent's own calendar: reading its busy times."""
