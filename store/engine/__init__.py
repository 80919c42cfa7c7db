"""The database, the org-bound transaction, and migrations."""
