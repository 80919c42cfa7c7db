"""Payment plans: their terms, how those are read and stored, and the schedule that follows from them."""
