import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("args", [["tasks"], ["run", "--task=round2", "--subject=control:honest", "--out=run"]])
def test_a_reader_that_has_gone_is_not_reported_as_a_fault(args, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    argv = [sys.executable, "-m", "fetchproof", *args]
    done = subprocess.run(argv, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert done.returncode == 141
    assert "Traceback" not in done.stderr
