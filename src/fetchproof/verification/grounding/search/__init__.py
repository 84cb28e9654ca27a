"""Where a value stands in a page, as a whole."""
