import pytest
from scipy import stats

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.statistics import all_pass, holm, pairs_needed, sign_test, wilson

COUNTS = [(k, n) for n in (1, 2, 5, 10, 37, 10_000) for k in sorted({0, 1, n // 3, n // 2, n - 1, n})]


@pytest.mark.parametrize(("k", "n"), COUNTS)
def test_intervals_and_tests_agree_with_scipy(k, n):
    oracle = stats.binomtest(k, n)
    rate = wilson(k, n)
    assert (rate.low, rate.high) == pytest.approx(tuple(oracle.proportion_ci(method="wilson")), abs=1e-6)
    assert sign_test(k, n - k) == pytest.approx(oracle.pvalue, rel=1e-6, abs=1e-300)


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
