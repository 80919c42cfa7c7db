"""Customers who are registered with a developer, and until when."""
