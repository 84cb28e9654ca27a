"""Checks a run folder, and a write-up against it."""
