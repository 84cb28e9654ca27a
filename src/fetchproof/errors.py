"""The one exception that users are meant to see."""


class FetchproofError(Exception):
    """The input or the set-up is unusable. The message names the cause and what to do next."""
