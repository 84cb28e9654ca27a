"""What the reports of all jobs share: safe text on a terminal, and a page in one file."""
