"""What a buyer needs in cash, and a tenant to move in."""
