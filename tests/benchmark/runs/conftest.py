import pytest

from tests.support.runs import ScriptedSubject


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def scripted(monkeypatch):
    subject = ScriptedSubject()
    monkeypatch.setattr("fetchproof.benchmark.runs.redaction.make_subject", lambda spec: subject)
    return subject
