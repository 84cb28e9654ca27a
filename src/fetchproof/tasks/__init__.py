"""Prompts, fields and suites."""
