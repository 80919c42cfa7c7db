"""References in a model's sentences, and the check of the figures that it typed out."""
