"""What the model may do. Every `@tool` in this package is found by `registry.discover`."""
