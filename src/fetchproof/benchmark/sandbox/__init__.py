"""Where a subject's program runs."""
