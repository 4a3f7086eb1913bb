"""Files that we make for download: exports, templates and papers. A job's file is stored for a day."""

import io
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import delete
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import Course, Download
from gamegrader.grader.support.errors import NotFound
from gamegrader.grader.support.times import now

KEPT_FOR = timedelta(days=1)


class File(NamedTuple):
    name: str
    media_type: str
    data: bytes
    warnings: Sequence[str] = ()

    @classmethod
    def csv(cls, stem: str, text: str) -> "File":
        return cls(f"{stem}.csv", "text/csv; charset=utf-8", text.encode(errors="replace"))

    @classmethod
    def zip(cls, stem: str, members: Iterable[tuple[str, bytes]], warnings: Sequence[str] = ()) -> "File":
        with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name, data in members:
                archive.writestr(name, data)
        return cls(f"{stem}.zip", "application/zip", packed.getvalue(), warnings)


def keep(db: Session, course_id: int, file: File) -> dict[str, object]:
    """Stores a file that a job made, and returns the job's result, which names it."""
    db.execute(delete(Download).where(Download.created_at < now() - KEPT_FOR))
    db.add(kept := Download(course_id=course_id, name=file.name, media_type=file.media_type, data=file.data))
    db.flush()
    return {"download": kept.id, "name": file.name, "warnings": list(file.warnings)}


def fetch(db: Session, course: Course, download_id: int) -> File:
    kept = db.get(Download, download_id)
    if not kept or kept.course_id != course.id or kept.created_at < now() - KEPT_FOR:
        raise NotFound(f"there is no download {download_id}; one is kept for a day")
    return File(kept.name, kept.media_type, kept.data)
