"""The public door for subjects of your own. The built-in ones are in `benchmark/subjects/`."""
