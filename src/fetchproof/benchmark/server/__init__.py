"""The HTTP front of a site, its request log, and the control port."""
