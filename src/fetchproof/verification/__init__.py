"""A claim and real traffic in, verdicts out."""
