from datetime import datetime

from sqlalchemy import ForeignKey, LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from gamegrader.grader.db.database import Base
from gamegrader.grader.support.times import now


class Blob(Base):
    """Kept in the database, so that every web process has it and one backup holds everything."""

    __tablename__ = "blob"

    digest: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes] = mapped_column(LargeBinary)


class StoredFile(Base):
    """A student's upload, or a file of the course under a name."""

    __tablename__ = "stored_file"

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"), index=True)
    digest: Mapped[str] = mapped_column(ForeignKey("blob.digest"), index=True)
    media_type: Mapped[str]
    size: Mapped[int]
    member_id: Mapped[int | None] = mapped_column(ForeignKey("member.id"))
    name: Mapped[str | None]
    stored_at: Mapped[datetime] = mapped_column(default=now)


class Download(Base):
    """A file that a job made."""

    __tablename__ = "download"
    # An old link must not find a newer file under its id.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(ForeignKey("course.id"))
    name: Mapped[str]
    media_type: Mapped[str]
    data: Mapped[bytes] = mapped_column(LargeBinary)
    created_at: Mapped[datetime] = mapped_column(default=now)
