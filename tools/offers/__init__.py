"""Offers: what a customer would pay for a listing."""
