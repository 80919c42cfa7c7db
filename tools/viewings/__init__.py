"""Viewings: booking, moving and cancelling them, and what is sent about them."""
