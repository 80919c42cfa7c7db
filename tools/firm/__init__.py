"""The firm itself: its settings, its people's roles and reminders, and its record."""
