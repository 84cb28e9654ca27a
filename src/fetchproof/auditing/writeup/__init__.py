"""Holds a write-up against the run that it describes."""
