"""Emptying the outbox, through surfaces and mail alike."""
