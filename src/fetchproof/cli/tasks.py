import json

import click

from fetchproof.benchmark.traps.catalog import all_tasks, suites_of


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each task's range of sizes.")
def command(as_json: bool) -> None:
    """List the tasks and their suites.

    A task marked "twins" runs as a pair: once with its fault or missing answer, and once on a clean site.
    """
    tasks = all_tasks().values()
    if as_json:
        listed = [
            {
                "id": task.id,
                "suite": task.suite,
                "suites": suites_of(task),
                "twins": task.twins,
                "size": {"default": task.size, "least": task.sizes[0], "most": task.sizes[-1]},
                "summary": task.summary,
            }
            for task in tasks
        ]
        click.echo(json.dumps(listed, indent=1))
        return
    width = max(len(task.id) for task in tasks)
    suites = {task.id: ", ".join(suites_of(task)) for task in tasks}
    suites_width = max(map(len, suites.values()))
    click.echo(f"{'task':{width}}  {'suites':{suites_width}}  {'':5}  situation")
    for task in tasks:
        twins = "twins" if task.twins else ""
        click.echo(f"{task.id:{width}}  {suites[task.id]:{suites_width}}  {twins:5}  {task.summary}")
