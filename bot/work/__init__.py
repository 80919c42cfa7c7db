"""What happens without being asked: dispatch, ticks and reminders."""
