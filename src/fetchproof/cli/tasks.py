import json

import click

from fetchproof.tasks.catalog import all_tasks, suites_of


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """List the tasks and their suites."""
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
    for task in tasks:
        twins = "twins" if task.twins else ""
        click.echo(f"{task.id:{width}}  {', '.join(suites_of(task)):12}  {twins:5}  {task.summary}")
