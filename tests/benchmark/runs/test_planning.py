from pathlib import Path

import pytest

from fetchproof import FetchproofError
from fetchproof.benchmark.runs.machine import Machine
from fetchproof.benchmark.runs.plan_file import draft_of, read_plan
from fetchproof.benchmark.runs.planning import make_plan
from fetchproof.benchmark.traps.catalog import find_task

HEAD = 'tasks = ["round2"]\nsubjects = ["control:honest", "control:null"]\n'


@pytest.fixture
def plan_of(tmp_path):
    def read(text, encoding="utf-8", **choices):
        (tmp_path / "plan.toml").write_bytes(text.encode(encoding))
        return make_plan(read_plan(tmp_path / "plan.toml")[0], choices)

    return read


def test_the_example_plan_is_valid_and_survives_a_manifest():
    plan = make_plan(read_plan(Path(__file__).parents[3] / "examples/plan.toml")[0], {"seed": "s"})
    assert (plan.primary.first, plan.limits.turns, plan.retry.attempts) == ("claude", 60, 4)
    assert make_plan(draft_of(plan), {}) == plan


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_plan_as_windows_saves_it_reads_the_same(plan_of, encoding):
    assert plan_of((HEAD + "Trials = 7\n").replace("\n", "\r\n"), encoding) == plan_of(HEAD + "trials = 7")


def test_flags_replace_only_what_they_name(plan_of):
    plan = plan_of(HEAD + "trials = 7\nseed = 42\n[limits]\ntimeout = 5\nturns = 3", timeout=9, suite="classic")
    assert (plan.trials, plan.seed, plan.limits.timeout, plan.limits.turns) == (7, "42", 9, 3)
    assert plan.tasks == ("round1", "round2")


def test_a_subject_table_may_leave_out_what_follows_from_the_rest(plan_of):
    tables = (
        '[[subjects]]\nname = "mine"\ncommand = "cat"\n[[subjects]]\nkind = "model:qwen3:8b"\nbase-url = "http://a"'
    )
    mine, model = plan_of(tables, tasks=["round2"]).subjects
    assert (mine.name, mine.kind) == ("mine", "command")
    assert (model.name, model.kind, model.variant, model.base_url) == (
        "model:qwen3:8b",
        "model",
        "qwen3:8b",
        "http://a",
    )
    assert plan_of(tables, tasks=["round2"], subjects=["mine"]).subjects == (mine,)


def test_each_flag_reaches_only_the_subjects_that_it_is_for():
    choices = {"subjects": ["model:m", "claude"], "command": "cat", "base_url": "http://a", "env": ["A"]}
    subjects = make_plan({}, {"tasks": ["round2"], **choices}).subjects
    assert [(each.base_url, each.options) for each in subjects] == [
        ("http://a", {}),
        (None, {}),
        (None, {"env": ["A"]}),
    ]
    with pytest.raises(FetchproofError, match="--env is for a --command"):
        make_plan({}, {"tasks": ["round2"], "subjects": ["claude"], "env": ["A"]})


def test_a_bare_size_is_for_the_tasks_that_take_one():
    size = find_task("short-list").sizes[0]
    plan = make_plan({}, {"tasks": ["round2", "short-list"], "command": "cat", "sizes": [size]})
    assert plan.sizes == {"short-list": (size,)}


def test_mounts_are_relative_to_the_plans_file(plan_of, tmp_path):
    assert plan_of(HEAD + 'mounts = "tools"').mounts == (str(tmp_path / "tools"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "trails = 3", "Did you mean 'trials'"),
        (HEAD + "[limits]\ntimout = 3", "Did you mean 'timeout'"),
        (HEAD + "timeout = 3", r"belongs under \[limits\]"),
        (HEAD + "[limits]\ntrials = 3", "move it to the top"),
        (HEAD + "limits = 3", "must be a table"),
        (HEAD + "trials = 1\nTRIALS = 2", "given twice"),
        (HEAD + 'trials = "many"', "Expected `int`, got `str` - at `trials`"),
        (HEAD + "trials = 0", "trials must be above 0"),
        (HEAD + "trials = 900000", "the limit is 1,000,000"),
        (HEAD + "[limits]\ntimeout = nan", "timeout must be above 0"),
        (HEAD + "budget = inf", "budget must be above 0"),
        (HEAD + 'styles = ["citation"]', "Did you mean 'citations'"),
        (HEAD + 'metrics = ["recal"]', "Did you mean 'recall'"),
        ('tasks = ["quick"]', "is a suite, not a task"),
        ('suite = "round2"', "is a task, not a suite"),
        (HEAD + "sizes = [3]", "takes no size"),
        (HEAD + "sizes = {short-list = [40]}", "short-list, which is not in this run"),
        (HEAD + 'seed = ""', "seed is empty"),
        (HEAD + '[primary]\nfirst = "control:honest"\nsecond = "control:nul"', "Did you mean 'control:null'"),
        ('tasks = ["round3"]', "unknown task 'round3'"),
        ('tasks = ["round2"]', "name what to measure"),
        ('tasks = ["round2"]\nsubjects = ["claude", "claude"]', "two subjects are named"),
        ('tasks = ["round2"]\nsubjects = [1]', "a subject is a name"),
        ("trials = = 3", "not valid TOML.*line 1"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        ('{"format": 1}', "not a valid manifest"),
    ],
)
def test_a_wrong_plan_gets_a_message_that_says_what_is_wrong(plan_of, text, message):
    with pytest.raises(FetchproofError, match=message):
        plan_of(text)


def test_a_plans_skills_and_program_lie_beside_it(plan_of, tmp_path):
    plan = plan_of('[[subjects]]\nname = "claude"\noptions = { skills = "skills/a", program = "./bin/claude" }')
    assert plan.subjects[0].options == {"skills": [f"{tmp_path}/skills/a"], "program": f"{tmp_path}/bin/claude"}


def test_one_message_tells_what_each_subject_lacks():
    subjects = [{"name": name, "command": "cat", "options": {"env": [f"UNSET_FOR_{name}"]}} for name in "AB"]
    with pytest.raises(FetchproofError, match=r"UNSET_FOR_A.*Also.*UNSET_FOR_B"):
        Machine(make_plan({"subjects": subjects}, {"sandbox": "none"}), [])
