"""Recognising the heading of a column of remarks."""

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
    """Whether the whole heading means remarks, as `Remarks`, `TA's comments` and `Notes (optional)` do."""
    words = [word for word in _words(title) if not _QUALIFIERS.fullmatch(word)]
    return bool(words) and all(map(_NOTES.fullmatch, words))


def mentions_notes(title: str) -> bool:
    """Whether any word means remarks. Such a column may still be an answer: `Comment on your move`."""
    return any(map(_NOTES.fullmatch, _words(title)))


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title).casefold())
