"""Calls to customers, and how each went."""
