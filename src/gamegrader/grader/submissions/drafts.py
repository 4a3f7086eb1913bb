"""Answers that are typed or attached but not submitted. They follow a student from one device to another.

A page replaces only text that it wrote or has seen, so a stale page overwrites nothing.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import String, bindparam, cast, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from gamegrader.grader.db.database import insert_if_absent, is_sqlite
from gamegrader.grader.db.models import AnswerDraft
from gamegrader.grader.db.prepared import Among, Prepared
from gamegrader.grader.files import service as files
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.submissions import merging
from gamegrader.grader.submissions.merging import Content, Seen
from gamegrader.grader.submissions.student_work import StudentAssignment, StudentQuestion
from gamegrader.grader.support.times import now

_VERSION = AnswerDraft.page + "." + cast(AnswerDraft.serial, String)
_ROWS = Prepared(
    select(
        AnswerDraft.subject,
        AnswerDraft.part,
        AnswerDraft.text,
        AnswerDraft.files,
        AnswerDraft.based_on,
        _VERSION,
        AnswerDraft.saved_at,
    ).where(AnswerDraft.member_id == bindparam("member"), Among(AnswerDraft.subject, "subjects"))
)


class Owner(NamedTuple):
    member_id: int
    subject: str


class PartDraft(NamedTuple):
    text: str | None = None
    files: Sequence[str] = ()
    based_on: str = ""
    version: str = ""
    saved_at: datetime | None = None


class Writer(NamedTuple):
    """One save by one showing of a form."""

    page: str
    serial: int
    based_on: str
    seen: Mapping[str, str]
    """By part, the version of the draft that the page has shown."""


class Restored(NamedTuple):
    """What a question's form starts from."""

    drafts: dict[str, PartDraft]
    based_on: Seen
    """The oldest work that its text was based on, so that an old draft cannot replace newer work unasked."""

    overtaken: Collection[str]
    """The parts that have had another answer submitted since their draft."""

    @property
    def has_work(self) -> bool:
        return any(draft.text is not None or draft.files for draft in self.drafts.values())


def of_question(question_id: int) -> str:
    return f"question {question_id}"


def of_practice(practice_id: int) -> str:
    return f"practice {practice_id}"


def load(db: Session, member_id: int, subjects: Iterable[str]) -> dict[str, dict[str, PartDraft]]:
    """By subject and part."""
    loaded: dict[str, dict[str, PartDraft]] = {subject: {} for subject in subjects}
    for subject, part, *draft in _ROWS.rows(db, member=member_id, subjects=list(loaded)):
        loaded[subject][part] = PartDraft._make(draft)
    return loaded


def restore(db: Session, work: StudentAssignment) -> dict[int, Restored]:
    """By question id."""
    stored = load(db, work.member.id, map(of_question, work.questions))
    return {key: restored(question, stored[of_question(key)]) for key, question in work.questions.items()}


def restored(question: StudentQuestion, stored: Mapping[str, PartDraft]) -> Restored:
    """Without text that has been submitted since, or that a new instance made useless."""
    bases, kept, overtaken = [latest := merging.latest(question)], {}, []
    for part in question.policy.worth:
        kept[part] = draft = stored.get(part, PartDraft())
        if draft.text is None and not draft.files:
            continue
        answers = question.answers(part, *Handling)
        basis, sent = Seen.read(draft.based_on) or latest, Content.of(answers)
        # A file that was still uploading when Submit was pressed went both ways.
        kept[part] = draft = draft._replace(files=[each for each in draft.files if each not in sent.files])
        if draft.text is None:
            continue
        is_useless = not basis.is_of(question.instance) and part not in question.policy.rubrics
        if is_useless or sent.text.splitlines() == draft.text.splitlines():
            kept[part] = draft._replace(text=None)
        elif basis.is_of(question.instance):
            bases.append(basis)
            if answers and answers[-1].submission_id > basis.receipt:
                overtaken.append(part)
    return Restored(kept, min(bases), overtaken)


def save(db: Session, owner: Owner, writer: Writer, texts: Mapping[str, str | None]) -> dict[str, PartDraft]:
    """None ends a part's draft. Returns the drafts from elsewhere that were kept in place of new text."""
    common = {**owner._asdict(), "page": writer.page, "serial": writer.serial, "based_on": writer.based_on}
    refused = []
    for part, text in sorted(texts.items()):
        row = {"part": part, "text": text, "seen": writer.seen.get(part, ""), "saved_at": now()}
        if not _upsert(is_sqlite(db)).rows(db, **common, **row) and text is not None:
            refused.append(part)
    stored = load(db, owner.member_id, [owner.subject])[owner.subject] if refused else {}
    # A save of the page's own that was overtaken is no conflict.
    return {part: stored[part] for part in refused if not stored[part].version.startswith(f"{writer.page}.")}


def change_files(
    db: Session, owner: Owner, part: str, added: Sequence[str] = (), removed: Collection[str] = ()
) -> list[str]:
    """Files from several devices are joined."""
    key = {**owner._asdict(), "part": part}
    insert_if_absent(db, AnswerDraft, [key])
    draft = db.get_one(AnswerDraft, key, with_for_update=True, populate_existing=True)
    draft.files = [digest for digest in dict.fromkeys([*draft.files, *added]) if digest not in removed]
    files.check_count(draft.files)
    return draft.files


@cache
def _upsert(for_sqlite: bool) -> Prepared:
    first: Any = (sqlite if for_sqlite else postgresql).insert(AnswerDraft.__table__)
    new, old = first.excluded, AnswerDraft
    loses_nothing = old.text.is_(None) | (old.text == new.text) | (bindparam("seen") == _VERSION)
    saving = first.on_conflict_do_update(
        index_elements=["member_id", "subject", "part"],
        set_={name: new[name] for name in ("text", "based_on", "page", "serial", "saved_at")},
        where=((old.page == new.page) & (old.serial < new.serial)) | ((old.page != new.page) & loses_nothing),
    )
    return Prepared(saving.returning(old.part))
