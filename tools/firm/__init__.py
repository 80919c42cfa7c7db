"""The firm itself: its settings, its record, and each member's Home page."""
