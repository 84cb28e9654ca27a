"""Finds what a shell line would not find, without running any of it.

The line is followed as far as its commands cannot have made what a later one needs.
"""

import re
import shlex
from collections.abc import Iterator

INTERPRETER = re.compile(r"(?:(?P<python>python|pypy)[\d.]*|node|deno|bun|(?:ba|da|z)?sh|ruby|perl|php)")

_WORD = r"""(?:'[^']*'|"[^"\\]*"|\\.|[^\s'"\\;&|<>()#])+"""
_COMMAND = re.compile(
    rf"""\s*(?P<before>(?:(?:\w+={_WORD}|exec|env|nice|nohup|xargs|timeout[ ]+\d\w*)[ ]+|(?!))*+)
    (?:(?P<assignment>\w+={_WORD})|(?P<program>(?![-0-9\\]|\w+=){_WORD}))
    (?:(?:[ ]+(?:-[uBO]+|-W[ ]*\w+))*[ ]+(?:(?P<flag>-m)[ ]+)?(?P<first>(?!-){_WORD}))?
    (?:[ <>]|(?<=>)&|{_WORD}|(?!))*+
    (?P<then>\|(?!\|)|&&|[;\n]|\Z)""",
    re.VERBOSE,
)
_FIRST_SCRIPT = re.compile(
    rf"""(?:[\s(]|\w+={_WORD}[ ]|exec[ ]|env[ ]|time[ ]|timeout[ ][-\w ]*?\d\w*[ ]|uv[ ]run[ ]|(?:ba)?sh[ ]-l?c[ ]['"]
        |(?:\.|source|export|mkdir)(?:[ ]+{_WORD})+[ ]*(?:&&|;))*
    (?:[\w./-]*/)?(?:{INTERPRETER.pattern}(?:[ ]+(?:-[uBOx]+|-[WX][ ]*\w+|--no-[\w-]+))*|java[ ]-jar)
    [ ]+(?P<script>/(?!dev/)[\w./@+-]+)(?=[\s'");&|<>]|\Z)(?!.*\|\|)""",
    re.VERBOSE,
)
"""One that is named by its full path can be looked for however the line goes on."""
_SUBSTITUTION = re.compile(r"""\$\((?:'[^']*'|"[^"]*"|[^()'"`])*\)""")
_TOO_HARD = re.compile(r"\$\(|\$\{\w+[^\w}]|`|\bPATH=|\Acase |<<")
_MAKES_NO_PROGRAM = ("cat", "cd", "cut", "echo", "grep", "head", "printf", "read", "sed", "set", "sleep")
_FINDS_MODULE = "'import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1].partition(\".\")[0]))'"


def script_naming_what_is_missing(line: str) -> str:
    """A shell script that prints the first program, script, module or folder of the line that is not there."""
    tests = list(_tests(line))
    if first := _FIRST_SCRIPT.match(line):
        tests.append((f"test -e {first['script']}", first["script"]))
    return "".join(f"{test} >/dev/null || {{ printf %s {shlex.quote(word)}; exit; }}\n" for test, word in tests)


def _tests(line: str) -> Iterator[tuple[str, str]]:
    line, position, earlier, may_go_on = _SUBSTITUTION.sub("$_", line), 0, "", True
    while (command := _COMMAND.match(line, position)) and not _TOO_HARD.search(command[0].lstrip()):
        for test, word in _tests_of(command):
            # An earlier command may have set the variable, or written the file.
            if "$_" in test or (earlier and ("$" in test or _stem(word) in earlier)):
                may_go_on = may_go_on and command["program"] != "cd"
            else:
                yield test, word
        position = command.end()
        may_go_on = may_go_on and command["program"] in (None, *_MAKES_NO_PROGRAM)
        if command["then"] != "|":
            if not may_go_on:
                return
            earlier = earlier if command["program"] == "cd" else line[:position]


def _tests_of(command: re.Match[str]) -> Iterator[tuple[str, str]]:
    program, flag, first = command.group("program", "flag", "first")
    if program:
        # `command -v` is content with any file, and with a folder.
        yield f"test -f {program} -a -x {program}" if "/" in program else f"command -v {program}", program
    if first and program == "cd":
        yield f"cd {first}", first
    elif first and program == "." and "/" in first:
        yield f"test -e {first}", first
    elif first and (interpreter := INTERPRETER.fullmatch((program or "").strip("'\"").rpartition("/")[2])):
        if flag == "-m" and interpreter["python"]:
            variables = " ".join(re.findall(rf"\w+={_WORD}", command["before"]))
            yield f"{variables} {program} -c {_FINDS_MODULE} {first}", first
        elif not flag and "." in first:
            yield f"test -e {first}", first


def _stem(word: str) -> str:
    return word.strip("'\"").rpartition("/")[2].partition(".")[0]
