"""Statistics, tables and pages drawn from records."""
