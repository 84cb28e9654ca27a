"""Reads a whole write-up into sentences, carrying its topic from each to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fetchproof.auditing.writeup.binding import own_subjects
from fetchproof.auditing.writeup.frames import Framer, Who, names_of, of_kind
from fetchproof.auditing.writeup.passages import Passage
from fetchproof.auditing.writeup.sentence_reader import Before, SentenceReader
from fetchproof.auditing.writeup.statements import Reading, Sentence, Statement
from fetchproof.auditing.writeup.tokens import Lexer, Token, plain
from fetchproof.benchmark.reports.study import Study

LONGEST_SENTENCE = 2000
_MOST_NUMBERS = 100


def is_too_long(sentence: str) -> bool:
    """Such a sentence is listed as unchecked: each figure is read against all the others."""
    return len(sentence) > LONGEST_SENTENCE or len(re.findall(r"\d+", sentence)) > _MOST_NUMBERS


def read_sentences(passages: Sequence[Passage], study: Study) -> Iterator[Sentence]:
    lexer = Lexer(study)
    framer = Framer(lexer)
    only = Who((study.entrants[0].name,)) if len(study.entrants) == 1 else Who()
    topic = Who()
    nearby: dict[tuple[str, ...], Token] = {}
    for passage in passages:
        if passage.kind == "code":
            continue
        if passage.kind == "heading":
            topic, nearby = Who(), {}
        frame = framer.frame(passage)
        frame = replace(frame, who=frame.who if frame.who.names else replace(only, sure=frame.who.sure))
        topic = frame.who if passage.labels else frame.who.or_else(topic)
        elsewhere = passage.kind == "quote" and not _is_callout(passage)
        said: tuple[str, ...] = ()
        for text in passage.sentences():
            tokens = [] if is_too_long(text) else lexer.tokens(text)
            elsewhere = elsewhere and not (of_kind(tokens, "here") and passage.kind != "quote")
            before = Before(topic, tuple(nearby.values()), said, elsewhere or text.endswith("?"))
            statements = SentenceReader(tokens, frame, before).statements()
            said = _measure_of(tokens, statements)
            elsewhere = elsewhere or any(token.is_("doubt", "elsewhere") for token in tokens)
            if subjects := own_subjects(tokens):
                topic = Who.named_by(subjects)
            if any(token.kind == "stranger" for token in of_kind(tokens, "stranger", "subject")[-1:]):
                topic = replace(topic, sure=False)
            measures = tuple(token.value for token in of_kind([*tokens, *frame.cues], "measure"))
            tasks = names_of(of_kind([*tokens, *frame.labels], "task") or of_kind(frame.outer, "task"))
            yield Sentence(
                passage, text, plain(text), tokens, topic, measures, tasks, elsewhere or frame.elsewhere, statements
            )
            if not passage.labels:
                nearby |= {token.names: token for token in of_kind(tokens, "task", "style")}


def _measure_of(tokens: Sequence[Token], statements: Sequence[Statement]) -> tuple[str, ...]:
    """What the next sentence may leave unsaid, as after "Recall." or "Claude passed 7 of 10."."""
    mentioned = {token.value for token in of_kind(tokens, "measure")}
    if len(tokens) == len(of_kind(tokens, "measure", "filler")) and len(mentioned) == 1:
        return tuple(mentioned)
    read = {each.measures for each in statements if each.reading <= Reading.QUALIFIED}
    # A bare score is taken for passes anyway. After any other measure it might be either.
    return ("passed",) if read == {("passed",)} and len(mentioned) <= 1 else ()


def _is_callout(passage: Passage) -> bool:
    """A block quote that nothing introduces is the writer's own summary."""
    return not any(lead.endswith(":") for lead in passage.lead)
