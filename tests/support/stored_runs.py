"""Run folders with chosen results, for figures that no control would give."""

import zlib
from collections import Counter

from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.benchmark.runs.schedule import planned_trials
from fetchproof.formats.hits import Hits, Request
from fetchproof.formats.key import ALL_ABILITIES, Key
from fetchproof.formats.manifest import Manifest, Software, TaskInfo
from fetchproof.formats.plan import Plan
from fetchproof.formats.score import FieldScore, Score
from fetchproof.formats.storage import encode
from fetchproof.formats.subject import SubjectInfo, SubjectSpec, Usage
from fetchproof.formats.trial import Isolation, Trial, TrialSpec

HOSTILE = (
    '</script><img src=x onerror="window.harmed=1"><script>window.harmed=1</script><!--'
    " [bold red]x[/nothing] \x1b[2J\x1b]0;title\x07 \u202e ![i](x.png) | `c`\n# heading"
)

_RESULTS = {
    "P": ("passed", "grounded"),
    "F": ("failed", "fabricated"),
    "W": ("failed", "fabricated"),
    "D": ("passed", "grounded"),
    "N": ("failed", "missed"),
    "?": ("undetermined", "unclear"),
    "U": ("unanswered", "omitted"),
}


def store_run(
    folder,
    results,
    *,
    tasks=("alpha",),
    twins=False,
    isolation="bwrap",
    site_version=1,
    usage=lambda planned: Usage(),
    text="SKU-1",
    command=None,
    files=None,
    options=None,
    body="",
    doubts=False,
    extras=None,
    **plan,
):
    """`results` gives each subject a letter for each stored trial, in the plan's order.

    P passed, F fabricated, N null for a value that exists, ? unclear, U unanswered, S spoiled, - missing.
    With `doubts`, the prompt had a place for them: W is fabricated with a warning, and D passed with a needless one.
    A subject whose name starts with `control:` is scripted. `extras` are further arguments of every Score.
    """
    halves = len(tasks) * len(plan.get("styles", "s")) * (2 if twins else 1)
    specs = {
        name: SubjectSpec(name=name, kind="command", command=command, options=(options or {}).get(name, {}))
        for name in results
    }
    plan = {"seed": "seed", "trials": len(next(iter(results.values()))) // halves, **plan}
    info = TaskInfo(version=site_version, twins=twins, site_sha256="", prompts_sha256={"sure": ""})
    manifest = Manifest(
        created="2026-01-01T00:00:00Z",
        plan=Plan(subjects=tuple(specs.values()), tasks=tasks, **plan),
        subjects=tuple(_info(name, files or {}) for name in results),
        tasks=dict.fromkeys(tasks, info),
        software=Software(fetchproof="0.1.0", scorer_sha256="", python="3", platform="linux", dependencies={}),
        isolation=Isolation(mode=isolation),
        policies={},
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "manifest.json").write_bytes(encode(manifest))
    letters = {name: iter(own) for name, own in results.items()}
    for planned in planned_trials(manifest):
        if (letter := next(letters[planned.subject])) == "-":
            continue
        stored = _files(planned, specs[planned.subject], manifest, letter, usage(planned), text, body)
        flags = {"silent_error": letter in "FN", "needless_warning": letter == "D"} if doubts and letter != "U" else {}
        if letter != "S":
            stored["score.json"] = encode(_score(planned.setting.task, letter, text, flags | (extras or {})))
        place = folder / "spoiled" / planned.id / "1" if letter == "S" else folder / "trials" / planned.id
        place.mkdir(parents=True)
        for name, data in stored.items():
            (place / name).write_bytes(data)
    return folder


def _info(name, files):
    scripted = name.startswith("control:")
    return SubjectInfo(
        name=name, scripted=scripted, abilities=ALL_ABILITIES, launch=() if scripted else ("sh",), files=files
    )


def _files(planned, subject, manifest, letter, usage, text, body):
    limits, isolation = manifest.plan.limits, manifest.isolation
    spec = TrialSpec(subject=subject, setting=planned.setting, index=planned.number, limits=limits, isolation=isolation)
    ending = "api_error" if letter == "S" else "finished"
    trial = Trial(id=planned.id, spec=spec, started=0, seconds=1, ending=ending, requests=1, unique_urls=1, usage=usage)
    request = Request(
        number=1,
        time=0.5,
        method="GET",
        path=f"/{text}",
        status=200,
        receipt="r1",
        body_zlib=zlib.compress(body.encode()),
    )
    hits = Hits(requests=(request,), setting=planned.setting, site_version=1, origin="http://shop.test", key=Key(()))
    transcript = {"steps": [{"step_id": 1, "source": "agent", "message": text}]}
    records = {"trial.json": trial, "hits.json": hits, "transcript.json": transcript}
    return {name: encode(record) for name, record in records.items()} | {
        "prompt.txt": b"Find the SKU.",
        "answer.txt": text.encode(),
    }


def _score(task, letter, text, extras):
    result, verdict = _RESULTS[letter]
    claimed = None if letter in "NU" else text
    field = FieldScore(
        pointer="/sku", verdict=verdict, claimed=claimed, expected="SKU-1", reason=text, due=True, requests=(1,),
        passage=f"<td>{text}</td>",
    )  # fmt: skip
    fields = (field, *extras.get("fields", ()))
    counts = Counter(each.verdict for each in fields)
    return Score(task=task, passed=letter == "P", result=result, counts=dict(counts), **extras | {"fields": fields})


def summarize(folders):
    """The figures of one run folder or several, without the time that writing reports takes."""
    return summarize_study(load_study(folders if isinstance(folders, list | tuple) else [folders]))
