"""What the firm spends on its campaigns."""
