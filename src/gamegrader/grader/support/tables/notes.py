"""Headings of the columns in which people keep remarks."""

import re

_NOTES = re.compile(
    r"(?:note|remark|comment|observation|annotation|memo|remarque|commentaire|comentario|nota)s?|feedback"
    r"|(?:bemerkung|anmerkung|opmerking|notiz)(?:en)?|kommentare?|observaciones|observações|osservazioni"
)
_QUALIFIERS = re.compile(
    r"(?:ta|marker|grader|instructor|teacher|tutor|examiner|invigilator|proctor|typist|student)s?|staff|admin"
    r"|marking|grading|internal|private|general|additional|extra|other|further|optional|overall"
    r"|any|if|my|our|and|or|for|from|by|to|the|s"
)


def is_notes(title: str) -> bool:
    """`Remarks`, `TA's comments` or `Notes (optional)`, and nothing else."""
    words = [word for word in _words(title) if not _QUALIFIERS.fullmatch(word)]
    return bool(words) and all(map(_NOTES.fullmatch, words))


def mentions_notes(title: str) -> bool:
    """`Comments on Nim` is no answer, but `Comment on your move` is one."""
    return any(map(_NOTES.fullmatch, _words(title)))


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).casefold())
