"""What Moodle and Canvas do with a file of grades, as their importers' source reads."""

import io
import zipfile

from tests.grader.harness.doors import rows

PERSON = {"First name", "Last name", "ID number", "Email address"}
PERSON |= {"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [archive.read(name).decode() for name in archive.namelist()]


def imported(held, key, *files):
    """The gradebook afterwards, by student and column. A blank erases, and a blank id aborts the import."""
    held = dict(held)
    for row in (row for text in files for row in rows(text) if row.get("Student") != "Points Possible"):
        assert row[key]
        held |= {(row[key], column): cell for column, cell in row.items() if column not in PERSON}
    return {place: cell for place, cell in held.items() if cell}
