"""Exporting one student's data as a zip. It is what staff see, so it includes unreleased marks."""

import json
from itertools import chain
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.adjustments.rulings import AlsoAccept
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db import models as m
from gamegrader.grader.db.database import Base
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.service import EXTENSIONS
from gamegrader.grader.records.history import history
from gamegrader.grader.scanning import owners

_PERSON = "student_id name family_name email username section canvas_id withdrawn_at gets_reminders"
_BATCH_ROW = "batch_id student typed status reason"
_CAMPUS = "campus_subject login created_at"
_SIGN_IN = "kind created_at created_by sent_to expires_at revoked_at"


def export(db: Session, member: m.Member) -> File:
    def rows(model: type[Base], names: str, **which: object) -> list[dict[str, Any]]:
        columns = (getattr(model, name) for name in names.split())
        return list(map(dict, db.execute(select(*columns).filter_by(**which)).mappings()))

    identity_id = db.scalar(select(m.Identity.id).filter_by(member_id=member.id))
    published = db.scalars(assignments.of_course(member.course, even_if_withdrawn=True)).all()
    histories = [history(db, assignment, member) for assignment in published]
    for action in (action for record in histories for action in record.actions):
        action.summary = AlsoAccept.whose.sub("a student", action.summary)
    data = {
        "course": member.course.slug,
        "person": rows(m.Member, _PERSON, id=member.id)[0],
        "account": rows(m.Account, "login created_at", id=member.account_id),
        "campus_account": rows(m.Account, _CAMPUS, campus_subject=member.campus_holder or ""),
        "sign_ins": rows(m.Credential, _SIGN_IN, member_id=member.id),
        "emails": rows(m.Email, "kind status error requested_at updated_at", member_id=member.id),
        "platform": rows(m.Identity, "subject", member_id=member.id),
        "sent_to_platform": rows(m.Score, "sent sent_at", identity_id=identity_id),
        "assignments": [record.model_dump(mode="json") for record in histories],
        "rows_entered_by_staff": rows(m.BatchRow, _BATCH_ROW, member_id=member.id),
        "accommodation": rows(m.Accommodation, "time_factor extra_days", member_id=member.id),
        "starts": rows(m.Start, "assignment_id at section", member_id=member.id),
        "drafts": rows(m.AnswerDraft, "subject part text files saved_at", member_id=member.id),
        "practice": rows(m.Practice, "problem state created_at", member_id=member.id),
    }
    text = json.dumps(data, indent=2, default=str, ensure_ascii=False).encode(errors="replace")
    uploads = (
        (f"files/{upload.digest}.{EXTENSIONS[upload.media_type]}", db.get_one(m.Blob, upload.digest).data)
        for upload in db.scalars(select(m.StoredFile).filter_by(member_id=member.id))
    )
    codes = [code for assignment in published for code in owners.codes_of(db, assignment, member)]
    scanned = select(m.ScannedPage).where(
        m.ScannedPage.paper_code.in_(codes), m.ScannedPage.image.is_not(None)
    )
    pages = ((f"scans/{p.paper_code}-{p.number}-{p.id}.jpg", p.image or b"") for p in db.scalars(scanned))
    return File.zip(
        f"{member.course.slug}-student-{member.id}", chain([("student.json", text)], uploads, pages)
    )
