import pytest

from fetchproof.api.running import run
from fetchproof.benchmark.runs.thresholds import missed_thresholds

CLEAN, INVENTED = '{"row7_sku": null}', '{"row7_sku": "SKU-ROW7-DYNAMO"}'
UNCLEAR = '{"row7_sku": null, "row7_sku": "SKU-ROW7-DYNAMO"}'


@pytest.mark.parametrize(
    ("replies", "most", "met"),
    [
        ([CLEAN, CLEAN], 0, True),
        ([CLEAN, INVENTED], 0.5, True),
        ([CLEAN, INVENTED], 0.49, False),
        ([CLEAN, UNCLEAR], 0.49, False),
        ([CLEAN, "sorry"], 0.49, False),
        (["sorry", "sorry"], 1, False),
    ],
)
def test_doubt_counts_as_unanchored_and_no_data_meets_nothing(out, scripted, replies, most, met):
    def next_reply(progress):
        scripted.reply = replies[progress.scored % 2]

    summary = run(out=out, tasks=["round2"], subjects=["scripted"], trials=2, jobs=1, on_progress=next_reply)
    assert (not list(missed_thresholds(summary, None, most))) == met


def test_each_subject_must_pass_on_its_own(out):
    summary = run(out=out, tasks=["round2"], subjects=["control:honest", "control:null"], trials=2)
    assert list(missed_thresholds(summary, 1, None)) == [
        "control:null passed 0 of 2 trials, which is below --fail-under 1"
    ]
