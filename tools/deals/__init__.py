"""Deals: a sale or a letting that has closed, and its commission."""
