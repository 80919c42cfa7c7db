"""The Responses API, and the three ways to keep state in it."""
