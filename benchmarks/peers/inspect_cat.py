"""Inspect AI runs `cat` N times and scores each output, at the fastest settings that we found for it."""

import sys
import tempfile

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import includes
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import subprocess


@solver
def cat() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        result = await subprocess(["cat"], input=state.input_text)
        state.output = ModelOutput.from_content("cat", result.stdout)
        return state

    return solve


samples = [Sample(input=f"prompt {number}", target="prompt") for number in range(int(sys.argv[1]))]
with tempfile.TemporaryDirectory() as logs:
    (log,) = inspect_ai.eval(
        inspect_ai.Task(samples, solver=cat(), scorer=includes()),
        model="mockllm/model",
        log_dir=logs,
        log_format="json",
        log_realtime=False,
        max_samples=64,
        display="none",
    )
sys.exit(log.status != "success" or log.results is None or log.results.completed_samples != len(samples))
