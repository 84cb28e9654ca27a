from tests.support.agents import model  # noqa: F401
