"""Conversations, and what flows in and out of them."""
