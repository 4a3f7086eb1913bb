"""How the class did on each part, and whether the problem that a student drew made a difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil
from statistics import correlation, fmean, median_low

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.marking import Status
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.grading.rules import ZERO, PartGrade, State
from gamegrader.grader.insight import significance
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.report import Report, one_in, percent, table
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
        header = ["Part", "Answered", "Unmarked", "Mean", *BINS, "Attempts", "Discrimination"]
        blocks: list[Block] = [
            f"{self.handed_in:,} of {self.students:,} students handed in work. "
            "Scores are percentages, before penalties.",
            table(header, map(_part_row, self.parts)),
        ]
        common = [(part, mistake) for part in self.parts for mistake in part.mistakes[:MOST_MISTAKES]]
        if rows := [[part.id, mistake.code, mistake.students, mistake.meaning] for part, mistake in common]:
            blocks += "The commonest mistakes:", table(["Part", "Code", "Students", "Mistake"], rows)
        if rows := [row for comparison in self.comparisons for row in _comparison_rows(comparison)]:
            flagged = ", ".join(f"`{gap.question}`" for gap in self.comparisons if gap.flagged)
            verdict = f"The gap in {flagged} is" if flagged else "No gap is"
            header = ["Question", "Group", "Students", "Mean", "Such a gap by chance", ""]
            blocks += f"Scores by version or by difficulty. {verdict} beyond chance.", table(header, rows)
        return blocks

    def charts(self) -> Charts:
        panels = [
            Panel(f"{p.id}: students", "score, %", [Bar(*bin) for bin in p.distribution.items()])
            for p in self.parts
        ]
        for gap in (gap for gap in self.comparisons if len(gap.groups) <= MOST_VERSIONS_DRAWN):
            bars = [Bar(group.name, round(100 * group.mean), gap.flagged) for group in gap.groups]
            verdict = "gap beyond chance" if gap.flagged else "gap within chance"
            panels.append(Panel(f"{gap.question}: mean score", f"group ({verdict})", bars, "%"))
        return Charts(panels=panels)


def _part_row(part: PartResults) -> list[object]:
    mean = "" if part.mean is None else percent(part.mean)
    charged = sum(part.attempts.values())
    attempts = f"{sum(n * count for n, count in part.attempts.items()) / charged:.1f}" if charged else ""
    discrimination = "" if part.discrimination is None else f"{part.discrimination:.2f}"
    name = f"{part.id} (dropped)" if part.is_dropped else part.id
    return [name, part.answered, part.unmarked, mean, *part.distribution.values(), attempts, discrimination]


def _comparison_rows(gap: Comparison) -> Iterator[list[object]]:
    for index, group in enumerate(gap.groups):
        verdict = ["", ""] if index else [one_in(gap.chance), "flagged" if gap.flagged else ""]
        yield ["" if index else gap.question, group.name, group.students, percent(group.mean), *verdict]


def of_assignment(db: Session, assignment: Assignment) -> Results:
    analysis = _Analysis(ClassWork(db, assignment))
    questions = [question for question in assignment.questions if not question.is_declaration]
    comparisons = list(filter(None, map(analysis.comparison, questions)))
    flagged = significance.beyond_chance({gap.question: gap.chance for gap in comparisons})
    return Results(
        assignment=assignment.slug,
        students=len(analysis.work.members),
        handed_in=len(analysis.grades),
        parts=[analysis.part(question, part) for question in questions for part in question.part_points],
        comparisons=[gap.model_copy(update={"flagged": gap.question in flagged}) for gap in comparisons],
    )


def _earned(graded: PartGrade) -> Fraction:
    """The score that the answers earned, without full credit, floors or penalties."""
    return max((scored.earned for scored in graded.counting), default=ZERO)


def _is_settled(graded: PartGrade) -> bool:
    """Whether no answer awaits a mark. A score that staff set does not tell what such an answer is worth."""
    state = rules.state_of(graded.counting, _earned(graded)) if graded.ruling else graded.state
    return state in (State.MARKED, State.MISSING)


class _Analysis:
    """Statistics over the students who handed in anything. A part that one of them left blank is a 0."""

    def __init__(self, work: ClassWork) -> None:
        self.work, questions = work, work.assignment.questions
        worth = {(q.id, part): float(points) for q in questions for part, points in q.part_points.items()}
        asked = [(q.id, part) for q in questions if not q.is_declaration for part in q.part_points]
        self.dropped = {q for grade in work.grades.values() for q in rules.dropped(grade.student_policy)}
        self.grades: dict[int, Mapping[tuple[int, str], PartGrade]] = {}
        self.points: dict[int, dict[tuple[int, str], float]] = {}
        self.totals: dict[int, float] = {}
        for member_id, grade in work.grades.items():
            if grade.state != State.EXCUSED and any(grade.parts[part].counting for part in asked):
                points = {part: worth[part] * float(_earned(graded)) for part, graded in grade.parts.items()}
                self.grades[member_id], self.points[member_id] = grade.parts, points
                self.totals[member_id] = sum(points[part] for part in points if part[0] not in self.dropped)

    def part(self, question: Question, name: str) -> PartResults:
        part = question.id, name
        grades = {member_id: parts[part] for member_id, parts in self.grades.items()}
        scores = {member_id: _earned(graded) for member_id, graded in grades.items() if _is_settled(graded)}
        bins = Counter(BINS[-1 if score == 1 else ceil(4 * score)] for score in scores.values())
        charged, codes = Counter[int](), Counter[str]()
        for graded in grades.values():
            charged[sum(scored.attempt.handling == Handling.CHARGED for scored in graded.scored)] += 1
            wrong = (scored for scored in graded.scored if scored.status in (Status.WRONG, Status.PARTIAL))
            codes.update(sorted({self.work.code(scored) or "" for scored in wrong}))
        meanings = {"incomplete": "Some are missing.", **problem_type(question.problem).mistakes}
        named = [(code, count) for code, count in codes.most_common() if code in meanings]
        return PartResults(
            id=f"{question.slug}.{name}",
            is_dropped=question.id in self.dropped,
            answered=sum(bool(graded.counting) for graded in grades.values()),
            unmarked=len(grades) - len(scores),
            mean=fmean(scores.values()) if scores else None,
            distribution={label: bins[label] for label in BINS},
            attempts={attempts: count for attempts, count in sorted(charged.items()) if attempts},
            discrimination=self._discrimination(part, scores),
            mistakes=[Mistake(code=code, meaning=meanings[code], students=count) for code, count in named],
        )

    def _discrimination(self, part: tuple[int, str], scores: Mapping[int, Fraction]) -> float | None:
        counts = part[0] not in self.dropped
        # Rounded, so that noise in a constant total is not taken for a spread.
        rest = [round(self.totals[member] - counts * self.points[member][part], 9) for member in scores]
        if len(rest) < FEWEST_TO_CORRELATE or min(len(set(rest)), len(set(scores.values()))) < 2:
            return None
        return correlation(list(map(float, scores.values())), rest)

    def comparison(self, question: Question) -> Comparison | None:
        """Compares the scores on a question's versions, or else on its easier and harder halves."""
        parts = [(question.id, name) for name in question.part_points]
        instances = {
            member_id: instance
            for member_id, grades in self.grades.items()
            if (instance := self.work.instances.get((question.id, member_id)))
            and all(_is_settled(grades[part]) for part in parts)
        }
        if not (instances and (most := float(question.total_points))):
            return None
        difficulties = [instance.difficulty for instance in instances.values()]
        middle = min(median_low(difficulties), max(difficulties) - 1)
        by_version = len({instance.version for instance in instances.values()}) > 1
        scores: dict[tuple[int, str], list[float]] = defaultdict(list)
        for member_id, instance in instances.items():
            half = (1, "harder") if instance.difficulty > middle else (0, "easier")
            group = (instance.version or 0, f"version {instance.version or 0}") if by_version else half
            scores[group].append(sum(self.points[member_id][part] for part in parts) / most)
        if len(scores) < 2:
            return None
        groups = [Group(name=name, students=len(s), mean=fmean(s)) for (_, name), s in sorted(scores.items())]
        chance = significance.chance_of_gap(list(scores.values()))
        return Comparison(question=question.slug, groups=groups, chance=chance)
