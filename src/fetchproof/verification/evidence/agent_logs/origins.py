"""Where the text that a shell command prints or saves comes from: the web, the agent, or a source that no log shows."""

import re
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fetchproof.verification.evidence.agent_logs.shell import Command, pipelines

# Not TOML, whose parser takes longer to load than all of this package.
_PROGRAMS = re.findall(r"^(\w+):(.*)", Path(__file__).with_name("programs.txt").read_text(), re.M)
KINDS = {program: kind for kind, programs in _PROGRAMS for program in programs.split()}
SCRIPT_FILE = re.compile(r"(?<!\S)\S+\.(?:py|[cm]?[jt]s|rb|php|pl|R|go|sh)\b")
NETWORK_CODE = re.compile(
    r"\b(?:requests|httpx|urllib(?!\.parse)\d?|create_connection|aiohttp|http\.client|scrapy|playwright|puppeteer|selenium|axios|curl|wget"
    r"|crawl4ai|firecrawl|open-uri|Net::HTTP|net/http|LWP|rvest|read_html|https?\.get)\b|\bfetch\(|\A[^\n]* https?://"
)
URL = re.compile(r"https?://[^\s\"'<>`]*[^\s\"'<>`.,;:!?)]")
VARIABLE = re.compile(r"\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$[\w?]+|%\{\w+\}|%[-\d.]*[sdf]")
_BARE_URL = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?/\S*|(?:www\.|localhost:|127\.)[\w.:-]+")
_FILE = re.compile(r"[^\s'\"|(]*[\w*}]\.[a-zA-Z]\w{0,5}")
_FETCH_OPTION = re.compile(r"--([\w-]+)(?:=(.*))?|-[a-zA-Z]*?([oOdwFeHxAcb])(.*)", re.S)
_WITH_VALUE = re.compile(r"[odwFeHxAcb]|output.*|data.*|json|form|post-data|write-out|referer|header|proxy|user-agent")
_SED_TEXT = re.compile(r"(?<![a-z])s([/|#,@])(?:\\.|.)*?\1((?:\\.|.)*?)\1|(?:^|[\d$/;] ?)[aic][\\ ]\s*(.+)")
# A string that is compared with, looked up or used as a key selects; any other is put into the output.
_OWN_STRING = re.compile(r'((?:[=!]=|[~(\[.])\s*)?"((?:\\.|[^"\\])*)"(\s*:)?|(?<![=!<>\[\d])[:=]\s*(\d[\d.]*)')
_COMPUTES = re.compile(r"\b(?:range|BEGIN|END|for|while)\b|[\w)] ?[*+] ?\d")
_WRITES = r"""{0}["'],\s*["'][wa]|{0}["']\)\.write|write\w*\(\s*["'][^"']*{0}"""


class Origin(NamedTuple):
    urls: tuple[str, ...] = ()
    """The pages whose text may be in it."""
    typed: tuple[str, ...] = ()
    """Text of the agent's that may be in it."""
    sent: str = ""
    unknown: bool = False
    """It may hold a script's output, or a file that the log does not account for."""
    is_part: bool = False
    """A filter may have dropped some of the pages' text."""

    @property
    def is_download(self) -> bool:
        return bool(self.urls) and not self.typed and not self.unknown


def mixed(*origins: Origin) -> Origin:
    return Origin(
        tuple(dict.fromkeys(url for origin in origins for url in origin.urls)),
        tuple(dict.fromkeys(text for origin in origins for text in origin.typed)),
        "\n".join(dict.fromkeys(origin.sent for origin in origins if origin.sent)),
        any(origin.unknown for origin in origins),
        any(origin.is_part for origin in origins),
    )


class Files:
    """The origin of each file that the log shows being written, by its name without the folder."""

    def __init__(self) -> None:
        self.origins: dict[str, Origin] = {}

    def write(self, path: str, origin: Origin, *, appends: bool = False) -> None:
        name = file_name(path)
        self.origins[name] = mixed(self.origins.get(name, Origin()), origin) if appends else origin

    def downloads(self) -> dict[str, Origin]:
        return {name: origin for name, origin in self.origins.items() if origin.urls}

    def read(self, path: str) -> Origin:
        name = file_name(path)
        if name in self.origins:
            return self.origins[name]
        alike = [origin for known, origin in self.origins.items() if _fits(known, name) or _fits(name, known)]
        return mixed(*alike) if alike else Origin(unknown=True)


class Run(NamedTuple):
    printed: Origin
    scripts: list[str]
    """The code of each script that ran, as far as the log shows it."""


def trace(line: str, files: Files) -> Run:
    """Follow a shell line's text to its output, and into `files`."""
    printed, scripts = [], []
    for pipeline in pipelines(line):
        flowing = None
        for command in pipeline:
            source = Origin(typed=(command.given,)) if command.given else flowing
            if (flowing := _output(command, source, files)) is None:
                scripts.append(_code(command, files))
                flowing = mixed(source or Origin(), _run_script(scripts[-1], files))
            if command.target:
                files.write(command.target, flowing, appends=command.appends)
                flowing = Origin()
        printed.append(flowing or Origin())
    return Run(mixed(*printed), scripts)


def _output(command: Command, source: Origin | None, files: Files) -> Origin | None:
    """None for a script."""
    operands = [word for word in command.arguments if not re.fullmatch(r"--?[a-zA-Z][\w=-]*", word)]
    match KINDS.get(command.program) or ("filters" if "json.tool" in operands else command.program):
        case "silent":
            return Origin()
        case "fetchers":
            return _fetch(command, files)
        case "printers":
            lines = [" ".join(operands), *operands] if command.program == "echo" else operands
            return Origin(
                typed=tuple(f"{line}\n" for line in lines if re.search(r"\w|---|===", VARIABLE.sub("", line)))
            )
        case "cp" | "mv" if len(operands) == 2:
            files.write(operands[1], files.read(operands[0]))
            return Origin()
        case "copiers" if command.program == "tee":
            for path in operands:
                files.write(path, source or Origin(), appends="-a" in command.arguments)
            return source or Origin()
        case "copiers":
            return mixed(*map(files.read, operands)) if operands else source or Origin()
        case "filters" | "selectors" | "editors" as kind:
            return _filter(command, kind, [word for word in operands if word != "json.tool"], source, files)
    return None


def _filter(command: Command, kind: str, operands: list[str], source: Origin | None, files: Files) -> Origin:
    # A bare number is an option's value, as in `grep -A 2`.
    words = [word for word in operands if not word.isdecimal()] or operands
    skips = kind != "filters" and not (len(words) == 1 and file_name(words[0]) in files.origins)
    paths = [word for word in words[skips:] if _FILE.fullmatch(word) or file_name(word) in files.origins]
    read = mixed(*map(files.read, paths)) if paths else source or Origin(unknown=True)
    # Once the agent's text has been cut or reshaped, it can no longer be told from a page's.
    is_reshaped = any(len(text.split()) > 1 or not read.urls for text in read.typed)
    origin = read._replace(unknown=read.unknown or is_reshaped, is_part=True)
    if kind == "editors":
        program = "\n".join(word for word in operands if word not in paths)
        if command.program == "sed":
            own = [text for found in _SED_TEXT.findall(program) for text in found[1:]]
        else:
            own = [text or number for used, text, key, number in _OWN_STRING.findall(program) if not used + key]
        pieces = [piece.strip() for text in own for piece in re.split(r"\\\(.*?\)|\\.|&|%[-\d.]*[a-z]", text)]
        computes = command.program != "sed" and bool(_COMPUTES.search(program))
        origin = mixed(origin, Origin(typed=tuple(filter(re.compile(r"\w").search, pieces)), unknown=computes))
        if any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in command.arguments):
            for path in paths:
                files.write(path, origin)
    return origin


def _fetch(command: Command, files: Files) -> Origin:
    options: list[tuple[str, str]] = []
    urls, words = [], iter(command.arguments)
    for word in words:
        if option := _FETCH_OPTION.fullmatch(word):
            name = option[1] or option[3]
            name = "output" if (command.program, name) == ("wget", "O") else name
            options.append((name, option[2] or option[4] or (next(words, "") if _WITH_VALUE.fullmatch(name) else "")))
        elif word.startswith("file:"):
            return files.read(word)
        elif URL.match(word) or _BARE_URL.fullmatch(word) or "$" in word or "{}" in word:
            urls.append(word if "://" in word else f"http://{word}")
    sent = [value for name, value in options if re.fullmatch(r"[dF]|data.*|json|form|post-data", name)]
    sent += [text for value in sent if value.startswith("@") for text in files.read(value[1:]).typed]
    page = Origin(tuple(urls), sent="\n".join(sent))
    targets = [value for name, value in options if name in ("o", "output", "output-document")]
    if not targets and (command.program == "wget" or {"O", "remote-name"} & dict(options).keys()):
        targets = [url.partition("://")[2].partition("/")[2].rpartition("/")[2] or "index.html" for url in urls]
    for index, target in enumerate(targets):
        files.write(target, page._replace(urls=(urls[index],)) if len(urls) == len(targets) else page)
    formats = tuple(f"{value}\n" for name, value in options if name in ("w", "write-out"))
    typed = tuple(text for text in formats if re.search(r"\w", VARIABLE.sub("", text.replace("\\n", ""))))
    return mixed(Origin() if set(targets) - {"-", "/dev/stdout"} else page, Origin(typed=typed))


def _code(command: Command, files: Files) -> str:
    words = [command.program, *command.arguments]
    typed = [text for word in words for text in files.origins.get(file_name(word), Origin()).typed]
    return "\n".join([" ".join(words), command.given, *typed])


def _run_script(code: str, files: Files) -> Origin:
    """It may have read each saved page that its code names, or all where the code is not in the log."""
    is_hidden = any(file_name(path) not in files.origins for path in SCRIPT_FILE.findall(code.partition("\n")[0]))
    named = {name: origin for name, origin in files.downloads().items() if is_hidden or name.partition("*")[0] in code}
    for name in named:
        if re.search(_WRITES.format(re.escape(name)), code):
            files.write(name, Origin(unknown=True), appends=True)
    return mixed(*named.values(), Origin(unknown=True))


def file_name(path: str) -> str:
    return re.sub(r"#\d|\{\}", "*", VARIABLE.sub("*", PurePosixPath(path).name))


def _fits(name: str, pattern: str) -> bool:
    return ("*" in pattern or "?" in pattern or "[" in pattern) and fnmatchcase(name, pattern)
