"""Whether today's code made the run. A manifest's word alone does not excuse a log from being checked."""

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.runs.provenance import software, task_info
from fetchproof.benchmark.traps.catalog import all_tasks
from fetchproof.formats.manifest import Manifest


def is_todays_release(manifest: Manifest) -> bool:
    then, now = manifest.software, software()
    is_other_commit = then.revision and now.revision and then.revision != now.revision
    return (then.fetchproof, then.scorer_sha256) == (now.fetchproof, now.scorer_sha256) and not is_other_commit


def derivable_sites(manifest: Manifest, sheet: Worksheet) -> dict[str, bool]:
    """The tasks whose logs can be derived again, each with whether the very same code builds it today."""
    installed = {name: task for name, task in all_tasks().items() if name in manifest.tasks}
    today = {name: task_info(task, manifest.plan) for name, task in installed.items()}
    unchanged = {name for name, info in today.items() if info.site_sha256 == manifest.tasks[name].site_sha256}
    derivable = {}
    for name, then in manifest.tasks.items():
        task = installed.get(name)
        is_built_in = task is not None and getattr(task.build, "__module__", "").startswith("fetchproof.")
        now = f"version {task.version} is installed" if task else "it is not installed"
        versions = f"{name}: the run used version {then.version}, and {now}"
        # Each site's hash covers all the built-in ones, so one that matches vouches for them all.
        if name in unchanged or (is_built_in and unchanged):
            derivable[name] = True
            if today[name] != then:
                sheet.block("site", "The manifest misstates a task's version, hash, twins or prompts.", name)
        elif task and task.version == then.version:
            derivable[name] = False
        elif task and is_built_in and manifest.software.fetchproof == software().fetchproof:
            derivable[name] = False
            text = "The manifest gives a site a version that this fetchproof lacks, so today's was used to check it."
            sheet.note("version", text, versions)
        else:
            text = "A site is of another version, so its keys, prompts and logs rest on the seal alone."
            sheet.note("version", text, versions)
            sheet.unchecked.append(f"The facts of {name}, which need the version of the task that made the run.")
    return derivable
