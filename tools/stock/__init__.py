"""Changing the listings: one at a time, many at once, or from a sheet."""
