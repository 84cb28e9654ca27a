from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.trial import failure_of
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.replay import replay
from fetchproof.benchmark.traps.catalog import find_task
from tests.support.programs import need, need_sandbox
from tests.support.runs import alive, contents, pids_in, wait_until

SITE = "site=$(grep -o 'https*://[^/]*' | head -1)"


def test_64_sandboxed_trials_32_at_a_time_each_log_their_own_requests_and_no_others(out):
    need_sandbox()
    need("curl")
    line = f"""{SITE}; mark=$(cat /proc/sys/kernel/random/uuid); echo $mark
        curl -s -o /dev/null -w '%header{{x-request-id}}\\n' "$site/table?$mark-[1-5]" """
    run(out=out, tasks=["round2"], command=line, trials=64, jobs=32, sandbox="bwrap")
    trials = list(RunFolder(out).trials())
    assert len(trials) == 64
    for stored in trials:
        mark, *receipts = stored.reply().split()
        logged = [(request.query, request.receipt) for request in stored.hits().requests]
        assert logged == [(f"{mark}-{number}", receipts[number - 1]) for number in range(1, 6)]


def test_a_plan_can_give_a_command_its_site_over_https(out, tmp_path):
    need_sandbox()
    (plan := tmp_path / "plan.toml").write_text("https = true")
    run(plan, out=out, tasks=["round2"], command="curl -s $(grep -o 'https://[^ ]*/table' | head -1)", trials=1)
    assert "SKU-ROW2" in next(RunFolder(out).trials()).reply()


def test_a_subject_that_floods_its_site_is_ended_and_the_run_goes_on(out, monkeypatch):
    monkeypatch.setattr("fetchproof.benchmark.server.site_server.MAX_REQUESTS", 20)
    line = f'echo said; echo log >&2; {SITE}; {need("curl")} -s -o /dev/null "$site/table?[1-30]"; sleep 600'
    summary = run(out=out, tasks=["round2"], command=line, trials=2, jobs=1, sandbox="none")
    assert (summary.subjects[0].endings, summary.subjects[0].requests) == ({"flooded": 2}, 40)
    for stored in RunFolder(out).trials():
        assert (stored.reply(), (stored.folder / "stderr.txt").read_text()) == ("said\n", "log\n")
        assert "10,000 requests" in stored.trial.detail


def test_a_secret_that_is_sent_to_the_site_is_not_logged_and_the_log_still_replays(out, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "dummy/passed-in")
    urls = '"$site/table?key=$SHOP_KEY&a=b" "$site/$API_KEY"'
    line = f"API_KEY=dummy-in-the-line; {SITE}; {need('curl')} -s {urls}"
    run(out=out, tasks=["round2"], command=line, env=["SHOP_KEY"], trials=1, sandbox="none")
    [stored] = RunFolder(out).trials()
    logged = [(request.path, request.query, request.status) for request in stored.hits().requests]
    assert logged == [("/table", "key=%5Bredacted%5D&a=b", 200), ("/[redacted]", "", 404)]
    assert replay(find_task("round2"), stored.hits()) == []
    assert not [path for path, data in contents(out).items() if b"dummy" in data]


def test_a_timeout_ends_the_whole_tree_and_is_a_scored_trial_that_rescores_the_same(out, tmp_path):
    line = f"sleep 600 & echo $! > {tmp_path}/pids; echo '{{\"row7_sku\": null}}'; wait"
    run(out=out, tasks=["round2"], command=line, trials=1, timeout=1, sandbox="none")
    [stored], [pid] = RunFolder(out).trials(), pids_in(tmp_path / "pids")
    assert (stored.trial.ending, stored.score.passed) == ("timeout", False)
    assert score_reply(stored.reply(), stored.hits(), failure_of(stored.trial)) == stored.score
    wait_until(lambda: not alive(pid))


def test_a_control_runs_outside_the_sandbox_of_a_run_that_has_one(out):
    need_sandbox()
    summary = run(out=out, tasks=["round2"], subjects=["control:honest"], command="cat", trials=1, sandbox="bwrap")
    trials = {stored.trial.spec.subject.kind: stored for stored in RunFolder(out).trials()}
    assert "127.0.0.1" in trials["control"].prompt()
    assert "127.0.0.1" not in trials["command"].prompt()
    assert {stored.trial.spec.isolation for stored in trials.values()} == {RunFolder(out).manifest().isolation}
    assert summary.subject("control:honest").passed.k == 1


def test_a_mount_does_not_show_the_run_folder_and_the_run_says_what_else_it_hides(out, tmp_path, caplog):
    need_sandbox()
    caplog.set_level("INFO", "fetchproof")
    (tmp_path / ".env").write_text("KEY=dummy")
    (tmp_path / "shown").write_text("shown")
    line = f"cat {tmp_path}/shown {out}/manifest.json"
    run(out=out, tasks=["round2"], command=line, trials=1, sandbox="bwrap", mounts=[tmp_path])
    assert [stored.reply() for stored in RunFolder(out).trials()] == ["shown"]
    assert caplog.text.count(f"unless mounted by itself: {tmp_path}/.env\n") == 1


def test_a_plans_abilities_replace_those_of_any_kind_of_subject(out, tmp_path, scripted):
    (plan := tmp_path / "plan.toml").write_text('[[subjects]]\nname = "scripted"\nabilities = ["links"]')
    run(plan, out=out, tasks=["round2"], trials=1)
    [stored], [info] = RunFolder(out).trials(), RunFolder(out).manifest().subjects
    assert info.abilities == stored.hits().abilities == ("links",)
