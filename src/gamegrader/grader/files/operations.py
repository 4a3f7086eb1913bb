"""Operations on a course's files and students' uploads."""

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF, STUDENTS, Role
from gamegrader.grader.files import downloads, service
from gamegrader.grader.files.downloads import File
from gamegrader.grader.files.service import FileView
from gamegrader.grader.operations import Context, Listing, reads, writes


class FileName(BaseModel, extra="forbid"):
    name: str = Field(description="What assignment files call it, such as board.png.")


@writes(STUDENTS)
def upload(db: Session, context: Context, data: bytes) -> FileView:
    """Upload a photo or a PDF of up to 15 MB. It is handed in when a submission names it."""
    assert context.member
    return FileView.model_validate(service.upload(db, context.course, context.member, data))


@writes(INSTRUCTORS)
def add_file(db: Session, context: Context, data: bytes, given: FileName) -> FileView:
    """Store an image or another file for assignments to name."""
    return FileView.model_validate(service.add(db, context.course, context.actor, given.name, data))


@reads(STAFF)
def list_files(db: Session, context: Context) -> Listing[FileView]:
    """List the course's own files."""
    return Listing(list(service.named(db, context.course).values()), FileView.model_validate)


@reads(EVERYONE)
def get_file(db: Session, context: Context, digest: str) -> File:
    """Fetch a file of the course, or an upload."""
    student = context.member if context.role == Role.STUDENT else None
    stored, data = service.fetch(db, context.course, digest, student)
    return File(f"{digest[:12]}.{service.EXTENSIONS.get(stored.media_type, 'bin')}", stored.media_type, data)


@reads(STAFF)
def get_download(db: Session, context: Context, download_id: int) -> File:
    """Fetch a file that a job made within the last day."""
    return downloads.fetch(db, context.course, download_id)
