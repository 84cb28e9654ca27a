import random

import pytest
from scipy import stats

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.comparisons import clustered_p
from fetchproof.benchmark.reports.statistics import (
    Block,
    all_pass,
    clustered,
    corrected,
    holm,
    paired_difference,
    pairs_needed,
    sign_test,
    unpaired_difference,
    wilson,
)
from fetchproof.formats.summary import Share

COUNTS = [(k, n) for n in (1, 2, 5, 10, 37, 10_000) for k in sorted({0, 1, n // 3, n // 2, n - 1, n})]


@pytest.mark.parametrize(("k", "n"), COUNTS)
def test_intervals_and_tests_agree_with_scipy(k, n):
    oracle = stats.binomtest(k, n)
    rate = wilson(k, n)
    assert (rate.low, rate.high) == pytest.approx(tuple(oracle.proportion_ci(method="wilson")), abs=1e-6)
    assert sign_test(k, n - k) == pytest.approx(oracle.pvalue, rel=1e-6, abs=1e-300)


def test_one_task_keeps_wilsons_interval():
    assert clustered([Share(3, 20)]) == wilson(3, 20)


@pytest.mark.parametrize("passed", [0, 5, 16])
def test_tasks_whose_trials_all_go_alike_count_once_each(passed):
    rate = clustered([Share(50 * (task < passed), 50) for task in range(16)])
    oracle = stats.binomtest(passed, 16).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(tuple(oracle), abs=1e-6)


@pytest.mark.parametrize(("a", "b"), [(0.05, 0.05), (0.5, 0.1), (0.3, 0.6), (2, 2), (40, 10)])
@pytest.mark.parametrize(("tasks", "trials"), [(3, 20), (16, 3), (16, 20)])
def test_the_clustered_interval_covers_the_mean_of_tasks_like_these(a, b, tasks, trials):
    passes = stats.betabinom.rvs(trials, a, b, size=(500, tasks), random_state=1).tolist()
    rates = [clustered([Share(k, trials) for k in run]) for run in passes]
    assert sum(rate.low <= a / (a + b) <= rate.high for rate in rates) / len(rates) >= 0.92


@pytest.mark.parametrize("tasks", [6, 16, 40])
def test_subjects_that_differ_by_task_but_not_in_sum_seldom_show_a_difference(tasks):
    draw, alarms = random.Random(1), 0
    for _ in range(500):
        rates = [(draw.betavariate(0.3, 0.3), draw.betavariate(0.3, 0.3)) for _ in range(tasks)]
        margins = [[(draw.random() < one) - (draw.random() < other) for _ in range(10)] for one, other in rates]
        alarms += min(clustered_p(margins), clustered_p([[-each for each in own] for own in margins])) < 0.05
    assert alarms / 500 <= 0.05


def test_differences_have_the_published_intervals():
    # Newcombe (1998), example a: 56 of 70 against 48 of 80.
    found = unpaired_difference([[1] * 48 + [0] * 32], [[1] * 56 + [0] * 14])
    assert (found.value, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    # Bonett and Price's formula, for 12 and 2 discordant pairs of 50.
    reach = stats.norm.ppf(0.975) * ((16 / 52 - (10 / 52) ** 2) / 52) ** 0.5
    found = paired_difference([1] * 12 + [-1] * 2 + [0] * 36)
    assert (found.value, found.low, found.high) == pytest.approx((0.2, 10 / 52 - reach, 10 / 52 + reach), abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new"), [((0, 3), (3, 3)), ((2, 9), (5, 7)), ((4, 5), (1, 5)), ((400, 999), (450, 999))]
)
def test_a_single_block_gets_fishers_exact_test(old, new):
    test = (Block("", *((True,) * k + (False,) * (n - k) for k, n in (old, new))),)
    oracle = stats.fisher_exact([[k, n - k] for k, n in (new, old)], alternative="greater")
    assert corrected([test])[test] == pytest.approx(oracle.pvalue)


def test_blocks_of_one_pair_get_the_sign_test():
    test = tuple(Block(str(site), (site < 3,), (site >= 3,)) for site in range(14))
    assert corrected([test])[test] == pytest.approx(stats.binomtest(11, 14, alternative="greater").pvalue)


def test_without_trials_nothing_is_known():
    assert (wilson(0, 0).low, wilson(0, 0).high, wilson(0, 0).value) == (0, 1, None)
    assert sign_test(0, 0) == 1


@pytest.mark.parametrize(("passed", "k"), [(0, 1), (7, 1), (7, 3), (2, 3), (10, 10)])
def test_the_chance_that_all_pass_is_hypergeometric(passed, k):
    assert all_pass(passed, 10, k) == pytest.approx(stats.hypergeom.pmf(k, 10, passed, k))


def test_holm_keeps_the_order_of_p_values():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@pytest.mark.parametrize("alpha", [0.05, 0.005])
@pytest.mark.parametrize(("gap", "discordant"), [(0.1, 0.1), (0.1, 0.5), (0.3, 0.3), (0.2, 0.4), (0.6, 1), (1, 1)])
def test_the_pairs_needed_give_the_exact_test_its_power(gap, discordant, alpha):
    def power(pairs):
        win = min(1, (discordant + gap) / 2 / discordant)
        return sum(
            stats.binom.pmf(split, pairs, discordant)
            * stats.binom.sf(stats.binom.isf(alpha / 2, split, 0.5), split, win)
            for split in range(1, pairs + 1)
        )

    needed = pairs_needed(gap, discordant, alpha)
    assert power(needed) >= 0.79
    assert power(needed // 2) < 0.8


def test_a_clean_record_is_worded_with_its_doubt():
    assert wording.how_sure(wilson(0, 10)) == "the true rate may be up to 28%"


@pytest.mark.parametrize(("value", "shown"), [(0, "0%"), (1, "100%"), (0.0004, "0.04%"), (0.999, "99.9%")])
def test_rounding_never_makes_a_rate_perfect(value, shown):
    assert wording.percent(value) == shown
