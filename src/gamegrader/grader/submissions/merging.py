"""Joining a submission with what was sent from elsewhere, so that a stale page overwrites nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from gamegrader.generators.notation.tokenizer import is_blank
from gamegrader.grader.assignments.snapshots import InstanceSnapshot
from gamegrader.grader.grading.facts import SENT_BY_STUDENT, Handling
from gamegrader.grader.submissions.history import StoredAnswer
from gamegrader.grader.submissions.student_work import StudentQuestion
from gamegrader.grader.support.errors import Refusal, Stale

BASED_ON = r"^\d{1,9}\.\d{1,9}(\.\d{1,9})?$"

_KEPT = Handling.CHARGED, Handling.FREE, Handling.UNCHANGED


class Seen(NamedTuple):
    """What the sender had of the question: which instance of it, and the work up to which receipt."""

    issue: int
    receipt: int
    round: int = 1

    def is_of(self, instance: InstanceSnapshot) -> bool:
        return (self.issue, self.round) == (instance.issue, instance.round)

    @classmethod
    def read(cls, based_on: str | None) -> Self | None:
        if not based_on:
            return None
        if not re.match(BASED_ON, based_on):
            raise Refusal("based_on: send it as the question gave it")
        return cls(*map(int, based_on.split(".")))

    def __str__(self) -> str:
        return ".".join(map(str, self if self.round > 1 else self[:2]))


class Content(NamedTuple):
    text: str = ""
    files: tuple[str, ...] = ()

    @classmethod
    def of(cls, answers: Sequence[StoredAnswer]) -> Self:
        """Of the last of them."""
        return cls(answers[-1].raw, tuple(answers[-1].files)) if answers else cls()

    @property
    def is_empty(self) -> bool:
        return not self.files and is_blank(self.text)


@dataclass(frozen=True)
class Edits:
    """What a page or a program sends, by part. What it leaves out stays as it was."""

    texts: Mapping[str, str]
    files: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """In place of those that the part has."""
    added: Mapping[str, Sequence[str]] = field(default_factory=dict)
    removed: Mapping[str, Sequence[str]] = field(default_factory=dict)
    seen: Seen | None = None
    replaces: int | None = None
    """A receipt that the student was shown in a conflict, and chose to replace."""


class Reissued(Stale):
    def __init__(self) -> None:
        super().__init__("this question has been reissued, so the answer was not marked and used no attempt")


class SentElsewhere(Stale):
    def __init__(self, question: StudentQuestion, theirs: Mapping[str, Content]) -> None:
        super().__init__("you have since sent another version from elsewhere; nothing was replaced")
        self.theirs, self.seen = theirs, latest(question)

    def details(self) -> dict[str, object]:
        theirs = {part: content._asdict() for part, content in self.theirs.items()}
        return {"sent_elsewhere": theirs, "based_on": str(self.seen)}


def latest(question: StudentQuestion) -> Seen:
    return Seen(
        question.instance.issue, question.latest.id if question.latest else 0, question.instance.round
    )


def merge(question: StudentQuestion, edits: Edits) -> dict[str, Content]:
    """The content of each part that is now answered. It is empty where all that was sent is withdrawn."""
    merged, conflicts = {}, {}
    for part in question.parts:
        old = Content.of(question.answers(part, *_KEPT))
        mine, clashes = _without_stale(question, part, edits)
        if clashes and edits.replaces != latest(question).receipt:
            conflicts[part] = old
        text, files = mine.get("text"), mine.get("files")
        added, removed = edits.added.get(part, ()), edits.removed.get(part, ())
        if text is None and files is None and not added and not removed:
            continue
        kept = [digest for digest in (old.files if files is None else files) if digest not in removed]
        new = Content(old.text if text is None else text, tuple(dict.fromkeys([*kept, *added])))
        if not new.is_empty or old.files:
            merged[part] = new
    if conflicts:
        raise SentElsewhere(question, conflicts)
    return merged


def _without_stale(question: StudentQuestion, part: str, edits: Edits) -> tuple[dict[str, Any], bool]:
    """The text and files that were sent, less any that are only a stale copy; and whether the rest clash."""
    text = edits.texts.get(part, "")
    # An empty box erases nothing: the sender may never have seen the text.
    given = {"text": None if is_blank(text) else text, "files": edits.files.get(part)}
    mine = {name: value for name, value in given.items() if value is not None}
    if not edits.seen:
        return mine, False
    submitted = question.answers(part, *SENT_BY_STUDENT)
    base = Content.of([answer for answer in submitted if answer.submission_id <= edits.seen.receipt])
    since = [a for a in submitted if a.submission_id > edits.seen.receipt and a.handling in _KEPT]
    clashes = False
    for name, value in list(mine.items()) if since else ():
        sent, was, now = (
            _plain(version) for version in (value, getattr(base, name), getattr(Content.of(since), name))
        )
        if sent == was:
            del mine[name]
        elif now not in (was, sent):
            clashes = True
    # Elsewhere every attempt stays, and the best counts.
    return mine, clashes and question.keeps_only_latest(part)


def _plain(value: str | Sequence[str]) -> list[str]:
    """Browsers differ in how they end the lines of the same text."""
    return value.strip().splitlines() if isinstance(value, str) else list(value)


def missed_any(question: StudentQuestion, seen: Seen | None) -> bool:
    """Whether the sender's copy lacks work that was sent from elsewhere."""
    return bool(seen and latest(question).receipt > seen.receipt)
