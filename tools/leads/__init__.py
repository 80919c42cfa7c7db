"""Leads: customers who have just enquired, and have no agent yet."""
