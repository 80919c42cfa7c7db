"""Where people talk to Simsar. Each surface hears events and draws views."""
