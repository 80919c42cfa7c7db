"""The cards that wait in a thread."""
