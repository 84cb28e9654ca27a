"""What an agent's tool calls brought from the web, and what of the agent's own may be mixed with it."""

import json
import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from fetchproof.verification.evidence.agent_logs.log import Call
from fetchproof.verification.evidence.agent_logs.origins import URL, Files, Origin, file_name, trace

_BROWSER = re.compile(r"(?:browser|playwright|puppeteer|chrome|devtools|scrape|crawl)(?!.*agent)", re.I)
_FETCHER = re.compile(r"(?:fetch|get|open|read|visit|navigate|request|extract|url|http|web)(?!proof)", re.I)
_SEARCH = re.compile(r"web.?search|(?:brave|tavily|exa|google|crawl|perplexity)\w*?[_-]search", re.I)
_RUNS_CODE = re.compile(r"eval|run_code|javascript|script", re.I)
_ENTERED = ("text", "value", "values", "fields", "query", "body", "data")
"""The arguments of a web tool that the site is sent."""
_WRITER = re.compile(r"edit|write_?file|replace", re.I)
_SAVED_SNAPSHOT = re.compile(r"^- \[Snapshot\]\(([^)]+)\)", re.M)
_PAGE_URL = re.compile(r"^- Page URL: (\S+)", re.M)
_PATCHED = re.compile(
    r"\*\*\* (Add|Update) File: ([^\n]+)\n(.*?)(?=^\*\*\* (?:Add|Update|Delete|End P)|\Z)", re.M | re.S
)
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]", re.M)
_FOUND_LINE = re.compile(r"^([^\n:]+?\.\w+)[:-](?:\d+[:-])?(.*)", re.M)
_BACKGROUND = re.compile(r"Command running in background.*?written to: (\S+)\. |[^<]*running with session ID (\d+)")
_SHORTEST_ECHO = 20
"""A shorter text that the agent wrote may be in a page by chance."""
_SHORTEST_MADE_UP = 3
_PICTURE = (".pdf", ".png", ".jpg", ".jpeg", ".webp", ".gif")


class Output(NamedTuple):
    """A tool's result that holds text from the web."""

    origin: Origin
    text: str
    second_hand: bool = False


class Provenance:
    def __init__(self, calls: Iterable[Call]) -> None:
        self.outputs: list[Output] = []
        self.scripts: list[str] = []
        """The code of the scripts that ran. They may have fetched pages that no log shows."""
        self.unseen: list[str] = []
        """The URLs of pages whose text went into a script, and not into the log."""
        self.unrecordable: list[str] = []
        """Likewise for a hosted search or a browser tool's script, whose traffic no recorder sees either."""
        self.files = Files()
        self.edited: set[str] = set()
        """The names of files that were there before the agent changed them."""
        self.has_tried = False
        """To fetch, whatever came of it."""
        self._calls, self._browser_url = list(calls), ""
        for call in self._calls:
            self._follow(call)
        self.has_tried |= any(origin.urls for origin in self.files.origins.values())
        whole = (origin for origin, text, _ in self.outputs if not origin.is_part and "truncated" not in text)
        seen = {url for origin in whole for url in origin.urls}
        self.unseen = [url for url in self.unseen if url not in seen]

    def is_made_up(self, value: str) -> bool:
        """Whether the agent typed it into a script before any tool had shown it."""
        if len(value) < _SHORTEST_MADE_UP or not any(value in code for code in self.scripts):
            return False
        first = next((call for call in self._calls if value in f"{call.arguments} {call.output}"), None)
        return first is not None and value in str(first.arguments)

    def _follow(self, call: Call) -> None:
        arguments = call.arguments
        path = _first(arguments, "file_path", "absolute_path", "path", "session_id", "dir_path")
        written = _first(arguments, "content", "file_text", "new_string", "new_str")
        if path and written:
            self._write(path, written, is_edit="old_string" in arguments or "old_str" in arguments)
        elif patched := _PATCHED.findall(_first(arguments, "input", "patch", "command")):
            for how, name, lines in patched:
                added = "\n".join(line[1:] for line in lines.splitlines() if line.startswith("+"))
                self._write(name, added, is_edit=how == "Update")
        elif _is_web_tool(call):
            self.has_tried = True
            self._take_from_tool(call)
        elif line := _command_of(call):
            run = trace(line, self.files)
            self.scripts += run.scripts
            if later := _BACKGROUND.match(call.output):
                self.files.write(later[1] or later[2], run.printed)
            self._take(run.printed, "" if later and later[1] else call.output)
        elif path and _WRITER.search(call.tool):
            self.files.write(path, Origin(unknown=True), appends=True)
        elif not call.failed:
            self._take_from_files(call, path)

    def _write(self, path: str, text: str, *, is_edit: bool) -> None:
        if is_edit and file_name(path) not in self.files.origins:
            self.edited.add(file_name(path))
        self.files.write(path, Origin(typed=(text,)), appends=is_edit)

    def _take_from_files(self, call: Call, path: str) -> None:
        is_part = bool({"pattern", "limit", "offset"} & call.arguments.keys())
        if (origin := self.files.read(path)).urls:
            origin = origin._replace(
                is_part=origin.is_part or is_part, unknown=origin.unknown or path.endswith(_PICTURE)
            )
            self._take(origin, _LINE_NUMBER.sub("", call.output))
        elif "pattern" in call.arguments and self.files.downloads():
            # A search of a folder names the file on each line.
            found = _FOUND_LINE.findall(call.output)
            for name in dict(found):
                lines = "\n".join(line for other, line in found if other == name)
                self._take(self.files.read(name)._replace(is_part=True), lines)

    def _take_from_tool(self, call: Call) -> None:
        output = call.output
        asked = json.dumps(call.arguments, ensure_ascii=False)
        given = _first(call.arguments, "url", "open") or next(iter(URL.findall(asked)), "")
        if _SEARCH.search(call.tool):
            url = f"search:{quote(_first(call.arguments, 'query'))}"
        else:
            shown = _PAGE_URL.search(output)
            url = shown[1] if shown else given or self._browser_url
            self._browser_url = url if _BROWSER.search(call.tool) else self._browser_url
        if call.failed or url.startswith(("file:", "data:", "about:")) or not url:
            return
        if _RUNS_CODE.search(call.tool) or (not output and (given or url.startswith("search:"))):
            self.unrecordable.append(url)
        elif "screenshot" in call.tool:
            self.unseen.append(url)
        if not output or _RUNS_CODE.search(call.tool) or re.search("screenshot|console", call.tool):
            return
        typed = {key: value for key, value in call.arguments.items() if key in _ENTERED}
        is_summary = "prompt" in call.arguments or url.startswith("search:")
        origin = Origin((url,), sent=json.dumps(typed) if typed else "")
        for saved in _SAVED_SNAPSHOT.findall(output):
            self.files.write(saved, origin)
        is_part = is_summary or (bool(_BROWSER.search(call.tool)) and "[ref=" not in output)
        self._take(origin._replace(is_part=is_part), output, second_hand=is_summary)

    def _take(self, origin: Origin, output: str, *, second_hand: bool = False) -> None:
        self.has_tried |= bool(origin.urls)
        if origin.unknown:
            self.unseen += origin.urls
        elif origin.urls:
            # A file of the agent's may come back by any road, such as from a server that the agent started.
            own = [text.strip() for file in self.files.origins.values() if not file.urls for text in file.typed]
            echoes = [text for text in own if len(text) >= _SHORTEST_ECHO and text in output]
            self.outputs.append(Output(origin._replace(typed=(*origin.typed, *echoes)), output, second_hand))


def _is_web_tool(call: Call) -> bool:
    is_given_url = any(URL.search(str(call.arguments.get(key))) for key in ("url", "urls", "uri", "prompt"))
    return bool(
        _BROWSER.search(call.tool) or _SEARCH.search(call.tool) or (is_given_url and _FETCHER.search(call.tool))
    )


def _command_of(call: Call) -> str:
    match call.arguments:
        case {"command": list(words)}:
            return shlex.join(map(str, words))
    return _first(call.arguments, "command", "cmd", "keystrokes")


def _first(arguments: dict[str, object], *keys: str) -> str:
    return next((str(arguments[key]) for key in keys if arguments.get(key)), "")
