"""A real scheduler and real worker processes, on loopback."""

import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from tests.support.runs import alive, contents, in_background, pids_in, read_json, scored, wait_until

distributed = pytest.importorskip("distributed")

WORKERS_KEY = "only-on-the-workers"


class Cluster:
    def __init__(self, folder, stack):
        self._stack = stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = read_json(file)["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))
        self.workers = []

    def _start(self, *args):
        quiet = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        process = in_background(*args, *quiet, module="dask", env={"SHOP_KEY": WORKERS_KEY}, output=subprocess.DEVNULL)
        return self._stack.enter_context(process)

    def add_worker(self, *args):
        self.workers.append(self._start("worker", self.address, "--no-nanny", "--nthreads", 2, *args))

    def wait_for_workers(self):
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def kill_worker(self):
        self.workers.pop().kill()
        self.wait_for_workers()


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(shared_cluster):
    while len(shared_cluster.workers) < 2:
        shared_cluster.add_worker()
    shared_cluster.wait_for_workers()
    return shared_cluster


def held(cluster, out, tmp_path, trials):
    """A run whose trials, all but the first, wait for a file named `go`."""
    line = f"cd {tmp_path}; mkdir first || {{ echo $$ >> pids; until test -e go; do sleep 0.1; done; }}; echo {{}}"
    flags = ("--task", "round2", "--sandbox", "none", "--trials", trials, "--scheduler", cluster.address)
    return in_background("run", "--command", line, *flags, "--out", out)


def test_results_match_a_local_run_and_either_resumes_the_other(cluster, tmp_path):
    choices = {"suite": "classic", "subjects": ["control:honest", "control:padder"], "trials": 2, "seed": "s"}
    run(out=tmp_path / "here", **choices)
    run(out=tmp_path / "there", scheduler=cluster.address, **choices)
    shutil.rmtree(next((tmp_path / "there/trials").iterdir()))
    run(out=tmp_path / "there", **choices)
    here, there = (RunFolder(tmp_path / name) for name in ("here", "there"))

    def verdicts(folder):
        return [(each.trial.id, [(f.verdict, f.expected) for f in each.score.fields]) for each in folder.trials()]

    assert verdicts(here) == verdicts(there)
    assert [(start.workers, start.pending) for start in there.history().starts] == [(2, 8), (None, 1)]


def test_credentials_come_from_the_workers_alone(cluster, out):
    choices = {"tasks": ["round2"], "command": "echo ${#SHOP_KEY} $SHOP_KEY", "env": ["SHOP_KEY"], "trials": 2}
    with pytest.raises(FetchproofError, match="SHOP_KEY"):
        run(out=out, **choices)
    run(out=out, scheduler=cluster.address, **choices)
    assert {each.reply().split()[0] for each in RunFolder(out).trials()} == {str(len(WORKERS_KEY))}
    assert not any(WORKERS_KEY.encode() in data for data in contents(out).values())


def test_what_a_worker_lacks_is_named_with_the_worker(cluster, out):
    with pytest.raises(FetchproofError, match=r"on the worker tcp://127.0.0.1:\d+: .*NOWHERE_KEY"):
        run(out=out, scheduler=cluster.address, tasks=["round2"], command="cat", env=["NOWHERE_KEY"])


def test_workers_end_the_subjects_of_a_client_that_was_killed(cluster, out, tmp_path):
    with held(cluster, out, tmp_path, 3):
        wait_until(lambda: len(pids_in(tmp_path / "pids")) == 2)
    wait_until(lambda: not any(map(alive, pids_in(tmp_path / "pids"))))


def test_a_lost_worker_costs_only_its_unfinished_trials(cluster, out, tmp_path):
    pids = tmp_path / "pids"
    with held(cluster, out, tmp_path, 10) as client:
        wait_until(lambda: len(pids_in(pids)) == 4)
        kept, under_way = contents(out / "trials"), pids_in(pids)
        cluster.kill_worker()
        wait_until(lambda: sum(map(alive, under_way)) == 2)
        (tmp_path / "go").touch()
        _, stderr = client.communicate()
    assert client.returncode == 0, stderr
    subject = read_json(out / "summary.json")["subjects"][0]
    assert (len(scored(out)), subject["trials"], subject["errors"]) == (10, 10, 0)
    assert len(pids_in(pids)) == 9 + 2
    assert kept and kept.items() <= contents(out / "trials").items()


def test_a_worker_with_another_version_is_refused_even_if_it_joins_late(shared_cluster, out, tmp_path):
    cluster = shared_cluster
    if not cluster.workers:
        cluster.add_worker()
    cluster.wait_for_workers()
    with held(cluster, out, tmp_path, 10) as client:
        wait_until(lambda: pids_in(tmp_path / "pids"))
        cluster.add_worker("--preload", "import fetchproof; fetchproof.__version__ = '0.0.1'")
        cluster.wait_for_workers()
        (tmp_path / "go").touch()
        _, stderr = client.communicate()
    assert (client.returncode, "has fetchproof 0.0.1" in stderr, "Traceback" in stderr) == (2, True, False)
    with pytest.raises(FetchproofError, match=r"has fetchproof 0\.0\.1"):
        run(out=tmp_path / "other", scheduler=cluster.address, tasks=["round2"], command="cat")
    assert not (tmp_path / "other").exists()
    cluster.kill_worker()


def test_a_lost_scheduler_stops_the_run_with_one_message_and_no_subject_left(out, tmp_path):
    with ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        cluster.add_worker()
        with held(cluster, out, tmp_path, 5) as client:
            wait_until(lambda: len(pids_in(tmp_path / "pids")) == 2)
            cluster.client.close()
            cluster.scheduler.kill()
            _, stderr = client.communicate()
        assert (client.returncode, "Traceback" in stderr, len(scored(out))) == (2, False, 1), stderr
        wait_until(lambda: not any(map(alive, pids_in(tmp_path / "pids"))))


def test_an_address_without_a_scheduler_is_named(out, monkeypatch):
    monkeypatch.setattr("fetchproof.benchmark.runs.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(FetchproofError, match=f"cannot reach a Dask scheduler at {address}"):
            run(out=out, scheduler=address, tasks=["round2"], command="cat")
