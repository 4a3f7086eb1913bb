"""Storing files, and deciding who may fetch one."""

import re
from collections.abc import Sequence
from hashlib import sha256

from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import insert_if_absent
from gamegrader.grader.db.models import Blob, Course, Member, StoredFile
from gamegrader.grader.support.errors import NotFound, Refusal, TooLarge

LARGEST_FILE = 15 * 2**20
MOST_UPLOADS = 200
MOST_FILES_AN_ANSWER = 10
UNKNOWN = "application/octet-stream"

# How each kind starts, and something that a whole file of that kind holds.
_KINDS = {
    "image/png": (rb"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"IEND"),
    "image/jpeg": (rb"\xff\xd8\xff", b"\xff\xd9"),
    "image/heic": (rb"....ftyp(?:.{4}){0,12}?(?:hei[cxms]|hev[cx])", b"meta"),
    "application/pdf": (rb"%PDF-\d\.\d", b"%%EOF"),
}
UPLOAD_TYPES = tuple(_KINDS)
EXTENSIONS = {media_type: media_type.split("/")[1] for media_type in _KINDS} | {"image/svg+xml": "svg"}


class FileView(BaseModel, from_attributes=True):
    digest: str = Field(
        description="The SHA-256 of the content, which names the file in answers and addresses."
    )
    media_type: str
    size: int
    name: str | None


def upload(db: Session, course: Course, student: Member, data: bytes) -> StoredFile:
    """Stores a student's file, typed by its content. Its name could identify them, so it is not kept."""
    courses.check_not_frozen(db, course.id)
    if not (media_type := _recognise(data)):
        raise Refusal("this is not a whole PNG, JPEG, HEIC or PDF file, whatever its name says")
    uploads = select(StoredFile).filter_by(member_id=student.id)
    if stored := db.scalar(uploads.filter_by(digest=digest_of(data))):
        return stored
    if db.scalars(select(func.count()).select_from(uploads.subquery())).one() >= MOST_UPLOADS:
        raise Refusal(f"a student may upload {MOST_UPLOADS} files to a course at most")
    return _store(db, StoredFile(course_id=course.id, member_id=student.id, media_type=media_type), data)


def add(db: Session, course: Course, actor: str, name: str, data: bytes) -> StoredFile:
    """Stores a file that assignments can name. Published assignments keep the content that they had."""
    courses.check_not_frozen(db, course.id)
    if not (0 < len(name) <= 200 and name.isprintable()):
        raise Refusal("a file's name has 1 to 200 printable characters")
    if (stored := named(db, course).get(name)) and stored.digest == digest_of(data):
        return stored
    media_type = _recognise(data) or ("image/svg+xml" if name.lower().endswith(".svg") else UNKNOWN)
    courses.record(db, course, actor, "file added", name=name)
    return _store(db, StoredFile(course_id=course.id, name=name, media_type=media_type), data)


def named(db: Session, course: Course) -> dict[str, StoredFile]:
    query = select(StoredFile).filter_by(course_id=course.id, member_id=None).order_by(StoredFile.id)
    return {stored.name or "": stored for stored in db.scalars(query)}


def content_named(db: Session, course: Course, name: str) -> bytes | None:
    stored = named(db, course).get(name)
    return db.get_one(Blob, stored.digest).data if stored else None


def check_count(digests: Sequence[str]) -> None:
    if len(digests) > MOST_FILES_AN_ANSWER:
        raise Refusal(f"an answer may have {MOST_FILES_AN_ANSWER} files at most")


def check_attached(db: Session, student: Member, digests: Sequence[str]) -> None:
    check_count(digests)
    uploads = select(StoredFile.digest).filter_by(member_id=student.id)
    uploaded = set(db.scalars(uploads)) if digests else set()
    for digest in digests:
        if digest not in uploaded:
            raise Refusal(f"you have uploaded no file “{digest[:70]}”")


def fetch(db: Session, course: Course, digest: str, student: Member | None) -> tuple[StoredFile, bytes]:
    """A file by its hash. A student may have only their uploads, and those of assignments that they see."""
    copies = db.scalars(select(StoredFile).filter_by(course_id=course.id, digest=digest)).all()
    if student and not any(copy.member_id == student.id for copy in copies):
        shown = db.scalars(assignments.visible(course, to_staff=False))
        copies = (
            copies
            if any(
                digest in each.files.values() and assignments.has_begun(db, each, student)
                for each in shown.all()
            )
            else []
        )
    if not copies:
        raise NotFound("there is no such file")
    return copies[0], db.get_one(Blob, digest).data


def media_types(db: Session, course: Course, digests: Sequence[str]) -> dict[str, str]:
    stored = select(StoredFile.digest, StoredFile.media_type).filter_by(course_id=course.id)
    return dict(db.execute(stored.where(StoredFile.digest.in_(digests))).all())


def address(course: Course, digest: str) -> str:
    return f"/courses/{course.slug}/files/{digest}"


def digest_of(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"a file may have {LARGEST_FILE >> 20} MB at most")
    return sha256(data).hexdigest()


def _recognise(data: bytes) -> str | None:
    for media_type, (start, within) in _KINDS.items():
        if re.match(start, data, re.S) and within in data:
            return media_type
    return None


def _store(db: Session, stored: StoredFile, data: bytes) -> StoredFile:
    stored.digest, stored.size = digest_of(data), len(data)
    insert_if_absent(db, Blob, [{"digest": stored.digest, "data": data}])
    db.add(stored)
    db.flush()
    return stored
