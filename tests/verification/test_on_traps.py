"""The trap sites draw new markup for each seed, and their key says which values are right."""

import subprocess
import sys

import pytest

from tests.support.programs import PROJECT


@pytest.mark.slow
def test_the_careful_control_s_values_are_not_faulted():
    tasks = ("--task=hidden-rows", "--task=old-copy")
    script = [sys.executable, PROJECT / "benchmarks" / "verify_on_traps.py", *tasks]
    total = subprocess.run(script, check=True, capture_output=True, text=True).stdout.splitlines()[-1]
    assert total.endswith("| 0 of 2,862 |")
