"""How the class did on each part, and whether the problem that a student drew made a difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil
from statistics import correlation, fmean, median_low

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.marking import Status
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.grading.rules import ZERO, PartGrade, State
from gamegrader.grader.insight import gaps
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.evidence import Evidence
from gamegrader.grader.insight.report import Report, one_in, percent
from gamegrader.grader.support.problem_types import problem_type

BINS = "0", "≤25", "≤50", "≤75", "<100", "100"
MOST_MISTAKES = 3
MOST_VERSIONS_DRAWN = 10
FEWEST_TO_CORRELATE = 5


class Mistake(BaseModel):
    code: str
    meaning: str
    students: int


class PartResults(BaseModel):
    id: str
    is_dropped: bool = Field(description="Whether its question was dropped from the total.")
    answered: int
    unmarked: int = Field(description="Students who await a worker or staff, and are left out.")
    mean: float | None = Field(description="A share of the part's points, before penalties.")
    distribution: dict[str, int] = Field(description="Students, by their percentage.")
    attempts: dict[int, int] = Field(description="Students, by the attempts that they were charged.")
    discrimination: float | None = Field(description="The correlation with the rest of the assignment.")
    mistakes: list[Mistake] = Field(description="In any attempt, commonest first.")


class Group(BaseModel):
    name: str
    students: int
    mean: float


class Comparison(BaseModel):
    question: str
    groups: list[Group] = Field(description="Its versions, or its easier and its harder instances.")
    chance: float = Field(description="Of so wide a gap if the groups did not matter.")
    flagged: bool = False


class Results(Report):
    handed_in: int
    parts: list[PartResults]
    comparisons: list[Comparison]

    def document(self) -> Document:
        blocks: list[Block] = [
            f"{self.handed_in:,} of {self.students:,} students handed in work. "
            "Scores are percentages, before penalties.",
            Table(
                header=["Part", "Answered", "Unmarked", "Mean", *BINS, "Attempts", "Discrimination"],
                rows=list(map(_row, self.parts)),
            ),
        ]
        if mistakes := [
            [p.id, m.code, str(m.students), m.meaning] for p in self.parts for m in p.mistakes[:MOST_MISTAKES]
        ]:
            blocks += (
                "The commonest mistakes:",
                Table(header=["Part", "Code", "Students", "Mistake"], rows=mistakes),
            )
        if compared := [row for comparison in self.comparisons for row in _compared(comparison)]:
            flagged = ", ".join(f"`{one.question}`" for one in self.comparisons if one.flagged)
            verdict = f"The gap in {flagged} is" if flagged else "No gap is"
            blocks += (
                f"Scores by version or by difficulty. {verdict} beyond chance.",
                Table(
                    header=["Question", "Group", "Students", "Mean", "Such a gap by chance", ""],
                    rows=compared,
                ),
            )
        return blocks

    def charts(self) -> Charts:
        panels = [
            Panel(f"{p.id}: students", "score, %", [Bar(*bin) for bin in p.distribution.items()])
            for p in self.parts
        ]
        for one in (one for one in self.comparisons if len(one.groups) <= MOST_VERSIONS_DRAWN):
            bars = [Bar(group.name, round(100 * group.mean), one.flagged) for group in one.groups]
            verdict = "gap beyond chance" if one.flagged else "gap within chance"
            panels.append(Panel(f"{one.question}: mean score", f"group ({verdict})", bars, "%"))
        return Charts(panels=panels)


def _row(part: PartResults) -> list[str]:
    mean = "" if part.mean is None else percent(part.mean)
    charged = sum(part.attempts.values())
    attempts = f"{sum(n * count for n, count in part.attempts.items()) / charged:.1f}" if charged else ""
    discrimination = "" if part.discrimination is None else f"{part.discrimination:.2f}"
    counts = map(str, part.distribution.values())
    name = f"{part.id} (dropped)" if part.is_dropped else part.id
    return [name, str(part.answered), str(part.unmarked), mean, *counts, attempts, discrimination]


def _compared(one: Comparison) -> Iterator[list[str]]:
    for place, group in enumerate(one.groups):
        verdict = ["", ""] if place else [one_in(one.chance), "flagged" if one.flagged else ""]
        yield ["" if place else one.question, group.name, str(group.students), percent(group.mean), *verdict]


def of_assignment(db: Session, assignment: Assignment) -> Results:
    analysis = _Analysis(Evidence(db, assignment))
    questions = [question for question in assignment.questions if not question.is_declaration]
    comparisons = list(filter(None, map(analysis.comparison, questions)))
    flagged = gaps.beyond_chance({one.question: one.chance for one in comparisons})
    return Results(
        assignment=assignment.slug,
        students=len(analysis.evidence.members),
        handed_in=len(analysis.grades),
        parts=[analysis.part(question, part) for question in questions for part in question.part_points],
        comparisons=[one.model_copy(update={"flagged": one.question in flagged}) for one in comparisons],
    )


def _earned(graded: PartGrade) -> Fraction:
    """What the work earned. Full credit, a floor or a penalty says nothing about the problem."""
    return max((one.earned for one in graded.counting), default=ZERO)


def _is_settled(graded: PartGrade) -> bool:
    """A score that staff set does not say what an unmarked answer is worth."""
    state = rules.state_of(graded.counting, _earned(graded)) if graded.ruling else graded.state
    return state in (State.MARKED, State.MISSING)


class _Analysis:
    """Of those who handed in anything. A part that one of them left blank is a 0."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.worth = {(q.id, p): w for q in evidence.assignment.questions for p, w in q.part_points.items()}
        asked = {question.id for question in evidence.assignment.questions if not question.is_declaration}
        self.grades: dict[int, Mapping[tuple[int, str], PartGrade]] = {
            member_id: grade.parts
            for member_id, grade in evidence.grades.items()
            if grade.state != State.EXCUSED
            and any(one.counting for (q, _), one in grade.parts.items() if q in asked)
        }
        self.points = {
            member_id: {part: float(self.worth[part]) * float(_earned(one)) for part, one in parts.items()}
            for member_id, parts in self.grades.items()
        }
        self.dropped = {one for grade in evidence.grades.values() for one in rules.dropped(grade.terms)}
        self.totals = {
            member_id: sum(own for (question_id, _), own in points.items() if question_id not in self.dropped)
            for member_id, points in self.points.items()
        }

    def part(self, question: Question, name: str) -> PartResults:
        part = question.id, name
        graded = {member_id: parts[part] for member_id, parts in self.grades.items()}
        scores = {member_id: _earned(one) for member_id, one in graded.items() if _is_settled(one)}
        bins = Counter(BINS[-1 if score == 1 else ceil(4 * score)] for score in scores.values())
        charged = (sum(j.attempt.handling == Handling.CHARGED for j in one.judged) for one in graded.values())
        codes = Counter(
            code
            for one in graded.values()
            for code in sorted(
                {
                    self.evidence.code(j) or ""
                    for j in one.judged
                    if j.status in (Status.WRONG, Status.PARTIAL)
                }
            )
        )
        meanings = {"incomplete": "Some are missing.", **problem_type(question.problem).mistakes}
        return PartResults(
            id=f"{question.slug}.{name}",
            is_dropped=question.id in self.dropped,
            answered=sum(bool(one.counting) for one in graded.values()),
            unmarked=len(graded) - len(scores),
            mean=fmean(scores.values()) if scores else None,
            distribution={label: bins[label] for label in BINS},
            attempts=dict(sorted(Counter(filter(None, charged)).items())),
            discrimination=self._discrimination(part, scores),
            mistakes=[
                Mistake(code=c, meaning=meanings[c], students=n)
                for c, n in codes.most_common()
                if c in meanings
            ],
        )

    def _discrimination(self, part: tuple[int, str], scores: Mapping[int, Fraction]) -> float | None:
        counts = part[0] not in self.dropped
        # Rounded, so that noise in a constant total is not taken for a spread.
        rest = [round(self.totals[one] - counts * self.points[one][part], 9) for one in scores]
        if len(rest) < FEWEST_TO_CORRELATE or min(len(set(rest)), len(set(scores.values()))) < 2:
            return None
        return correlation(list(map(float, scores.values())), rest)

    def comparison(self, question: Question) -> Comparison | None:
        parts = [(question.id, name) for name in question.part_points]
        most = float(question.total_points)
        instances = {
            member_id: instance
            for member_id, own in self.grades.items()
            if most
            and (instance := self.evidence.issued.get((question.id, member_id)))
            and all(_is_settled(own[p]) for p in parts)
        }
        if not instances:
            return None
        middle = median_low(instance.difficulty for instance in instances.values())
        middle -= middle == max(instance.difficulty for instance in instances.values())
        by_version = len({instance.version for instance in instances.values()}) > 1
        groups: dict[tuple[int, str], list[float]] = defaultdict(list)
        for member_id, instance in instances.items():
            half = (1, "harder") if instance.difficulty > middle else (0, "easier")
            group = (instance.version or 0, f"version {instance.version or 0}") if by_version else half
            groups[group].append(sum(self.points[member_id][part] for part in parts) / most)
        if len(groups) < 2:
            return None
        return Comparison(
            question=question.slug,
            groups=[
                Group(name=name, students=len(own), mean=fmean(own))
                for (_, name), own in sorted(groups.items())
            ],
            chance=gaps.chance_of_gap(list(groups.values())),
        )
