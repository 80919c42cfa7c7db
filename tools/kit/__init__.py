"""What every tool is made with: its declaration, its context, and the types of its arguments."""
