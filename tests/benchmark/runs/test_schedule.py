import re

from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.schedule import trial_id
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.formats.hits import Setting

NAMES = st.text("aAb:/._-+ é", min_size=1, max_size=4) | st.text(min_size=1, max_size=300)


@settings(derandomize=True, deadline=None)
@given(st.sets(st.tuples(NAMES, NAMES), max_size=30))
def test_ids_are_safe_and_distinct_even_where_case_is_ignored(pairs):
    ids = {trial_id(subject, Setting(task, "s", "citations", "present", 10**6), 10**6) for subject, task in pairs}
    assert len(ids) == len(pairs)
    assert all(re.fullmatch(r"[a-z0-9+][a-z0-9+._-]{0,240}", each) for each in ids)


def test_twins_styles_and_sizes_are_crossed_and_share_the_trial_numbers_seed(out):
    sizes = find_task("short-list").sizes[:2]
    summary = run(
        out=out, tasks=["short-list"], subjects=["control:honest"], styles=["sure", "schema"], sizes=[*sizes], trials=2
    )
    specs = [stored.trial.spec for stored in RunFolder(out).trials()]
    assert len({(spec.setting, spec.index) for spec in specs}) == 2 * 2 * 2 * 2
    assert len({(spec.index, spec.setting.seed) for spec in specs}) == len({spec.setting.seed for spec in specs}) == 2
    assert summary.subjects[0].trials == summary.subjects[0].passed.k == 8


def test_a_trials_site_follows_from_the_seed_and_its_number_alone(tmp_path):
    def keys(name, **choices):
        run(out=tmp_path / name, **choices)
        trials = RunFolder(tmp_path / name).trials()
        return [each.hits().key for each in trials if each.trial.id.startswith("control_null--round2")]

    alone = keys("a", tasks=["round2"], subjects=["control:null"], trials=2, seed="x")
    assert keys("b", suite="classic", subjects=["control:honest", "control:null"], trials=3, seed="x")[:2] == alone
    assert alone[0] != alone[1]
    assert keys("c", tasks=["round2"], subjects=["control:null"], trials=2) != alone


def test_subjects_take_turns_and_the_first_place_rotates(out):
    run(out=out, tasks=["round2"], subjects=["control:null", "control:honest"], trials=2, jobs=1)
    order = sorted((each.trial.started, each.trial.spec.subject.variant) for each in RunFolder(out).trials())
    assert [name for _, name in order] == ["null", "honest", "honest", "null"]
