"""Pages, and the facts that they disclose."""
