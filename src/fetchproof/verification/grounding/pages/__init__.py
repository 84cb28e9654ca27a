"""A document as searchable text, with a tree behind it."""
