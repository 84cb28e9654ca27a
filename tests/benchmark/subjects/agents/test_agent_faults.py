import os
import time

import pytest

from fetchproof.benchmark.sandbox.room import Exit
from fetchproof.benchmark.subjects.agents.endings import ending_of
from fetchproof.benchmark.subjects.agents.reading import Reading, SessionLog
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.formats.subject import Limits, Usage


@pytest.mark.parametrize(("failing_for", "ending"), [(5, "timeout"), (400, "api_error")])
def test_a_late_failure_of_the_api_does_not_excuse_a_timeout(tmp_path, failing_for, ending):
    reading = Reading(tmp_path, lambda: Transcript("acme", "1", "prompt"))
    reading.started = reading.answered = True
    reading.stalled_since = time.monotonic() - failing_for
    assert ending_of(Exit(None, b"", b"", timed_out=True), reading, Usage(), Limits(timeout=600))[0] == ending


def test_a_timeout_before_the_models_first_word_is_the_set_ups(tmp_path):
    reading = Reading(tmp_path, lambda: Transcript("acme", "1", "prompt"))
    reading.started = True
    assert ending_of(Exit(None, b"", b"", timed_out=True), reading, Usage(), Limits())[0] == "api_error"


def test_a_log_is_read_in_whole_lines_as_it_grows(tmp_path):
    log = SessionLog(tmp_path, "*.jsonl")
    assert log.new_lines() == []
    with (tmp_path / "a.jsonl").open("wb", buffering=0) as file:
        file.write(b"one\ntw")
        assert log.new_lines() == [b"one"]
        file.write(b"o\n")
        assert (log.new_lines(), log.new_lines()) == ([b"two"], [])
    log.close()


def test_a_log_that_leads_out_of_the_home_or_would_block_is_not_read(tmp_path):
    for folder in ("home/pipes", "elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "elsewhere/a.jsonl").write_text("private\n")
    (tmp_path / "home/sessions").symlink_to(tmp_path / "elsewhere")
    os.mkfifo(tmp_path / "home/pipes/a.jsonl")
    assert SessionLog(tmp_path / "home", "*/*.jsonl").new_lines() == []
