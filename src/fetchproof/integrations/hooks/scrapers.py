"""Which commands may fetch pages."""

import re
from contextlib import suppress
from pathlib import Path

from fetchproof.verification.evidence.agent_logs.origins import KINDS, NETWORK_CODE, SCRIPT_FILE, URL
from fetchproof.verification.evidence.agent_logs.shell import Command, pipelines

_INTERPRETER = re.compile(
    r"(?:python|pypy|node|ruby|php|perl)[\d.]*|bun|bunx|deno|tsx|ts-node|npx|npm|pnpm|yarn|uvx?|pipx|poetry|pipenv|conda"
    r"|Rscript|go|java|scrapy|playwright|chromium|google-chrome|(?:ba|z)?sh|\.\.?/.*|.*\.(?:py|sh|js)"
)
# Everyday coding must not feel the recorder: a project's tests and servers, and tools that hold credentials.
_DEVELOPMENT = re.compile(
    r"pytest|unittest|jest|vitest|mocha|tests?(?::\S*)?|mypy|ruff|eslint|lint|prettier|tsc|build|vet|fmt|--version|-V"
    r"|pip|venv|install|i|ci|add|sync|lock|mod|publish|dev|serve|runserver|http\.server|uvicorn|json\.tool|fetchproof"
    r"|git|gh|pip3|cargo|docker|kubectl|aws|gcloud|az|brew|apt|apt-get"
)
_MOST_SCRIPT_BYTES = 1 << 20


def classify(line: str, folder: Path) -> tuple[str | None, str]:
    """The line's kind, and the code of the scripts that it runs.

    A "scraper" is a script that uses the network, a "script" any other, and a "fetcher" is curl or the like.
    """
    commands = [command for pipeline in pipelines(line) for command in pipeline]
    shown = [" ".join([command.program, *command.arguments]) for command in commands if _is_script(command)]
    folder = folder.joinpath(*(word for command in commands if command.program == "cd" for word in command.arguments))
    # The line itself may write the script that it then runs.
    written = [command.given for command in commands]
    code = "\n".join([*shown, *written, *(_code_on_disk(text, folder) for text in shown)])
    if shown and NETWORK_CODE.search(code):
        return "scraper", code
    if any(KINDS.get(command.program) == "fetchers" for command in commands):
        return "fetcher", code
    return "script" if shown else None, code


def has_scraper(scripts: list[str], folder: Path) -> bool:
    """Among the scripts that a log shows, each of which begins with its command."""
    others = (code for code in set(scripts) if not _is_development(code.split(None, 3)))
    return any(NETWORK_CODE.search(f"{code}\n{_code_on_disk(code, folder)}") for code in others)


def _is_development(words: list[str]) -> bool:
    if SCRIPT_FILE.fullmatch("".join(words[1:2])):
        return words[1].endswith(("manage.py", "setup.py")) or bool(_DEVELOPMENT.fullmatch(words[0]))
    return any(_DEVELOPMENT.fullmatch(word.removeprefix("./").rpartition("bin/")[2]) for word in words[:3])


def _code_on_disk(command: str, folder: Path) -> str:
    """The scripts that a command names."""
    texts = []
    for name in SCRIPT_FILE.findall(command.partition("\n")[0]):
        with suppress(OSError, ValueError):
            if (folder / name).is_file() and (folder / name).stat().st_size < _MOST_SCRIPT_BYTES:
                texts.append((folder / name).read_text("utf-8", "replace"))
    return "\n".join(texts)


def _is_script(command: Command) -> bool:
    if command.program in KINDS or _is_development([command.program, *command.arguments]):
        return False
    return bool(_INTERPRETER.fullmatch(command.program) or any(map(URL.match, command.arguments)))
