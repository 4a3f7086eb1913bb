"""Which question, part and students an adjustment applies to."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sqlalchemy.orm import Session

from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import Assignment, Member, Question

OnlyQuestion = Annotated[str | None, Field(description="Only this question.")]
OnlyPart = Annotated[str | None, Field(description="Only this part.")]
OnlyStudent = Annotated[str | None, Field(description="Only this student.")]
OnlySection = Annotated[str | None, Field(description="Only this section.")]
OnlyVersion = Annotated[int | None, Field(ge=0, description="Only this version, counted from 0.")]


@dataclass(frozen=True)
class Scope:
    question: Question | None = None
    part: str | None = None
    student: Member | None = None
    section: str | None = None
    version: int | None = None

    @property
    def is_for_everyone(self) -> bool:
        return not (self.student or self.section) and self.version is None

    def students(self, db: Session, assignment: Assignment) -> list[Member]:
        """The student or the section that it names, or else the class."""
        enrolled = courses.in_section(db, assignment.course, self.section)
        return [member for member in enrolled if self.student in (None, member)]

    @property
    def what(self) -> str:
        return ".".join(filter(None, [self.question.slug, self.part])) if self.question else "every question"

    @property
    def whom(self) -> str:
        if self.student or self.section:
            return self.student.student_id if self.student else f"section {self.section}"
        return "everyone" if self.version is None else f"version {self.version}"
