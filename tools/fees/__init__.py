"""What a buyer or a tenant pays beside the price: the firm's list of fees, and the cash that they need in all."""
