"""Simsar, the application: the loop, its two surfaces, its model and its workers."""
