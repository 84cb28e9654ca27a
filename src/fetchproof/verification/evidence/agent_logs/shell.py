"""A shell line as pipelines of commands. It is read for what flows where, and never run."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_HEREDOC = re.compile(r"(?<!<)<<-?\s*['\"\\]?(\w+)['\"]?([^\n]*)\n(.*?)^\t*\1$", re.M | re.S)
_PART = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\[^\n]"""
_TOKEN = re.compile(
    rf"""(?:\#[^\n]*|\\\n|\d?>&[\d-]|2>>?\s*[^\s;&|)]+)
    |(?P<operator><<<|[&1]?>>?|\|\||\|&?|[$<]\(|[;&()<`\n])
    |(?P<word>(?:{_PART}|\$\(\([^()]*\)\)|\$(?!\()|[^\s;&|<>()`'"\\$])+)""",
    re.X | re.S,
)
_SUBSTITUTION = re.compile(r"\$\((?!\()((?:[^()]|\([^()]*\))*)\)")
_KEYWORDS = frozenset(("do", "then", "else", "elif", "if", "while", "until", "{", "!", "export", "local"))
_WRAPPERS = frozenset(("env", "time", "timeout", "nohup", "nice", "sudo", "command", "exec", "xargs", "stdbuf"))
_SHELLS = frozenset(("sh", "bash", "zsh", "dash"))
_MOST_EXPANSIONS = 1000


class Command(NamedTuple):
    program: str
    arguments: list[str]
    given: str = ""
    """The text of a here-document."""
    target: str | None = None
    """The file that its output is led to."""
    appends: bool = False


def pipelines(line: str) -> Iterator[list[Command]]:
    texts: list[str] = []
    variables: dict[str, list[str]] = {}

    def set_aside(found: re.Match[str]) -> str:
        texts.append(found[3])
        return f"<<< \0{len(texts) - 1} {found[2]}"

    pipeline: list[Command] = []
    words: list[str] = []
    for token in _TOKEN.finditer(_HEREDOC.sub(set_aside, line.replace("\0", "")) + "\n"):
        word, operator = token["word"], token["operator"] or ""
        if word:
            for inner in _SUBSTITUTION.findall(re.sub(r"'[^']*'", "", word) if word[0] == "'" else word):
                yield from pipelines(inner)
            words.append(texts[int(word[1:])] if word[0] == "\0" else re.sub(_PART, _unquoted, word, flags=re.S))
        elif operator.endswith(("<", ">")):
            words.append("\0" + operator.lstrip("&1"))
        elif operator:
            command, words = _command(words, variables), []
            if command and (script := _inline_script(command)):
                yield from ([*inner[:-1], _led(inner[-1], command)] for inner in pipelines(script))
            elif command:
                pipeline.append(command)
            if pipeline and operator not in ("|", "|&") and (command or operator != "\n"):
                yield pipeline
                pipeline = []


def _unquoted(found: re.Match[str]) -> str:
    text = found[0]
    return text[1] if text[0] == "\\" else re.sub(r'\\(["\\$`])', r"\1", text[1:-1]) if text[0] == '"' else text[1:-1]


def _command(words: list[str], variables: dict[str, list[str]]) -> Command | None:
    led = {word[1:]: following for word, following in pairwise(words) if word.startswith("\0")}
    plain = [word for word, before in zip(words, ["", *words], strict=False) if "\0" not in word + before]
    wrapped = False
    while plain:
        if assigned := re.fullmatch(r"(\w+)=(.*)", plain[0], re.S):
            variables[assigned[1]] = _expanded(assigned[2], variables) if assigned[2] else []
        elif plain[0] in _WRAPPERS:
            wrapped = True
        elif plain[0] not in _KEYWORDS and not (wrapped and re.match(r"[-\d{]", plain[0])):
            break
        del plain[0]
    match plain:
        case []:
            return None
        case ["for", name, "in", *values]:
            variables[name] = [] if any(map(re.compile(r"[{$]").search, values)) else values
            return None
    arguments = [one for word in [*plain[1:], *filter(None, [led.get("<")])] for one in _expanded(word, variables)]
    program = plain[0] if plain[0].startswith(("./", "../")) else plain[0].rpartition("/")[2]
    return Command(program, arguments, led.get("<<<", ""), led.get(">") or led.get(">>"), ">>" in led)


def _expanded(word: str, variables: dict[str, list[str]]) -> list[str]:
    """One word for each value that the line itself gives to the variables in it."""
    words = [word]
    for spelling, name in set(re.findall(r"(\$\{?(\w+)\}?)", word)):
        values = [value for value in variables.get(name, ()) if "$" not in value] or [spelling]
        words = [word.replace(spelling, value) for word in words for value in values][:_MOST_EXPANSIONS]
    return words


def _inline_script(command: Command) -> str | None:
    match command.arguments:
        case [*_, flag, script] if command.program in _SHELLS and re.fullmatch(r"-\w*c", flag):
            return script
    return command.given if command.program in _SHELLS else None


def _led(inner: Command, outer: Command) -> Command:
    return inner._replace(target=outer.target, appends=True) if outer.target and not inner.target else inner
