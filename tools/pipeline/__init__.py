"""Customers from lead to deal: their records, who looks after each, and their sheets."""
