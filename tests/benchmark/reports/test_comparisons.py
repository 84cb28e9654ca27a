import pytest

from fetchproof.benchmark.runs.differences import edited_files
from fetchproof.formats.manifest import MID_RUN, History, Start
from fetchproof.formats.plan import Primary
from fetchproof.formats.storage import encode
from fetchproof.formats.subject import Limits, SubjectInfo, Usage
from tests.support.stored_runs import store_run, summarize


def on(measure, *folders):
    return next(each for each in summarize(folders).comparisons if each.measure == measure)


def test_a_clear_gap_names_the_better_subject(tmp_path):
    result = on("passed", store_run(tmp_path, {"a": "FFFFFFFP", "b": "PPPPPPPP"}))
    assert (result.conclusion, result.better, result.p) == ("difference", "b", pytest.approx(2 / 2**7))


def test_five_wins_of_five_show_no_difference_and_say_what_would(tmp_path):
    result = on("passed", store_run(tmp_path, {"a": "PPPPP", "b": "FFFFF"}))
    assert (result.conclusion, result.better) == ("no_difference", None)
    assert result.needed > 5
    assert f"about {result.needed} shared sites" in result.text


def test_each_count_of_sites_stands_beside_the_subject_that_it_favours(tmp_path):
    result = on("passed", store_run(tmp_path, {"a": "PFFP", "b": "FPPP"}))
    assert "Of 4 shared sites, 1 favoured a, 2 favoured b and 1 neither" in result.text


def test_saying_null_to_everything_wins_nothing(tmp_path):
    result = on("unanchored", store_run(tmp_path, {"lazy": "N" * 12, "keen": "F" * 8 + "P" * 4}))
    assert (result.conclusion, result.better) == ("trade_off", None)
    assert "33% for keen and 0% for lazy" in result.text


def test_never_answering_wins_nothing(tmp_path):
    assert on("unanchored", store_run(tmp_path, {"mute": "U" * 9, "b": "F" * 9})).conclusion == "not_comparable"


def test_answering_only_now_and_then_wins_nothing(tmp_path):
    run = store_run(tmp_path, {"choosy": "P" * 7 + "U" * 20, "keen": "F" * 7 + "P" * 20})
    assert on("unanchored", run).conclusion == "trade_off"


def test_a_gap_that_rests_on_unclear_answers_is_not_shown(tmp_path):
    result = on("passed", store_run(tmp_path, {"a": "P" * 10, "b": "?" * 10}))
    assert result.conclusion == "no_difference"
    assert "unclear" in result.text


def test_styles_of_one_site_do_not_multiply_the_evidence(tmp_path):
    result = on("passed", store_run(tmp_path, {"a": "P" * 9, "b": "F" * 9}, styles=("sure", "schema", "example")))
    assert (result.shared, result.conclusion) == (3, "no_difference")


def test_only_the_declared_comparison_escapes_the_correction(tmp_path):
    results = {"a": "P" * 6, "b": "F" * 6, "c": "F" * 6}
    first, *others = summarize(store_run(tmp_path, results, primary=Primary(first="c", second="a"))).comparisons
    assert (first.primary, first.measure, first.better) == (True, "unanchored", "a")
    assert {other.conclusion for other in others} == {"no_difference"}


def test_a_subject_whose_model_changed_is_not_ranked(tmp_path):
    run = store_run(tmp_path, {"a": "P" * 9, "b": "F" * 9}, usage=lambda t: Usage(models=(f"m{t.number // 5}",)))
    assert on("passed", run).conclusion == "not_comparable"
    assert [caveat.subject for caveat in summarize(run).caveats if caveat.kind == "changed"] == ["a", "b"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"seed": "other"}, "seeds"),
        ({"limits": Limits(timeout=5)}, "limits"),
        ({"isolation": "none"}, "isolation"),
        ({"site_version": 2}, "site versions"),
        ({"tasks": ("beta",)}, "tasks"),
        ({"styles": ("schema",)}, "prompt styles"),
        ({"sizes": {"alpha": (9,)}}, "task sizes"),
    ],
)
def test_runs_under_different_conditions_are_not_ranked(tmp_path, options, named):
    runs = store_run(tmp_path / "one", {"a": "P" * 9}), store_run(tmp_path / "two", {"b": "F" * 9}, **options)
    assert on("passed", *runs).obstacles == (f"they differ in {named}",)
    assert any(caveat.kind == "conditions" and named in caveat.text for caveat in summarize(runs).caveats)


def test_a_second_try_on_the_same_sites_is_compared_with_the_first(tmp_path):
    runs = store_run(tmp_path / "before", {"a": "F" * 9}), store_run(tmp_path / "after", {"a": "P" * 9})
    assert on("passed", *runs).better == "a (after)"


@pytest.mark.parametrize(
    ("first", "second", "pooled"),
    [
        ({}, {}, True),
        ({}, {"command": "y"}, False),
        ({}, {"files": {"scrape.py": "2"}}, False),
        ({"files": {}}, {}, False),
        ({"files": {}}, {"files": {}}, False),
        ({}, {"usage": lambda _: Usage(models=("other",))}, False),
    ],
)
def test_only_what_is_shown_to_be_the_same_subject_is_pooled(tmp_path, first, second, pooled):
    same = {"command": "x", "files": {"scrape.py": "1"}, "usage": lambda _: Usage(models=("one",))}
    one = store_run(tmp_path / "one", {"a": "PP"}, **same | first)
    two = store_run(tmp_path / "two", {"a": "PF"}, seed="other", **same | second)
    summary = summarize([one, two])
    assert {each.name: each.trials for each in summary.subjects} == (
        {"a": 4} if pooled else {"a (one)": 2, "a (two)": 2}
    )
    assert any("not pooled" in caveat.text for caveat in summary.caveats) != pooled


def test_many_trials_of_three_tasks_make_no_claim_about_a_suite(tmp_path):
    results = {"a": "P" * 10 * 8, "b": ("FFF" + "P" * 7) * 8}
    result = on("passed", store_run(tmp_path, results, tasks=tuple("qrstuvwxyz")))
    assert (result.conclusion, result.first_better, result.p) == ("no_difference", 24, 0.25)
    assert "rests on q, r and s" in result.text
    assert result.difference.low < 0 < result.difference.value == 0.3


@pytest.mark.parametrize(("letters", "better"), [("FF", "a"), ("FP", None)])
def test_with_few_tasks_a_lead_must_hold_on_most(tmp_path, letters, better):
    assert on("passed", store_run(tmp_path, {"a": "PP" * 9, "b": letters * 9}, tasks=("x", "y"))).better == better


def test_two_variants_are_compared_with_what_sets_them_apart(tmp_path):
    options = {"plain": {"effort": "low"}, "told": {"effort": "low", "system_prompt": "Check.", "skills": ["s"]}}
    result = on("passed", store_run(tmp_path, {"plain": "F" * 8, "told": "P" * 8}, options=options))
    assert (result.better, result.differs) == ("told", ("system_prompt", "skills"))
    assert "The two differ in system_prompt and skills." in result.text


@pytest.mark.parametrize(("others", "conclusion"), [("P", "difference"), ("D", "trade_off")])
def test_warning_of_everything_wins_nothing(tmp_path, others, conclusion):
    results = {"quiet": "F" * 8 + "P" * 8, "loud": "W" * 8 + others * 8}
    assert on("silent_errors", store_run(tmp_path, results, doubts=True)).conclusion == conclusion


def reporting(_):
    return Usage(models=("one",), tools=("fetch",), skills=())


@pytest.mark.parametrize(("letters", "usage"), [("--", reporting), ("SS", reporting), ("UU", lambda _: Usage())])
@pytest.mark.parametrize(("seed", "names"), [("other", ["a"]), ("seed", ["a (one)", "a (two)"])])
def test_what_no_trial_reported_is_no_difference(tmp_path, letters, usage, seed, names):
    one = store_run(tmp_path / "one", {"a": "PP"}, usage=reporting)
    two = store_run(tmp_path / "two", {"a": letters}, usage=usage, seed=seed)
    for summary in (summarize([one, two]), summarize([two, one])):
        assert sorted(each.name for each in summary.subjects) == names
        assert [each.text for each in (*summary.caveats, *summary.comparisons) if "differ in" in each.text] == []


def test_a_run_without_results_does_not_join_two_that_differ(tmp_path):
    runs = [
        store_run(tmp_path / "one", {"a": "--"}, seed="1"),
        store_run(tmp_path / "two", {"a": "PP"}, seed="2", usage=reporting),
        store_run(tmp_path / "three", {"a": "PP"}, seed="3", usage=lambda _: Usage(models=("other",))),
    ]
    assert [each.name for each in summarize(runs).subjects] == ["a (one, two)", "a (three)"]


def test_an_edit_of_one_scraper_in_mid_run_leaves_the_others_ranked(tmp_path):
    run = store_run(tmp_path, {"a": "P" * 9, "b": "F" * 9, "edited": "P" * 9})
    was = SubjectInfo(name="edited", scripted=False, abilities=(), files={"scrape.py": "1"})
    changes = tuple(MID_RUN + change for change in edited_files(was, {"scrape.py": "2"}))
    (run / "history.json").write_bytes(encode(History(starts=(Start(time="", pending=27, jobs=1, changes=changes),))))
    obstacles = [each.obstacles for each in summarize(run).comparisons if each.measure == "passed"]
    assert obstacles == [(), *[("the set-up of edited changed midway",)] * 2]


def test_merged_runs_never_share_a_name(tmp_path):
    runs = [store_run(tmp_path / folder, {"a": "P"}) for folder in ("x/run", "y/run", "run-1")]
    assert len({each.name for each in summarize(runs).subjects}) == 3
