from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.formats.subject import Usage


def test_a_result_stands_in_the_step_of_its_call_whenever_it_comes():
    transcript = Transcript("acme", "1", "prompt")
    transcript.start_call("a", "shell", "ls")
    transcript.start_call("b", "shell", {"command": "pwd"})
    transcript.end_call("a", {"status": 0})
    _, first, second = transcript.to_atif()["steps"]
    assert first["tool_calls"][0]["arguments"] == {"input": "ls"}
    assert first["observation"] == {"results": [{"source_call_id": "a", "content": '{"status": 0}'}]}
    assert (second["step_id"], "observation" in second) == (3, False)


def test_a_result_without_a_call_is_kept_and_names_none():
    transcript = Transcript("acme", "1", "prompt")
    transcript.end_call("lost", "text")
    assert transcript.to_atif()["steps"][-1]["observation"] == {"results": [{"content": "text"}]}


def test_what_is_unknown_is_left_out_and_zero_is_not():
    atif = Transcript("acme", "1", "prompt").to_atif(Usage(skills=(), cached_tokens=0))
    assert atif["agent"] == {"name": "acme", "version": "1", "extra": {"skills": []}}
    assert atif["final_metrics"] == {"total_cached_tokens": 0, "total_steps": 1}
