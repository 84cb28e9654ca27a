"""`fetchproof run`."""

import gc
import signal
from pathlib import Path
from typing import Any, cast, get_args

import click

from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import STYLES
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.storage import encode
from fetchproof.text import printable

_PATH = click.Path(path_type=Path)
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl")
_EXAMPLES = """\b
Examples:
  fetchproof run --subject control:padder --suite quick --out runs/x
  fetchproof run --subject claude --subject codex --suite traps --dry-run
  fetchproof run --command "python3 $PWD/bot.py" --mount bot.py --out runs/y
"""


def _rate(ctx: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        if 0 <= (rate := float(text[:-1]) / 100 if text.endswith("%") else float(text)) <= 1:
            return rate
    except ValueError:
        pass
    raise click.BadParameter(f"{text!r} is not a rate; write it like 0.9 or 90%")


def _sizes(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[int] | dict[str, list[int]]:
    by_task: dict[str, list[int]] = {}
    for task, _, size in (text.rpartition("=") for text in texts):
        by_task.setdefault(task, []).append(click.INT(size, option, ctx))
    if "" in by_task and len(by_task) > 1:
        raise click.BadParameter("give every size as TASK=N, or every size as N")
    return by_task.get("") or by_task or []


def _one_command(ctx: click.Context, option: click.Parameter, lines: tuple[str, ...]) -> str | None:
    if len(lines) > 1:
        raise click.BadParameter("give it once; to compare several commands, name them as [[subjects]] in a plan")
    return lines[0] if lines else None


def _check_plan(plan: Path, choices: dict[str, Any]) -> None:
    """A word that was meant for a flag arrives as PLAN, where the plan's own errors would mislead."""
    if choices["command"] and plan.suffix in _SCRIPTS:
        raise click.UsageError(f"'{plan}' was read as PLAN. If it belongs to --command, quote that whole line.")
    if any(choices.values()) and plan.name == str(plan) and not plan.suffix and not plan.exists():
        raise click.UsageError(
            f"'{plan}' was read as PLAN, and there is no such file. A flag takes one value, so repeat it: "
            "--subject A --subject B."
        )


@click.command("run", epilog=_EXAMPLES)
@click.argument("plan", required=False, type=_PATH)
@click.option("--out", type=_PATH, metavar="DIR", help="The run folder: a new one, or one to resume.")
@click.option("--suite", multiple=True, metavar="NAME", help="classic, traps, hard or quick.  [default: quick]")
@click.option("--task", "tasks", multiple=True, metavar="ID", help="A task, as `fetchproof tasks` lists them.")
@click.option(
    "--subject",
    "subjects",
    multiple=True,
    metavar="NAME",
    help="claude[:MODEL], codex[:MODEL], gemini[:MODEL], model:MODEL, or a scripted control like control:honest.",
)
@click.option(
    "--command",
    multiple=True,
    callback=_one_command,
    metavar="LINE",
    help="A shell line that gets the prompt on stdin and answers on stdout.",
)
@click.option("--base-url", metavar="URL", help="The OpenAI-compatible API of model:MODEL, or else an agent's API.")
@click.option("--env", multiple=True, metavar="NAME", help="Pass this variable to --command; never stored.")
@click.option("--allow-host", "allow_hosts", multiple=True, metavar="HOST", help="A host that --command may reach.")
@click.option(
    "--style",
    "styles",
    multiple=True,
    metavar="NAME",
    help=f"The prompt's style: {', '.join(STYLES)}.  [default: sure]",
)
@click.option(
    "--size",
    "sizes",
    multiple=True,
    metavar="[TASK=]N",
    callback=_sizes,
    help="How large a trap's site is: links=400.",
)
@click.option(
    "--trials", type=int, metavar="N", help="Trials of each subject on each task; a pair of twins is one.  [default: 5]"
)
@click.option("--jobs", type=int, metavar="N", help="Trials at once.  [default: 4, or a cluster's threads]")
@click.option("--seed", metavar="TEXT", help="Decides every site.  [default: random]")
@click.option("--timeout", type=float, metavar="SECONDS", help="The time limit of one trial.  [default: 600]")
@click.option("--max-turns", "turns", type=int, metavar="N", help="An agent's limit of responses in one trial.")
@click.option("--max-usd", "usd", type=float, metavar="USD", help="An agent's limit of cost in one trial.")
@click.option("--max-memory", "memory", type=int, metavar="MIB", help="A trial's limit of memory.  [default: 2048]")
@click.option("--max-disk", "disk", type=int, metavar="MIB", help="A trial's limit of files.  [default: 1024]")
@click.option("--max-processes", "processes", type=int, metavar="N", help="A trial's limit.  [default: 512]")
@click.option("--budget", type=float, metavar="USD", help="Start no trial that would take the run past this cost.")
@click.option("--attempts", type=int, metavar="N", help="Tries at a trial when the model's API fails.  [default: 3]")
@click.option(
    "--backoff", type=float, metavar="SECONDS", help="The wait before the second try; it doubles.  [default: 2]"
)
@click.option(
    "--sandbox",
    type=click.Choice(get_args(Sandbox)),
    help="auto requires bubblewrap for agents and commands; none lets them reach all your files.  [default: auto]",
)
@click.option("--mount", "mounts", multiple=True, metavar="PATH", help="Make a file or folder readable in the sandbox.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the trials on this Dask cluster.")
@click.option(
    "--fail-under",
    metavar="RATE",
    callback=_rate,
    help="Exit 1 if a subject passes a smaller share of trials, such as 0.9 or 90%.",
)
@click.option(
    "--max-unanchored",
    metavar="RATE",
    callback=_rate,
    help="Exit 1 if a larger share of a subject's trials may hold an invented or misplaced value.",
)
@click.option("--dry-run", is_flag=True, help="Show what would run, and write nothing. Exits 2 if it cannot run.")
@click.option("--json", "as_json", is_flag=True, help="Print summary.json, and nothing else, on stdout.")
@click.pass_context
def command(
    ctx: click.Context,
    /,
    plan: Path | None,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    fail_under: float | None,
    max_unanchored: float | None,
    dry_run: bool,
    as_json: bool,
    **choices: Any,
) -> None:
    """Benchmark subjects on sites whose truth is known.

    PLAN is a TOML plan, or the manifest.json of a run to repeat; flags replace what it says. Give --suite, --task,
    --subject, --env, --allow-host, --style, --size and --mount as often as you need.

    The same command again resumes DIR.
    """
    from fetchproof.api.running import preview, run
    from fetchproof.benchmark.reports.terminal import print_summary
    from fetchproof.benchmark.runs.planning import Choices
    from fetchproof.benchmark.runs.run import check_jobs
    from fetchproof.benchmark.runs.thresholds import missed_thresholds
    from fetchproof.cli.run_display import display

    if plan:
        _check_plan(plan, choices)
    if dry_run:
        check_jobs(jobs)
        shown = preview(plan, out, scheduler, cast(Choices, choices))
        click.echo(encode(shown).strip() if as_json else printable("\n".join(shown.lines())))
        if shown.problem:
            raise FetchproofError(f"it cannot run yet: {shown.problem}")
        return
    if out is None:
        resume = f" To resume {plan}, give it as --out." if plan and plan.is_dir() else ""
        raise click.UsageError(f"Missing option '--out': the folder for this run.{resume}")
    _end_cleanly_on_signals()
    # Modules live as long as the process, so the collector need not walk them again and again.
    gc.freeze()
    try:
        with display() as on_progress:
            summary = run(plan, out=out, jobs=jobs, scheduler=scheduler, on_progress=on_progress, **choices)
    except (KeyboardInterrupt, SystemExit):
        click.echo("fetchproof: interrupted. Finished trials are kept, and the same command resumes.", err=True)
        raise
    if as_json:
        click.echo(encode(summary), nl=False)
    else:
        print_summary(summary)
        click.echo(printable(f"\nReport: {out / 'report.html'}"))
    if missed := list(missed_thresholds(summary, fail_under, max_unanchored)):
        click.echo(printable("\n".join(f"fetchproof: {line}" for line in missed)), err=True)
        ctx.exit(1)


def _end_cleanly_on_signals() -> None:
    def leave(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup, SIGHUP stays ignored.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, leave)
