"""What a brokerage works with: listings, customers, viewings, offers and documents."""
