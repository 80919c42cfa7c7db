"""The one importer, for every kind of sheet: its preview, its memory of each source, and undoing it."""
