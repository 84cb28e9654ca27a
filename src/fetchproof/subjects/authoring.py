"""All that another package needs to add a kind of subject. These names are kept stable."""

from fetchproof.records.key import ALL_ABILITIES
from fetchproof.records.subject import Limits, Outcome, SubjectInfo, SubjectSpec, Usage
from fetchproof.sandbox.room import Exit, Launch, Room
from fetchproof.subjects.redaction import redact
from fetchproof.subjects.subject import Assignment, Subject
from fetchproof.subjects.transcripts import Transcript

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
