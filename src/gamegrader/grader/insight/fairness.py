"""How alike the class's problems are in difficulty, and how unlike in their answers."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Document
from gamegrader.grader.assignments import pools
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.models import Assignment, Course, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.insight import results
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.report import Report, percent, table, titles
from gamegrader.grader.publishing import service
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.process_pool import Mapper

MOST_BARS = 7
MOST_OUTLIERS_SHOWN = 10


class Issued(NamedTuple):
    """What the report needs of one student's instance."""

    difficulty: int
    likeness: str
    keys: Mapping[str, str]


class Overlap(BaseModel):
    distinct: int
    sharing: int = Field(description="Students who have the same one as a classmate.")
    largest_group: int

    @classmethod
    def of(cls, values: Iterable[str]) -> "Overlap":
        sizes = Counter(values).values()
        sharing = sum(size for size in sizes if size > 1)
        return cls(distinct=len(sizes), sharing=sharing, largest_group=max(sizes, default=0))


class Band(BaseModel):
    least: int
    greatest: int
    students: int


class QuestionFairness(BaseModel):
    id: str
    problem: str
    pool: str | None
    students: int = Field(description="How many were given it.")
    quartiles: list[int] = Field(description="Of difficulty, from the least to the greatest.")
    bands: list[Band]
    outliers: dict[str, int] = Field(description="By student id: a difficulty far from the class's.")
    instances: Overlap
    answers: dict[str, Overlap] = Field(description="By part, of the model answers.")


class Fairness(Report):
    questions: list[QuestionFairness]
    pools: list[results.Comparison] = Field([], description="The scores on each one's questions, so far.")

    def document(self, with_ids: bool = False) -> Document:
        spread, answers, outliers = [], [], []
        for q in self.questions:
            name = self.name(q.id, with_ids)
            spread.append([name, *q.quartiles, len(q.outliers), q.instances.distinct, q.instances.sharing])
            for part, overlap in q.answers.items():
                commonest = percent(overlap.largest_group / q.students)
                answers.append(
                    [self.name(f"{q.id}.{part}", with_ids), overlap.distinct, overlap.sharing, commonest]
                )
            for student, difficulty in list(q.outliers.items())[:MOST_OUTLIERS_SHOWN]:
                outliers.append([name, student, difficulty, q.quartiles[2]])
        quartiles = "Least", "Lower quartile", "Median", "Upper quartile", "Greatest"
        furthest = table(["Question", "Student", "Difficulty", "Median"], outliers)
        name_of = partial(self.name, with_ids=with_ids)
        dealt = [
            [name_of(q.pool), name_of(q.id), q.students, q.quartiles[2]] for q in self.questions if q.pool
        ]
        in_pools = "## Pools", table(["Pool", "Question", "Students", "Median difficulty"], dealt)
        return [
            "## Difficulty",
            f"Across {self.students:,} students, in each type's own measure of the work needed.",
            table(["Question", *quartiles, "Outliers", "Instances", "Share one"], spread),
            "## Model answers",
            table(["Part", "Distinct", "Share one", "Have the commonest"], answers),
            *(("## The furthest outliers", furthest) if outliers else ("There are no outliers.",)),
            *(in_pools if dealt else ()),
            *results.compared("Scores on the questions of a pool", self.pools, name_of),
        ]

    def charts(self) -> Charts:
        return Charts(
            panels=[Panel(self.name(q.id), "Students by difficulty", [*_bars(q)]) for q in self.questions]
        )


def _bars(question: QuestionFairness) -> Iterator[Bar]:
    for band in question.bands:
        label = str(band.least) if band.least == band.greatest else f"{band.least}–{band.greatest}"
        has_outlier = any(band.least <= value <= band.greatest for value in question.outliers.values())
        yield Bar(label, band.students, has_outlier)


def of_published(db: Session, assignment: Assignment) -> Fairness:
    work = ClassWork(db, assignment)
    issued: dict[int, dict[int, Issued]] = defaultdict(dict)
    for (question_id, member_id), row in work.issued.items():
        issued[question_id][member_id] = Issued(row.difficulty, row.likeness, work.keys[row.id])
    report = _report(assignment.slug, assignment.questions, work.members, lambda q: issued[q.id])
    if names := pools.by_pool(assignment.questions):
        # Each type has its own measure of difficulty, so only scores can compare them.
        report.pools = [
            gap for gap in results.of_assignment(db, assignment).comparisons if gap.question in names
        ]
    return report


def of_file(
    site: Site, course: Course, file: AssignmentFile, progress: Progress, mapper: Mapper = map
) -> Fairness:
    """The report for an unpublished file. It uses the course's seeds, so publishing gives these instances."""
    with site.read() as db:
        members = db.scalars(courses.students(course)).all()
    questions = [Question(**columns) for columns in file.questions]
    requests = pools.first_requests(course.secret, file.settings["slug"], questions, members)
    allocations = service.allocate(file, course.secret, requests, progress, mapper)

    def issued(question: Question) -> dict[int, Issued]:
        drawn = {member_id: each.solved for member_id, each in allocations[question.slug].instances.items()}
        return {member_id: Issued(s.difficulty, s.likeness, s.keys) for member_id, s in drawn.items()}

    return _report(file.settings["slug"], questions, members, issued)


def fairness_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        course = db.get_one(Course, payload["course"])
        file = service.read_for(db, course, payload["source"].encode())
    report = of_file(site, course, file, progress)
    return lambda _: report.model_dump(mode="json") | {"svg": report.svg().data.decode()}


def _report(
    slug: str,
    questions: Sequence[Question],
    members: Sequence[Member],
    issued: Callable[[Question], Mapping[int, Issued]],
) -> Fairness:
    """`issued` gives a question's instances by member id."""
    if not members:
        raise Refusal("the course has no students to compare; import a roster first")
    reports, student_ids = [], {member.id: member.student_id for member in members}
    for question in questions:
        by_member = issued(question)
        instances = {name: by_member[number] for number, name in student_ids.items() if number in by_member}
        parts = [part for part in question.weights if part not in question.rubrics]
        if instances and parts and not question.is_declaration:
            reports.append(_question(question, parts, instances))
    return Fairness(assignment=slug, students=len(members), titles=titles(questions), questions=reports)


def _question(question: Question, parts: Sequence[str], by_student: Mapping[str, Issued]) -> QuestionFairness:
    instances = by_student.values()
    ordered = sorted(instance.difficulty for instance in instances)
    _, lower, median, upper, _ = quartiles = [ordered[round((len(ordered) - 1) * n / 4)] for n in range(5)]
    # Tukey's fences, kept from closing in where most of the class has one value.
    reach = max(3 * (upper - lower) / 2, 1, median / 10)
    outliers = [
        (name, i.difficulty)
        for name, i in by_student.items()
        if not lower - reach <= i.difficulty <= upper + reach
    ]
    return QuestionFairness(
        id=question.slug,
        problem=question.problem,
        pool=question.pool or None,
        students=len(by_student),
        quartiles=quartiles,
        bands=list(_bands(ordered)),
        outliers=dict(sorted(outliers, key=lambda pair: -abs(pair[1] - median))),
        instances=Overlap.of(instance.likeness for instance in instances),
        answers={part: Overlap.of(i.keys[part] for i in instances if part in i.keys) for part in parts},
    )


def _bands(ordered: Sequence[int]) -> Iterator[Band]:
    width = -(-(ordered[-1] - ordered[0] + 1) // MOST_BARS)
    for least in range(ordered[0], ordered[-1] + 1, width):
        inside = bisect_left(ordered, least + width) - bisect_left(ordered, least)
        yield Band(least=least, greatest=least + width - 1, students=inside)
