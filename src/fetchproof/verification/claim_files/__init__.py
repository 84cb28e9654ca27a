"""From a claim's file or text to the JSON that it holds."""
