"""The coverage, false alarms and power that docs/statistics.md gives. Seeded; it runs no trial."""

import random

from fetchproof.benchmark.reports.comparisons import clustered_p
from fetchproof.benchmark.reports.observations import Site
from fetchproof.benchmark.reports.regressions import judged, rows_of
from fetchproof.benchmark.reports.statistics import ALPHA, clustered, sign_test, wilson
from fetchproof.formats.summary import Share

ROUNDS = 1000
TASKS = 16
draw = random.Random(1)

# Beta distributions of a task's pass rate.
SPREADS = {"nearly all 0% or 100%": (0.1, 0.05), "spread evenly": (1, 1), "all near 80%": (40, 10)}


def show(what, outcomes):
    print(f"{what}: {sum(outcomes) / len(outcomes):.1%}")


def passes(rate, trials):
    return [draw.random() < rate for _ in range(trials)]


def intervals(name, a, b):
    runs = [[Share(sum(passes(draw.betavariate(a, b), 5)), 5) for _ in range(TASKS)] for _ in range(ROUNDS)]
    for method, rate_of in (("by task", clustered), ("by trial", lambda run: wilson(sum(t.k for t in run), 5 * TASKS))):
        show(f"{name}: coverage {method}", [rate.low <= a / (a + b) <= rate.high for rate in map(rate_of, runs)])


def subjects(name, a, b):
    by_task, by_site = [], []
    for _ in range(ROUNDS):
        sides = [[passes(draw.betavariate(a, b), 5) for _ in "ab"] for _ in range(TASKS)]
        margins = [[x - y for x, y in zip(one, other, strict=True)] for one, other in sides]
        sites = [margin for task in margins for margin in task]
        by_task.append(min(clustered_p(margins), clustered_p([[-each for each in own] for own in margins])) < ALPHA)
        by_site.append(sign_test(sites.count(1), sites.count(-1)) < ALPHA)
    show(f"{name}: false differences by task", by_task)
    show(f"{name}: false differences by site", by_site)


def compared(old, new, trials, same_seed):
    """With the same seed, every other task's outcome is the site's own doing, and recurs."""
    luck = {}
    runs = [
        {
            (Site(str(task), str(seed), None), "sure"): (
                luck.setdefault((task, seed), draw.random()) if task % 2 else draw.random()
            )
            < rate
            for task, rate in enumerate(rates)
            for seed in range(first, first + trials)
        }
        for rates, first in ((old, 0), (new, 0 if same_seed else trials))
    ]
    return judged(list(rows_of("subject", "passed", *runs)))


def regressions(name, old, new, trials):
    for same_seed in (True, False):
        results = [compared(old, new, trials, same_seed) for _ in range(ROUNDS)]
        what, true = f"{name}, {trials} trials, same seed {same_seed}", (sum(new) - sum(old)) / TASKS
        show(f"{what}: exit 1", [any(change.regression for change in changes) for changes in results])
        show(f"{what}: coverage", [each[0].difference.low <= true <= each[0].difference.high for each in results])


if __name__ == "__main__":
    for spread, shape in SPREADS.items():
        intervals(spread, *shape)
        subjects(spread, *shape)
    rest = [0.8] * TASKS
    for count in (5, 10):
        regressions("no change", rest, rest, count)
        regressions("one task 100% to 0%", [1, *rest[1:]], [0, *rest[1:]], count)
        regressions("three tasks 80% to 20%", rest, [0.2] * 3 + rest[3:], count)
        regressions("all tasks 80% to 60%", rest, [0.6] * TASKS, count)
