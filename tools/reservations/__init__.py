"""Money that the firm holds for a client: a reservation, or an expression of interest."""
