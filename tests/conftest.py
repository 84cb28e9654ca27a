import os

import pytest

_AGENTS_OWN = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "CODEX_", "GEMINI_", "GOOGLE_GEMINI_", "GOOGLE_API_", "FETCHPROOF_")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail the run if any test is skipped.")


def pytest_configure():
    # No test may use a key, a login or an endpoint of the person who runs it.
    for name in [name for name in os.environ if name.startswith(_AGENTS_OWN)]:
        del os.environ[name]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\n--no-skips was given, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_make_parametrize_id(val, argname):
    # Archives hold the time, and parallel workers must all collect the same names.
    return argname if isinstance(val, bytes) else None
