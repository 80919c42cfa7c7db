"""The reminders that people set for themselves, and the morning agenda."""
