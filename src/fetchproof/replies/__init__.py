"""From a raw reply to a claim; absence; equal values. Both judges share these."""
