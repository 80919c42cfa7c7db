"""A firm, its people and its record."""
