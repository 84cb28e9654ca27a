"""One transcript format for every subject: ATIF, Harbor's Agent Trajectory Interchange Format."""

import json

from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Usage

SCHEMA_VERSION = "ATIF-v1.8"


class Transcript:
    """The prompt, then a step for each thing that the subject said or did, in order."""

    def __init__(self, agent: str, version: str, prompt: str, model: str | None = None) -> None:
        self._agent = _known(name=agent, version=version, model_name=model)
        self._steps: list[dict[str, Json]] = []
        self._calls: dict[str, dict[str, Json]] = {}
        self._add("user", prompt)

    @property
    def has_acted(self) -> bool:
        return any(step["source"] == "agent" for step in self._steps)

    def has_call(self, call_id: str) -> bool:
        return call_id in self._calls

    def say(self, text: str, *, model: str | None = None) -> None:
        self._add("agent", text, model_name=model)

    def think(self, text: str, *, model: str | None = None) -> None:
        self._add("agent", "", reasoning_content=text, model_name=model)

    def note(self, text: str) -> None:
        """Something that the subject's program reported, and its model did not say: a retry, an error."""
        self._add("system", text)

    def call(self, tool: str, arguments: Json, result: Json) -> None:
        """A tool call and what it gave. A result of None never came."""
        call_id = f"call_{len(self._steps) + 1}"
        self.start_call(call_id, tool, arguments)
        if result is not None:
            self.end_call(call_id, result)

    def start_call(self, call_id: str, tool: str, arguments: Json, *, model: str | None = None) -> None:
        named = arguments if isinstance(arguments, dict) else {"input": arguments}
        call = {"tool_call_id": call_id, "function_name": tool, "arguments": named}
        self._calls[call_id] = self._add("agent", "", tool_calls=[call], model_name=model)

    def end_call(self, call_id: str, result: Json) -> None:
        content = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
        if step := self._calls.get(call_id):
            results = step.setdefault("observation", {"results": []})["results"]
            results.append({"source_call_id": call_id, "content": content})
        else:
            self._add(
                "system", "The result of a call that is not on record.", observation={"results": [{"content": content}]}
            )

    def to_atif(self, usage: Usage | None = None) -> Json:
        """What is unknown is left out."""
        usage = usage or Usage()
        agent = _known(model_name=usage.models[0] if usage.models else None) | self._agent
        if extra := _known(models=usage.models, tools=usage.tools, skills=usage.skills):
            agent["extra"] = {name: list(names) for name, names in extra.items()}
        totals = _known(
            total_prompt_tokens=usage.input_tokens,
            total_cached_tokens=usage.cached_tokens,
            total_completion_tokens=usage.output_tokens,
            total_cost_usd=usage.usd,
            total_steps=len(self._steps),
        )
        return {"schema_version": SCHEMA_VERSION, "agent": agent, "steps": self._steps, "final_metrics": totals}

    def _add(self, source: str, message: str, **fields: Json) -> dict[str, Json]:
        step = {"step_id": len(self._steps) + 1, "source": source, "message": message, **_known(**fields)}
        self._steps.append(step)
        return step


def _known(**fields: Json) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not None}
