"""Evidence that answers were shared. It is for staff to read, and never changes a grade."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from math import log10
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators import FOLLOW_THROUGH, RIGHT
from gamegrader.generators.documents import Block, Document, Table, printable
from gamegrader.generators.marking import Status
from gamegrader.generators.notation import People
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import Assignment, Member
from gamegrader.grader.grading.rules import Judged
from gamegrader.grader.insight import coincidences
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.coincidences import Coincidence, Part, Work
from gamegrader.grader.insight.evidence import Evidence, keys_in_force
from gamegrader.grader.insight.report import Report, one_in
from gamegrader.grader.support import times
from gamegrader.grader.support.errors import NotFound

UNFLAGGED_SHOWN = 10
LONGEST_ANSWER_SHOWN = 40
ODDS = "<10", "10", "100", "10³", "10⁴", "10⁵", "≥10⁶"


class SharedAnswer(BaseModel):
    part: str
    answer: str
    sent_at: datetime | None
    classmate_sent_at: datetime | None = Field(description="When the classmate first gave it, if they did.")


class Match(BaseModel):
    student: str
    name: str
    classmate: str = Field(
        description="Whose problems the answers are right for. That alone accuses them of nothing."
    )
    classmate_name: str
    others: int = Field(description="How many more classmates they are all right for.")
    answers: list[SharedAnswer]
    chance: float = Field(description="That an honest student would match some classmate this well.")
    flagged: bool = Field(description="Whether chance would hardly give one such match in the whole class.")
    declared_group: Literal["both", "student", "classmate", "neither", "not asked"] = Field(
        description="Which of the two named the other in a declaration."
    )


class Sharing(Report):
    timezone: str
    matches: list[Match] = Field(description="Each student's best, least likely first.")

    def document(self) -> Document:
        flagged = sum(match.flagged for match in self.matches)
        shown = self.matches[: flagged + UNFLAGGED_SHOWN]
        blocks: list[Block] = [
            f"Of {self.students:,} students, {len(self.matches):,} gave a wrong answer that is right for a "
            f"classmate. For {flagged:,} of them that is beyond chance. It is a reason to ask, not proof, "
            "and no grade changes."
        ]
        if shown:
            header = ["Student", "Right for", "By chance", "Flagged", "Declared a group"]
            answers = [row for match in shown for row in self._answers(match)]
            blocks += Table(header=header, rows=list(map(_row, shown))), "Their answers:"
            blocks.append(
                Table(header=["Student", "Part", "Answer", "Sent", "Classmate sent it"], rows=answers)
            )
        return blocks

    def charts(self) -> Charts:
        def band(match: Match) -> str:
            return ODDS[min(int(-log10(max(match.chance, 1e-9))), len(ODDS) - 1)]

        counts, flagged = Counter(map(band, self.matches)), {band(one) for one in self.matches if one.flagged}
        bars = [Bar(label, counts[label], label in flagged) for label in ODDS]
        return Charts(panels=[Panel("Students who match a classmate", "odds against chance", bars)])

    def _answers(self, match: Match) -> Iterator[list[str]]:
        for one in match.answers:
            text = printable(one.answer[:LONGEST_ANSWER_SHOWN])
            if len(one.answer) > LONGEST_ANSWER_SHOWN:
                text += "…"
            moments = (
                times.local(at, self.timezone) if at else "" for at in (one.sent_at, one.classmate_sent_at)
            )
            yield [match.student, one.part, text, *moments]


def _row(match: Match) -> list[str]:
    classmate = f"{match.classmate} {match.classmate_name}".strip()
    if match.others:
        classmate += f" and {match.others} more"
    who = f"{match.student} {match.name}".strip()
    return [who, classmate, one_in(match.chance), "yes" if match.flagged else "no", match.declared_group]


def of_assignment(db: Session, assignment: Assignment) -> Sharing:
    inquiry = _Inquiry(Evidence(db, assignment))
    found = coincidences.find(list(map(inquiry.work, inquiry.members)), inquiry.groups or {})
    about = {
        "assignment": assignment.slug,
        "students": len(inquiry.members),
        "timezone": assignment.course.timezone,
    }
    return Sharing.model_validate(about | {"matches": list(map(inquiry.match, found))})


class _Inquiry:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.members = evidence, evidence.members
        self.keys = keys_in_force(evidence.db, evidence.assignment, evidence.issued.values())
        self.parts = {
            Part(question.owner, f"{question.slug}.{name}"): (question.id, name)
            for question in evidence.assignment.questions
            for name in question.weights
            if not question.is_declaration and name not in question.rubrics
        }
        self.groups = self._groups()

    def work(self, member: Member) -> Work:
        own, right, wrong = dict[Part, str](), defaultdict(set), defaultdict(set)
        for part, (question_id, name) in self.parts.items():
            instance = self.evidence.issued.get((question_id, member.id))
            if instance and name in self.keys[instance.id]:
                own[part] = self.keys[instance.id][name]
            for judged, text in self._answers(member, part):
                code = self.evidence.code(judged)
                if code == RIGHT.code:
                    right[part].add(text)
                # Someone who copies a whole question earns follow-through on its later parts.
                elif code == FOLLOW_THROUGH.code or (
                    code and judged.status in (Status.WRONG, Status.PARTIAL)
                ):
                    wrong[part].add(text)
        return Work(
            own, dict(right), {part: sorted(texts - {own.get(part)}) for part, texts in wrong.items()}
        )

    def match(self, found: Coincidence) -> Match:
        student, classmate = self.members[found.student], self.members[found.classmate]
        named = [b in (self.groups or {}).get(a, ()) for a, b in (found[:2], found[1::-1])]
        declared = ("neither", "student", "classmate", "both")[named[0] + 2 * named[1]]
        answers = [
            SharedAnswer(
                part=part.name,
                answer=text,
                sent_at=self._first_sent(student, part, text),
                classmate_sent_at=self._first_sent(classmate, part, text),
            )
            for part, text in found.answers.items()
        ]
        people = {"student": student.student_id, "name": student.name}
        people |= {"classmate": classmate.student_id, "classmate_name": classmate.name}
        group = "not asked" if self.groups is None else declared
        return Match.model_validate(found._asdict() | people | {"answers": answers, "declared_group": group})

    def _answers(self, member: Member, part: Part) -> Iterator[tuple[Judged, str]]:
        for judged in self.evidence.grades[member.id].parts[self.parts[part]].judged:
            if text := self.evidence.read_as(judged):
                yield judged, text

    def _first_sent(self, member: Member, part: Part, text: str) -> datetime | None:
        moments = (one.attempt.received_at for one, own in self._answers(member, part) if own == text)
        return min(filter(None, moments), default=None)

    def _groups(self) -> dict[int, set[int]] | None:
        """Whom each student has ever named, by place in the class. None if nobody was asked."""
        evidence, places = self.evidence, {member.id: place for place, member in enumerate(self.members)}
        samples = {
            question_id: one
            for (question_id, _), one in evidence.issued.items()
            if one.question.is_declaration
        }
        notations = {
            (q, name): one.load().ask(name).notation
            for q, one in samples.items()
            for name in one.question.weights
        }
        asked = {part: notation for part, notation in notations.items() if isinstance(notation, People)}
        directory, groups = Directory(evidence.db, evidence.assignment.course), defaultdict(set)
        for member in self.members:
            for part, notation in asked.items():
                for text in filter(
                    None, map(evidence.read_as, evidence.grades[member.id].parts[part].judged)
                ):
                    for person in notation.read(text):
                        with suppress(NotFound):
                            groups[places[member.id]].add(places[directory.find_student(person).id])
        return dict(groups) if asked else None
