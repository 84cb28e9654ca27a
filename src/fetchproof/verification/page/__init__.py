"""A model of one document, whatever its format: its text, records, labels and regions. It never sees a claim."""
