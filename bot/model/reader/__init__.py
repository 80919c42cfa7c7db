"""The built-in reader: an intent classifier with typed slot filling. It needs no key, no download and no network."""
