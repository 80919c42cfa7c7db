"""The firm's own documents, and finding passages in them."""
