"""ATIF, Harbor's Agent Trajectory Interchange Format, which the benchmark's transcripts are in too."""

from collections.abc import Iterable
from pathlib import Path

from fetchproof.verification.evidence.agent_logs.log import Call, Entry, Log, as_arguments, text_of

SIGN = rb'"schema_version":\s*"ATIF-v'


def read(entries: Iterable[Entry], path: Path) -> Log:
    calls: list[Call] = []
    prompts, reply, linked = [], "", []
    trajectories = list(entries)
    for trajectory in trajectories:
        trajectories += _objects(trajectory.get("subagent_trajectories"))
        linked.append(trajectory.get("continued_trajectory_ref"))
        for step in _objects(trajectory.get("steps")):
            if step.get("source") == "user":
                prompts.append(text_of(step.get("message")))
            elif step.get("source") == "agent" and trajectory is trajectories[0]:
                reply = text_of(step.get("message"))
            results = _objects(as_arguments(step.get("observation")).get("results"))
            linked += [
                ref.get("trajectory_path") for one in results for ref in _objects(one.get("subagent_trajectory_ref"))
            ]
            made = _objects(step.get("tool_calls"))
            for call in made:
                # A result may leave out which call it answers.
                names = (call.get("tool_call_id"), *([None] if len(made) == 1 else []))
                output = text_of([result for result in results if result.get("source_call_id") in names])
                tool, time = str(call.get("function_name")), str(step.get("timestamp") or "")
                calls.append(Call(tool, as_arguments(call.get("arguments")), output, time=time))
    # A log cannot point outside its own folder.
    others = [(path.parent / name).resolve() for name in linked if isinstance(name, str) and name.isprintable()]
    inside = [other for other in others if other.is_relative_to(path.parent.resolve()) and other.is_file()]
    return Log(calls, prompts, reply, tuple(inside))


def _objects(given: object) -> list[Entry]:
    return [item for item in given if isinstance(item, dict)] if isinstance(given, list) else []
