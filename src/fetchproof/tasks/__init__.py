"""The public door for tasks of your own. The built-in ones are in `benchmark/traps/`."""
