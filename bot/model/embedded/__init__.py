"""A small model that runs inside Simsar. It chooses a tool; code finds the values, and the result shows itself."""
