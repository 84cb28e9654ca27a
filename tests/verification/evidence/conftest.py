import pytest

from fetchproof.verification.evidence.sources import Evidence


@pytest.fixture
def read(tmp_path):
    """The documents of one file with these bytes. The notes are left in `read.notes`."""

    def documents(data, name="saved", **options):
        (tmp_path / name).write_bytes(data)
        evidence = Evidence(tmp_path / name, **options)
        found = list(evidence)
        documents.notes = " ".join(evidence.notes)
        return found

    return documents
