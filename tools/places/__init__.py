"""Cities and districts: their spellings, what lies in what, and where they are."""
