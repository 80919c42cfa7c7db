"""Being away, and a colleague's cover meanwhile."""
