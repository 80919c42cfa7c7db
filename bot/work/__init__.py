"""What happens without being asked: dispatch, ticks, reminders and delivery."""
