"""What an agent sends a client: a message for WhatsApp, and a brochure."""
