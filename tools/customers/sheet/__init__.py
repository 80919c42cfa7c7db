"""Sheets of customers: a firm's own, Meta's downloads of leads, and a phone's contacts."""
