"""How alike the class's problems are in difficulty, and how unlike in their answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Document, Table
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Assignment, Course, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.evidence import keys_in_force
from gamegrader.grader.insight.report import Report, percent
from gamegrader.grader.publishing import service
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper

MOST_BARS = 7
MOST_OUTLIERS_SHOWN = 10


class Seat(NamedTuple):
    student_id: str
    difficulty: int
    likeness: str
    keys: Mapping[str, str]


class Overlap(BaseModel):
    distinct: int
    sharing: int = Field(description="Students who have the same one as a classmate.")
    largest_group: int

    @classmethod
    def of(cls, values: Iterable[str]) -> "Overlap":
        groups = Counter(values).values()
        return cls(
            distinct=len(groups),
            sharing=sum(n for n in groups if n > 1),
            largest_group=max(groups, default=0),
        )


class Band(BaseModel):
    least: int
    greatest: int
    students: int


class QuestionFairness(BaseModel):
    id: str
    problem: str
    quartiles: list[int] = Field(description="Of difficulty, from the least to the greatest.")
    bands: list[Band]
    outliers: dict[str, int] = Field(description="By student id: a difficulty far from the class's.")
    instances: Overlap
    answers: dict[str, Overlap] = Field(description="By part, of the model answers.")


class Fairness(Report):
    questions: list[QuestionFairness]

    def document(self) -> Document:
        spread = [
            [
                q.id,
                *map(str, q.quartiles),
                str(len(q.outliers)),
                str(q.instances.distinct),
                str(q.instances.sharing),
            ]
            for q in self.questions
        ]
        answers = [
            [
                f"{q.id}.{part}",
                str(one.distinct),
                str(one.sharing),
                percent(one.largest_group / self.students),
            ]
            for q in self.questions
            for part, one in q.answers.items()
        ]
        outliers = [
            [q.id, student, str(difficulty), str(q.quartiles[2])]
            for q in self.questions
            for student, difficulty in list(q.outliers.items())[:MOST_OUTLIERS_SHOWN]
        ]
        quartiles = "Least", "Lower quartile", "Median", "Upper quartile", "Greatest"
        return [
            f"Difficulty across {self.students:,} students, in each type's own measure:",
            Table(header=["Question", *quartiles, "Outliers", "Instances", "Share one"], rows=spread),
            "Model answers:",
            Table(header=["Part", "Distinct", "Share one", "Have the commonest"], rows=answers),
            *(
                [
                    "The furthest outliers:",
                    Table(header=["Question", "Student", "Difficulty", "Median"], rows=outliers),
                ]
                if outliers
                else ["There are no outliers."]
            ),
        ]

    def charts(self) -> Charts:
        def bar(question: QuestionFairness, band: Band) -> Bar:
            label = str(band.least) if band.least == band.greatest else f"{band.least}–{band.greatest}"
            return Bar(
                label,
                band.students,
                any(band.least <= d <= band.greatest for d in question.outliers.values()),
            )

        return Charts(
            panels=[
                Panel(f"{q.id}: students", "difficulty", [bar(q, b) for b in q.bands]) for q in self.questions
            ]
        )


def of_published(db: Session, assignment: Assignment) -> Fairness:
    members = db.scalars(courses.students(assignment.course)).all()
    issued = assignments.instances(db, assignment.questions)
    known = keys_in_force(db, assignment, issued.values())

    def seats(question: Question) -> Iterator[Seat]:
        for member in members:
            if one := issued.get((question.id, member.id)):
                yield Seat(member.student_id, one.difficulty, one.likeness, known[one.id])

    return _report(assignment.slug, len(members), {q: list(seats(q)) for q in assignment.questions})


def of_file(
    site: Site, course: Course, file: AssignmentFile, progress: Progress, mapper: Mapper = map
) -> Fairness:
    """With the course's own seeds, so these are the instances that publishing it first would give."""
    with site.read() as db:
        members = db.scalars(courses.students(course)).all()
    questions = [Question(**columns) for columns in file.questions]
    allocations = service.deal(
        file, course.secret, [AllocationRequest(one, members) for one in questions], progress, mapper
    )

    def seats(question: Question) -> Iterator[Seat]:
        for member in members:
            drawn = allocations[question.slug].hands[member.id].drawn
            yield Seat(member.student_id, drawn.difficulty, drawn.likeness, drawn.keys)

    return _report(file.settings["slug"], len(members), {q: list(seats(q)) for q in questions})


def fairness_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = service.read_for(db, course, payload["source"].encode())
    report = of_file(site, course, file, progress)
    return lambda _: report.model_dump(mode="json") | {"svg": report.svg().data.decode()}


def _report(slug: str, students: int, seats: Mapping[Question, Sequence[Seat]]) -> Fairness:
    if not students:
        raise Refusal("the course has no students to compare; import a roster first")
    checked = (
        q for q, own in seats.items() if own and not q.is_declaration and set(q.weights) - set(q.rubrics)
    )
    return Fairness(assignment=slug, students=students, questions=[_question(q, seats[q]) for q in checked])


def _question(question: Question, seats: Sequence[Seat]) -> QuestionFairness:
    ordered = sorted(seat.difficulty for seat in seats)
    _, lower, median, upper, _ = quartiles = [ordered[round((len(ordered) - 1) * n / 4)] for n in range(5)]
    # Tukey's fences, kept from closing in where most of the class has one value.
    reach = max(3 * (upper - lower) / 2, 1, median / 10)
    outliers = [seat for seat in seats if not lower - reach <= seat.difficulty <= upper + reach]
    return QuestionFairness(
        id=question.slug,
        problem=question.problem,
        quartiles=quartiles,
        bands=list(_bands(ordered)),
        outliers={
            s.student_id: s.difficulty for s in sorted(outliers, key=lambda s: -abs(s.difficulty - median))
        },
        instances=Overlap.of(seat.likeness for seat in seats),
        answers={
            part: Overlap.of(seat.keys[part] for seat in seats if part in seat.keys)
            for part in question.weights
            if part not in question.rubrics
        },
    )


def _bands(ordered: Sequence[int]) -> Iterator[Band]:
    width = -(-(ordered[-1] - ordered[0] + 1) // MOST_BARS)
    for least in range(ordered[0], ordered[-1] + 1, width):
        inside = sum(least <= difficulty < least + width for difficulty in ordered)
        yield Band(least=least, greatest=least + width - 1, students=inside)
