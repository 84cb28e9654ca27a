"""A claim as records of fields with typed values. It knows keys and units, and no page."""
