"""Customers: finding the one that is meant, keeping their record, and writing to them."""
