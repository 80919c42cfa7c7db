"""The models behind the loop's port: a server that speaks the Responses API, or the built-in reader."""
