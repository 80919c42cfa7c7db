"""Sheets of tenancies, in and out."""
