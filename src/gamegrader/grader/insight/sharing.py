"""Evidence that answers were shared. It is for staff to read, and never changes a grade."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import product
from math import log10
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators import FOLLOW_THROUGH, RIGHT
from gamegrader.generators.documents import Block, Document, printable
from gamegrader.generators.notation import People
from gamegrader.grader.courses.directory import Directory
from gamegrader.grader.db.models import Assignment, Instance
from gamegrader.grader.grading import rules, timing
from gamegrader.grader.grading.rules import ScoredAttempt
from gamegrader.grader.insight import coincidences
from gamegrader.grader.insight.charts import Bar, Charts, Panel
from gamegrader.grader.insight.class_answers import MISTAKEN, ClassAnswers
from gamegrader.grader.insight.coincidences import Coincidence, Part, Work
from gamegrader.grader.insight.report import Report, one_in, table, titles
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

    def document(self, with_ids: bool = False) -> Document:
        flagged = sum(match.flagged for match in self.matches)
        shown = self.matches[: flagged + UNFLAGGED_SHOWN]
        blocks: list[Block] = [
            f"Of {self.students:,} students, {len(self.matches):,} gave a wrong answer that is right for a "
            f"classmate. For {flagged:,} of them that is beyond chance. It is a reason to ask, not proof, "
            "and no grade changes."
        ]
        if shown:
            header = ["Student", "Right for", "By chance", "Flagged", "Declared a group"]
            answers = (row for match in shown for row in self._answer_rows(match, with_ids))
            blocks += table(header, map(_match_row, shown)), "## Their answers"
            blocks.append(table(["Student", "Part", "Answer", "Sent", "Classmate sent it"], answers))
        return blocks

    def charts(self) -> Charts:
        def band(match: Match) -> str:
            return ODDS[min(int(-log10(max(match.chance, 1e-9))), len(ODDS) - 1)]

        counts, flagged = Counter(map(band, self.matches)), {band(m) for m in self.matches if m.flagged}
        bars = [Bar(label, counts[label], label in flagged) for label in ODDS]
        return Charts(panels=[Panel("Students who match a classmate", "Odds against chance", bars)])

    def _answer_rows(self, match: Match, with_ids: bool) -> Iterator[list[str]]:
        for shared in match.answers:
            text = printable(shared.answer[:LONGEST_ANSWER_SHOWN])
            if len(shared.answer) > LONGEST_ANSWER_SHOWN:
                text += "…"
            sent = shared.sent_at, shared.classmate_sent_at
            shown = (times.local(at, self.timezone) if at else "" for at in sent)
            yield [_person(match.student, match.name), self.name(shared.part, with_ids), text, *shown]


def _person(student_id: str, name: str) -> str:
    return f"{name} ({student_id})" if name else student_id


def _match_row(match: Match) -> list[str]:
    classmate = _person(match.classmate, match.classmate_name)
    if match.others:
        classmate += f" and {match.others} more"
    who = _person(match.student, match.name)
    return [who, classmate, one_in(match.chance), "yes" if match.flagged else "no", match.declared_group]


def of_assignment(db: Session, assignment: Assignment) -> Sharing:
    analysis = _Analysis(db, assignment)
    works, timezone = list(map(analysis.work, range(len(analysis.members)))), assignment.course.timezone
    matches = list(map(analysis.match, coincidences.find(works, analysis.groups or {})))
    return Sharing(
        assignment=assignment.slug,
        students=len(works),
        titles=titles(assignment.questions),
        timezone=timezone,
        matches=matches,
    )


class _Analysis(ClassAnswers):
    """Turns the class's work into the input of `coincidences`, and its output into matches.

    As there, a student is their index in `members`.
    """

    def __init__(self, db: Session, assignment: Assignment) -> None:
        super().__init__(db, assignment)
        self.parts = {
            Part(question.owner, f"{question.slug}.{name}"): (question.id, name)
            for question in assignment.questions
            for name in question.weights
            if not question.is_declaration and name not in question.rubrics
        }
        self.policies = [timing.policy_for(self.policy, student) for student in self.students]
        self.groups = self._declared_groups()

    def work(self, student: int) -> Work:
        member_id, questions = self.students[student].id, self.students[student].work
        keys, right, wrong = dict[Part, str](), defaultdict(set), defaultdict(set)
        for part, (question_id, name) in self.parts.items():
            if not (instance := self.issued.get((question_id, member_id))):
                continue
            if (key := self.keys[instance.id].get(name)) is not None:
                keys[part] = key
            # Most answers read as the student's own key, which says nothing more, so they are not graded.
            if {self.readings.get(a.id) for a in questions[question_id].attempts.get(name, ())} <= {key}:
                continue
            for scored, text in self._answers(student, question_id, name):
                if text != key and (code := self.code(scored)):
                    if code == RIGHT.code:
                        right[part].add(text)
                    # Someone who copies a whole question earns follow-through on its later parts.
                    elif code == FOLLOW_THROUGH.code or scored.status in MISTAKEN:
                        wrong[part].add(text)
        return Work(keys, dict(right), {part: sorted(texts) for part, texts in wrong.items()})

    def match(self, coincidence: Coincidence) -> Match:
        pair = coincidence.student, coincidence.classmate
        student, classmate = (self.members[index] for index in pair)
        named = [b in (self.groups or {}).get(a, ()) for a, b in (pair, pair[::-1])]
        declared = ("neither", "student", "classmate", "both")[named[0] + 2 * named[1]]
        answers = []
        for part, text in coincidence.answers.items():
            sent, theirs = (self._first_sent(index, part, text) for index in pair)
            answers.append(SharedAnswer(part=part.name, answer=text, sent_at=sent, classmate_sent_at=theirs))
        fields = coincidence._asdict() | {"student": student.student_id, "name": student.name}
        fields |= {"classmate": classmate.student_id, "classmate_name": classmate.name, "answers": answers}
        fields["declared_group"] = "not asked" if self.groups is None else declared
        return Match.model_validate(fields)

    def _answers(self, student: int, question_id: int, name: str) -> list[tuple[ScoredAttempt, str]]:
        facts, question = self.students[student], self.policy.questions[question_id]
        tried = rules.score_attempts(self.policy, self.policies[student], facts, question, name)
        return [(scored, text) for scored in tried if (text := self.readings.get(scored.attempt.id))]

    def _first_sent(self, student: int, part: Part, text: str) -> datetime | None:
        same = (scored for scored, answer in self._answers(student, *self.parts[part]) if answer == text)
        return min(filter(None, (scored.attempt.received_at for scored in same)), default=None)

    def _declared_groups(self) -> dict[int, set[int]] | None:
        """Whom each student has ever named. None if nobody was asked."""
        declarations = {question.id for question in self.assignment.questions if question.is_declaration}
        samples = {name[0]: row for name, row in self.issued.items() if name[0] in declarations}
        asked = {
            (instance.question_id, name): notation
            for instance in (self.db.get_one(Instance, row.id) for row in samples.values())
            for name in instance.question.weights
            if isinstance(notation := instance.load().ask(name).notation, People)
        }
        if not asked:
            return None
        indexes = {student.id: index for index, student in enumerate(self.students)}
        directory, groups = Directory(self.db, self.assignment.course), defaultdict(set)
        for index, (part, notation) in product(indexes.values(), asked.items()):
            for person in (name for _, text in self._answers(index, *part) for name in notation.read(text)):
                with suppress(NotFound):
                    groups[index].add(indexes[directory.find_student(person).id])
        return dict(groups)
