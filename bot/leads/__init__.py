"""Leads that arrive by themselves: the webhook, the pollers, and the job that takes in what they store."""
