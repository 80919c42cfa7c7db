"""The firm's stock: searching it, changing it and importing it."""
