"""A claim: how it is read, and which of its values form a record."""
