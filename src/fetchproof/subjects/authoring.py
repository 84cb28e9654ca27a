"""All that another package needs to add a kind of subject. These names are kept stable."""

from fetchproof.benchmark.sandbox.room import Exit, Launch, Room
from fetchproof.benchmark.subjects.redaction import redact
from fetchproof.benchmark.subjects.subject import Assignment, Subject
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import Limits, Outcome, SubjectInfo, SubjectSpec, Usage

__all__ = [
    "ALL_ABILITIES",
    "Assignment",
    "Exit",
    "Launch",
    "Limits",
    "Outcome",
    "Room",
    "Subject",
    "SubjectInfo",
    "SubjectSpec",
    "Transcript",
    "Usage",
    "redact",
]
