"""Leads: who gets a customer who has just enquired, and what follows if nobody gets in touch."""
