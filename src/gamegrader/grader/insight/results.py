"""How the class did on each part, and whether the problem that a student drew made a difference."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from math import ceil
from statistics import correlation, fmean, median_low

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.documents.blocks import Writing
from gamegrader.grader.assignments.pools import by_pool
from gamegrader.grader.db.models import Assignment, Question
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.grading.facts import Handling
from gamegrader.grader.grading.rules import ZERO, PartGrade, State
from gamegrader.grader.insight import significance
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.class_answers import MISTAKEN, ClassAnswers
from gamegrader.grader.insight.report import Report, one_in, percent, table, titles
from gamegrader.grader.publishing import definition
from gamegrader.grader.support.problem_types import problem_type

BINS = "0", "≤25", "≤50", "≤75", "<100", "100"
MOST_MISTAKES = 3
MOST_VERSIONS_DRAWN = 10
FEWEST_TO_CORRELATE = 5

_CHARGED, _SETTLED = Handling.CHARGED, (State.MARKED, State.MISSING)


class Mistake(BaseModel):
    code: str
    meaning: str
    students: int
    repeated_by: int = Field(description="Those who made it more than once.")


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
    question: str = Field(description="Or a pool.")
    groups: list[Group] = Field(description="A pool's questions, versions, or easier and harder instances.")
    chance: float = Field(description="Of so wide a gap if the groups did not matter.")
    flagged: bool = False


class Results(Report):
    handed_in: int
    parts: list[PartResults]
    comparisons: list[Comparison]

    def document(self, with_ids: bool = False) -> Document:
        name = partial(self.name, with_ids=with_ids)
        bins = (f"{bin}%" for bin in BINS)
        header = ["Part", "Mean", "Answered", "Unmarked", *bins, "Attempts", "Discrimination"]
        blocks: list[Block] = [
            "## Scores",
            f"{self.handed_in:,} of {self.students:,} students handed in work. Scores are before penalties.",
            table(header, (_part_row(part, name(part.id)) for part in self.parts)),
        ]
        if mistakes := [
            [name(part.id), *[m.code] * with_ids, m.students, m.repeated_by, m.meaning.replace("`", "")]
            for part in self.parts
            for m in part.mistakes[:MOST_MISTAKES]
        ]:
            header = ["Part", *["Code"] * with_ids, "Students", "More than once", "Mistake"]
            blocks += "## The commonest mistakes", table(header, mistakes)
        return [*blocks, *compared("Scores by version, difficulty or pool", self.comparisons, name)]

    def charts(self) -> Charts:
        panels = [
            Panel(self.name(p.id), "Students by score, in %", [Bar(*bin) for bin in p.distribution.items()])
            for p in self.parts
        ]
        for gap in (gap for gap in self.comparisons if len(gap.groups) <= MOST_VERSIONS_DRAWN):
            bars = [Bar(group.name, round(100 * group.mean), gap.flagged) for group in gap.groups]
            verdict = "beyond chance" if gap.flagged else "within chance"
            panels.append(Panel(self.name(gap.question), f"Mean score: the gap is {verdict}", bars, "%"))
        return Charts(panels=panels)


def _part_row(part: PartResults, name: str) -> list[object]:
    mean = "" if part.mean is None else percent(part.mean)
    charged = sum(part.attempts.values())
    attempts = f"{sum(n * count for n, count in part.attempts.items()) / charged:.1f}" if charged else ""
    discrimination = "" if part.discrimination is None else f"{part.discrimination:.2f}"
    name = f"{name} (dropped)" if part.is_dropped else name
    return [name, mean, part.answered, part.unmarked, *part.distribution.values(), attempts, discrimination]


def compared(title: str, comparisons: Sequence[Comparison], name: Callable[[str], str]) -> Document:
    if not (rows := [row for gap in comparisons for row in _comparison_rows(gap, name)]):
        return []
    flagged = ", ".join(f"“{name(gap.question)}”" for gap in comparisons if gap.flagged)
    verdict = f"The gap in {flagged} is" if flagged else "No gap is"
    header = ["Question", "Group", "Students", "Mean", "Such a gap by chance", "Flagged"]
    return [f"## {title}", Writing(text=f"{verdict} beyond chance."), table(header, rows)]


def _comparison_rows(gap: Comparison, name: Callable[[str], str]) -> Iterator[list[object]]:
    for index, group in enumerate(gap.groups):
        verdict = ["", ""] if index else [one_in(gap.chance), "yes" if gap.flagged else "no"]
        yield [
            "" if index else name(gap.question),
            name(group.name),
            group.students,
            percent(group.mean),
            *verdict,
        ]


def of_assignment(db: Session, assignment: Assignment) -> Results:
    analysis = _Analysis(ClassAnswers(db, assignment))
    questions = [question for question in assignment.questions if not question.is_declaration]
    groups = {q.slug: analysis.groups(q) for q in questions if not q.mastery}
    groups |= {name: analysis.pool_groups(pool) for name, pool in by_pool(questions).items()}
    compared = {name: each for name, each in groups.items() if len(each) > 1}
    chances = significance.chances_of_gaps({slug: [*groups.values()] for slug, groups in compared.items()})
    flagged = significance.beyond_chance(chances)
    return Results(
        assignment=assignment.slug,
        students=len(analysis.work.members),
        titles=titles(questions),
        handed_in=len(analysis.member_ids),
        parts=[analysis.part(question, part) for question in questions for part in question.part_points],
        comparisons=[
            Comparison(
                question=slug,
                groups=[
                    Group(name=name, students=len(s), mean=fmean(s))
                    for (_, name), s in sorted(groups.items())
                ],
                chance=chances[slug],
                flagged=slug in flagged,
            )
            for slug, groups in compared.items()
        ],
    )


def _earned(graded: PartGrade) -> Fraction:
    """The score that the answers earned, without full credit, floors or penalties."""
    if graded.mastery:
        return graded.mastery.share
    if len(graded.counting) == 1:
        return graded.counting[0].earned
    return max([scored.earned for scored in graded.counting], default=ZERO)


def _is_settled(graded: PartGrade) -> bool:
    """Whether no answer awaits a mark. A score that staff set does not tell what such an answer is worth."""
    return (rules.state_of(graded.counting, _earned(graded)) if graded.ruling else graded.state) in _SETTLED


class _Column:
    """One part's results, in lists that have an item for each student who handed in anything."""

    def __init__(self, grades: Sequence[PartGrade], worth: float) -> None:
        self.grades = grades
        self.is_settled = list(map(_is_settled, grades))
        # As pairs of whole numbers, which are far quicker to count and divide than Fractions.
        self.ratios = [_earned(graded).as_integer_ratio() for graded in grades]
        self.scores = [top / bottom for top, bottom in self.ratios]
        self.points = [worth * score for score in self.scores]


class _Analysis:
    """Statistics over the students who handed in anything. A part that one of them left blank is a 0."""

    def __init__(self, work: ClassAnswers) -> None:
        self.work, questions = work, work.assignment.questions
        asked = [(q.id, part) for q in questions if not q.is_declaration for part in q.part_points]
        self.dropped: set[int | None] = set()
        grades = {}
        for student in work.students:
            student_policy = timing.policy_for(work.policy, student)
            self.dropped |= rules.dropped(student_policy)
            parts = rules.grade_parts(work.policy, student_policy, student)
            if not rules.is_excused(student_policy) and any(parts[part].counting for part in asked):
                grades[student.id] = parts
        self.member_ids = list(grades)
        worth = {(q.id, part): float(points) for q in questions for part, points in q.part_points.items()}
        self.columns = {part: _Column([row[part] for row in grades.values()], worth[part]) for part in worth}
        kept = [column.points for part, column in self.columns.items() if part[0] not in self.dropped]
        self.totals: list[float] = list(map(sum, zip(*kept, strict=True))) or [0.0] * len(grades)

    def part(self, question: Question, name: str) -> PartResults:
        column = self.columns[question.id, name]
        scores = list(compress(column.scores, column.is_settled))
        bins = dict.fromkeys(BINS, 0)
        for ratio, students in Counter(compress(column.ratios, column.is_settled)).items():
            bins[BINS[-1 if (score := Fraction(*ratio)) == 1 else ceil(4 * score)]] += students
        charged, codes, repeats = self._attempts(column.grades)
        meanings = self._meanings(question) if codes else {}
        named = [(code, count) for code, count in codes.most_common() if code in meanings]
        return PartResults(
            id=f"{question.slug}.{name}",
            is_dropped=question.id in self.dropped,
            answered=sum(bool(graded.counting) for graded in column.grades),
            unmarked=sum(graded.state != State.NOT_ASKED for graded in column.grades) - len(scores),
            mean=fmean(scores) if scores else None,
            distribution=bins,
            attempts={attempts: count for attempts, count in sorted(charged.items()) if attempts},
            discrimination=self._discrimination(column, scores, question.id not in self.dropped),
            mistakes=[
                Mistake(code=code, meaning=meanings[code], students=count, repeated_by=repeats[code])
                for code, count in named
            ],
        )

    def _meanings(self, question: Question) -> dict[str, str]:
        kind, rulings = problem_type(question.problem), self.work.policy.rulings.get(None, ())
        meanings = {"incomplete": "Some are missing.", **kind.mistakes}
        for _, version in definition.corrected_versions(question, rulings) if kind.key_fields else ():
            meanings |= kind.model_validate(version).own_mistakes()
        return meanings

    def _attempts(self, grades: Iterable[PartGrade]) -> tuple[Counter[int], Counter[str], Counter[str]]:
        """Students by how many attempts they were charged, by each mistake made, and by each made again."""
        charges, codes, repeats = [], [], list[str]()
        for graded in grades:
            charged = [scored for scored in graded.scored if scored.attempt.handling == _CHARGED]
            charges.append(len(charged))
            if mistaken := [scored for scored in graded.scored if scored.status in MISTAKEN]:
                codes += sorted({self.work.code(scored) or "" for scored in mistaken})
                made = [self.work.code(scored) or "" for scored in charged if scored.status in MISTAKEN]
                repeats += {code for code in made if made.count(code) > 1}
        return Counter(charges), Counter(codes), Counter(repeats)

    def _discrimination(self, column: _Column, scores: Sequence[float], counts: bool) -> float | None:
        settled = compress(zip(self.totals, column.points, strict=True), column.is_settled)
        # Rounded, so that noise in a constant total is not taken for a spread.
        rounded = cache(partial(round, ndigits=9))
        rest = [rounded(total - counts * points) for total, points in settled]
        if len(rest) < FEWEST_TO_CORRELATE or min(len(set(rest)), len(set(scores))) < 2:
            return None
        return correlation(scores, rest)

    def _settled(self, question: Question) -> Iterator[tuple[int, float]]:
        """The member id and points of each student who was asked it, and awaits no mark on it."""
        columns = [self.columns[question.id, name] for name in question.part_points]
        points = map(sum, zip(*(column.points for column in columns), strict=True))
        is_settled = map(all, zip(*(column.is_settled for column in columns), strict=True))
        return compress(zip(self.member_ids, points, strict=True), is_settled)

    def pool_groups(self, pool: Sequence[Question]) -> dict[tuple[int, str], list[float]]:
        most = float(pool[0].total_points)
        scores = {
            (q.position, q.slug): [earned / most for _, earned in self._settled(q)] for q in pool if most
        }
        return {name: each for name, each in scores.items() if each}

    def groups(self, question: Question) -> dict[tuple[int, str], list[float]]:
        """By rank and name, the scores on a question's versions, or else on its easier and harder halves."""
        drawn = [
            (instance.version, instance.difficulty, earned)
            for member_id, earned in self._settled(question)
            if (instance := self.work.issued.get((question.id, member_id)))
        ]
        if not (drawn and (most := float(question.total_points))):
            return {}
        versions, difficulties, _ = zip(*drawn, strict=True)
        middle, by_version = min(median_low(difficulties), max(difficulties) - 1), len(set(versions)) > 1
        scores: dict[tuple[int, str], list[float]] = defaultdict(list)
        for version, difficulty, earned in drawn:
            half = (1, "harder") if difficulty > middle else (0, "easier")
            scores[(version or 0, f"version {version or 0}") if by_version else half].append(earned / most)
        return scores
