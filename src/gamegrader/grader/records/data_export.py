"""One student's data as a zip. It is what staff see, marks that are not yet released included."""

import io
import json
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.rulings import AlsoAccept
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.database import Base
from gamegrader.grader.db.models import (
    Account,
    BatchRow,
    Blob,
    Credential,
    Email,
    Identity,
    Member,
    Practice,
    Score,
    StoredFile,
)
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.service import EXTENSIONS
from gamegrader.grader.records.history import history

_PERSON = "student_id name family_name email username section canvas_id withdrawn_at"


def export(db: Session, member: Member) -> File:
    def rows(model: type[Base], names: str, **which: object) -> list[dict[str, Any]]:
        columns = (getattr(model, name) for name in names.split())
        return list(map(dict, db.execute(select(*columns).filter_by(**which)).mappings()))

    identity_id = db.scalar(select(Identity.id).filter_by(member_id=member.id))
    every = db.scalars(assignments.of_course(member.course, even_if_withdrawn=True)).all()
    stories = [history(db, one, member) for one in every]
    for action in (action for story in stories for action in story.actions):
        action.summary = AlsoAccept.whose.sub("a student", action.summary)
    data = {
        "course": member.course.slug,
        "person": rows(Member, _PERSON, id=member.id)[0],
        "account": rows(Account, "login created_at", id=member.account_id),
        "sign_ins": rows(
            Credential, "kind created_at created_by sent_to expires_at revoked_at", member_id=member.id
        ),
        "emails": rows(Email, "kind status error requested_at updated_at", member_id=member.id),
        "platform": rows(Identity, "subject", member_id=member.id),
        "sent_to_platform": rows(Score, "sent sent_at", identity_id=identity_id),
        "assignments": [story.model_dump(mode="json") for story in stories],
        "rows_entered_by_staff": rows(BatchRow, "batch_id student typed status reason", member_id=member.id),
        "practice": rows(Practice, "problem state created_at", member_id=member.id),
    }
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        text = json.dumps(data, indent=2, default=str, ensure_ascii=False)
        archive.writestr("student.json", text.encode(errors="replace"))
        for own in db.scalars(select(StoredFile).filter_by(member_id=member.id)):
            archive.writestr(
                f"files/{own.digest}.{EXTENSIONS[own.media_type]}", db.get_one(Blob, own.digest).data
            )
    return File(f"{member.course.slug}-student-{member.id}.zip", "application/zip", packed.getvalue())
