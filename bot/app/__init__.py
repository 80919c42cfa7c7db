"""The settings, the wiring, the running service and its telemetry."""
