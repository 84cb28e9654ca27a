"""Deals a row of figures out to a row of names: "A and B passed 7 and 3", "A beat B (7 vs 3)"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fetchproof.auditing.writeup.frames import Who, names_of, of_kind
from fetchproof.auditing.writeup.statements import Reading, Statement
from fetchproof.auditing.writeup.tokens import Token


def deal(statements: list[Statement], tokens: Sequence[Token]) -> list[Statement]:
    dealt = list(statements)
    for places in _rows(statements):
        for place, statement in zip(places, _dealt([statements[place] for place in places], tokens), strict=True):
            dealt[place] = statement
    return dealt


def _rows(statements: Sequence[Statement]) -> list[list[int]]:
    """The places of the figures that are of one sort. A percentage in brackets only echoes the count before it."""
    rows: dict[object, list[int]] = defaultdict(list)
    for place, each in enumerate(statements):
        echoes = each.aside and each.figure.first.kind == "percent" != statements[max(0, place - 1)].figure.first.kind
        rows[each.measures, each.figure.shape == "range", each.interval, echoes].append(place)
    return list(rows.values())


def _dealt(row: list[Statement], tokens: Sequence[Token]) -> list[Statement]:
    respectively = bool(of_kind(tokens, "respectively"))
    versus = any(token.is_("stop", "versus") for token in tokens)
    owners = {(each.who.names, each.tasks) for each in row if not each.borrowed}
    is_row = (
        len(row) > 1 and (len(owners) <= 1 or respectively) and len({each.aspects for each in row if each.aspects}) <= 1
    )
    listed = max((each.who.names if each.who.each or respectively else () for each in row), key=len)
    names, tasks = names_of(of_kind(tokens, "subject")) if versus else listed, names_of(of_kind(tokens, "task"))
    if is_row and len(row) == len(names):
        return [
            replace(
                each,
                who=Who((name,)),
                tasks=each.tasks or row[-1].tasks,
                reading=(each if each.who.sure else row[0]).reading,
            )
            for each, name in zip(row, names, strict=True)
        ]
    if is_row and len(row) == len(tasks) and (respectively or any(len(each.tasks) > 1 for each in row)):
        return [replace(each, tasks=(task,)) for each, task in zip(row, tasks, strict=True)]
    if respectively:
        return [
            replace(each, who=replace(each.who, each=False), reading=max(each.reading, Reading.PARTIAL)) for each in row
        ]
    return row
