"""Which record of a page a value belongs to, judged from the page's repeated structure alone."""
