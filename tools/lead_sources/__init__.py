"""Leads that arrive by themselves: their sources, reading what each sends, and making a customer of it."""
