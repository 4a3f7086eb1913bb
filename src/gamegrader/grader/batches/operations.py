"""Operations that make tables for staff to fill in and enter as a batch."""

from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.grader.batches import service, spreadsheets
from gamegrader.grader.db.models import STAFF, Assignment
from gamegrader.grader.files.downloads import File
from gamegrader.grader.operations import Context, reads


class Template(BaseModel, extra="forbid"):
    section: str | None = Field(None, description="Only this section.")
    format: Literal["xlsx", "csv"] = "xlsx"


class TableFormat(BaseModel, extra="forbid"):
    format: Literal["csv", "xlsx"] = "csv"


@reads(STAFF)
def template(db: Session, context: Context, assignment: Assignment, given: Template) -> File:
    """A table in which to type the class's answers, for a batch."""
    return spreadsheets.template(db, assignment, given.section, given.format == "xlsx")


@reads(STAFF)
def refused_rows(db: Session, context: Context, batch_id: int, given: TableFormat) -> File:
    """The refused rows, as a file to fix and send again."""
    return spreadsheets.refused_rows(db, service.find(db, context.course, batch_id), given.format == "xlsx")
