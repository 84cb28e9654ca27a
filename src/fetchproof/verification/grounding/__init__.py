"""The judge for real sites: a claim and documents in, verdicts out."""
