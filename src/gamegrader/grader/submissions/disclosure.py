"""How much of their marks a student may see yet. Feedback must not hand out the key."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy.orm import Session

from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import Status
from gamegrader.generators.notation import Prose
from gamegrader.grader.db.models import Answer, Assignment, Instance, Mark, Member, Question, Submission
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import explanations, rules
from gamegrader.grader.grading.facts import MARKED, ByHand, Handling, Marked, Student
from gamegrader.grader.grading.rules import ZERO, Judged, PartGrade, State
from gamegrader.grader.submissions import merging
from gamegrader.grader.submissions.solutions import find_or_request, note_key_seen
from gamegrader.grader.submissions.student_work import StudentAssignment, StudentQuestion
from gamegrader.grader.submissions.views import (
    AnswerView,
    AssignmentSummary,
    AssignmentView,
    PartView,
    QuestionView,
    Receipt,
    Rendered,
    RubricItemView,
    SolutionView,
)
from gamegrader.grader.support.errors import Forbidden, still_being_made
from gamegrader.grader.support.times import now

_OWN = [handling for handling in Handling if handling != Handling.ENTERED]
_LEFT_OUT = Rendered(text="", html="")


def summaries(
    db: Session, published: Sequence[Assignment], student: Member | None
) -> list[AssignmentSummary]:
    def terms(assignment: Assignment) -> rules.StudentPolicy | None:
        if not student:
            return None
        return rules.terms(loading.policy(db, assignment), Student(student.id, student.section, {}))

    return [AssignmentSummary.of(assignment, terms(assignment)) for assignment in published]


def assignment_view(db: Session, assignment: Assignment, student: Member, for_staff: bool) -> AssignmentView:
    return view_of(StudentAssignment(db, assignment, student), for_staff)


def view_of(
    sheet: StudentAssignment, for_staff: bool, only: str | None = None, statements: bool = True
) -> AssignmentView:
    """With `only`, it lists just that question, though its totals are of them all."""
    assignment, student = sheet.assignment, sheet.member
    disclosures = [Disclosure(record, for_staff) for record in sheet.records.values()]
    questions = [d.question(statements) for d in disclosures if only in (None, d.record.question.slug)]
    own = sheet.terms
    shown = {
        (d.record.question.id, part): d.shown_grade(part) for d in disclosures for part in d.record.parts
    }
    return AssignmentView.of(
        assignment,
        own,
        student_id=student.student_id,
        intro=Rendered.of(parse_markdown(assignment.intro), assignment) if statements else _LEFT_OUT,
        rules=list(explanations.of_policy(sheet.policy)),
        is_open=any(
            record.takes_answers(now()) and not record.policy.is_gate for record in sheet.records.values()
        ),
        is_ready=len(disclosures) == len(assignment.questions),
        solutions_are_open=for_staff or sheet.solutions_are_open(now()),
        points=rules.total(sheet.policy, own, shown)[0],
        pending=any(d.may_change_total(part) for d in disclosures for part in d.record.parts),
        notes=list(explanations.of_assignment(sheet.policy, own, sheet.grade.state)),
        questions=questions,
    )


def is_unmarked(answers: Iterable[Answer]) -> bool:
    """Then there is nothing to disclose yet, and no need to load the rest of the student's work."""
    return all(answer.handling in MARKED and not answer.marks for answer in answers)


def receipt(
    db: Session, submission: Submission, instance: Instance, student: Member, for_staff: bool
) -> Receipt:
    view: Callable[[Answer], AnswerView] = _queued
    if not is_unmarked(submission.answers):
        record = StudentAssignment(db, instance.question.assignment, student).records.get(
            instance.question_id
        )
        view = (
            Disclosure(record, for_staff).answer
            if record and record.instance.id == instance.id
            else _unmarked
        )
    parts = {answer.part: view(answer) for answer in _shown(submission.answers)}
    return Receipt(
        id=submission.id,
        question=instance.question.slug,
        received_at=submission.received_at,
        status="queued" if any(part.status == "queued" for part in parts.values()) else "done",
        parts=parts,
    )


def solution(db: Session, question: Question, student: Member, for_staff: bool) -> SolutionView:
    sheet = StudentAssignment(db, question.assignment, student)
    if not (for_staff or sheet.solutions_are_open(now())):
        raise Forbidden("the solutions open once you can no longer submit, and the class has finished")
    if not (record := sheet.records.get(question.id)):
        raise still_being_made()
    key_fields = answer_keys.corrected(sheet.grade.terms.rulings, record.instance)
    if (worked := find_or_request(db, record.instance, key_fields)) is None:
        return SolutionView(status="queued", solution=None)
    if not for_staff:
        note_key_seen(db, record.instance)
    return SolutionView(status="done", solution=Rendered.of(worked, question.assignment))


def _unmarked(answer: Answer) -> AnswerView:
    handling = Handling(answer.handling)
    return AnswerView(
        text=answer.raw, files=answer.files, read_as=answer.read_as, handling=handling, status="not-marked"
    )


def _queued(answer: Answer) -> AnswerView:
    return _unmarked(answer).model_copy(update={"status": "queued"})


def _shown(answers: list[Answer]) -> list[Answer]:
    """A part that was marked again for free speaks for itself, unless what was typed for it was refused."""
    refused = {
        (a.submission_id, a.part)
        for a in answers
        if a.handling in (Handling.UNREADABLE, Handling.NO_ATTEMPTS)
    }
    return [a for a in answers if a.handling != Handling.FREE or (a.submission_id, a.part) not in refused]


@dataclass
class Disclosure:
    record: StudentQuestion
    for_staff: bool

    def question(self, statement: bool) -> QuestionView:
        record, question = self.record, self.record.question
        parts = [self._part(name) for name in record.parts]
        latest = record.latest
        return QuestionView(
            id=question.slug,
            problem=question.problem,
            instance=None if record.problem.key_fields else record.instance.fields(),
            secret_number=record.instance.secret_number,
            statement=record.posed.statement if statement else _LEFT_OUT,
            is_open=record.takes_answers(now()),
            is_dropped=question.id in rules.dropped(record.sheet.grade.terms),
            max_points=question.total_points,
            points=sum((part.points for part in parts), ZERO),
            waits_for=self._waits_for,
            based_on=str(merging.latest(record)),
            receipt=latest and latest.id,
            received_at=latest and latest.received_at,
            parts=parts,
        )

    def shown_grade(self, part: str) -> PartGrade:
        graded = self.record.graded(part)
        return PartGrade(ZERO, graded.state) if graded.score and self._hides_points(part) else graded

    def is_pending(self, part: str) -> bool:
        state = self.record.graded(part).state
        return state != State.MISSING and (state != State.MARKED or self._hides_points(part))

    def may_change_total(self, part: str) -> bool:
        return self.is_pending(part) and not self.record.graded(part).left_out_by

    def answer(self, answer: Answer) -> AnswerView:
        view = _unmarked(answer)
        if answer.handling == Handling.UNREADABLE:
            return view.model_copy(
                update={"status": "unreadable", "feedback": self._render(answer.marks[-1].hint)}
            )
        if answer.handling == Handling.NO_ATTEMPTS:
            return view
        judged = self._judged(answer)
        if judged.status is None or self._is_held(answer.part):
            return view.model_copy(update={"status": "held" if judged.status else "queued"})
        is_vague = judged.status in (Status.PARTIAL, Status.WRONG) and self._hides_points(answer.part)
        update = self._reasons(answer.part, judged) | {"status": "incorrect" if is_vague else judged.status}
        return view.model_copy(update=update)

    def _reasons(self, part: str, judged: Judged) -> dict[str, object]:
        record, basis = self.record, judged.basis
        if isinstance(basis, ByHand):
            items = rules.rubric(record.policy, part, record.sheet.grade.terms.rulings).items
            ticked = [
                RubricItemView(id=item, **items[item]._asdict()) for item in basis.items if item in items
            ]
            return {"rubric": ticked, "comment": basis.comment or None}
        if not isinstance(basis, Marked):
            return {}
        mark = record.sheet.db.get_one(Mark, basis.id)
        # One part's full feedback would give away the key of another on the same position.
        if self._position_is_in_play or self._classmates_could_use_key:
            return {"feedback": self._render(mark.hint)}
        if mark.feedback != mark.hint and not self.for_staff:
            note_key_seen(record.sheet.db, record.instance)
        return {"feedback": self._render(mark.feedback), "code": mark.code}

    def _part(self, name: str) -> PartView:
        record, question = self.record, self.record.question
        part, graded, is_hidden = record.parts[name], record.graded(name), self._hides_points(name)
        latest = next(reversed(_shown(record.answers(name, *_OWN))), None)
        counted = None if is_hidden else explanations.counted(graded)
        if (
            counted
            and latest
            and latest.handling in (*MARKED, Handling.UNCHANGED)
            and self._judged(latest) is counted
        ):
            counted = None
        is_refused = latest and latest.handling == Handling.NO_ATTEMPTS and name in question.rubrics
        held = next(reversed(record.attempts(name)), None) if is_refused else None
        return PartView(
            name=name,
            prompt=record.posed.prompts[name],
            form=part.notation.with_precision(question.precision).form,
            choices=list(part.notation.choices),
            is_prose=isinstance(part.notation, Prose),
            is_multiline=part.notation.multiline,
            starter=part.notation.starter if isinstance(part.notation, Program) else None,
            takes_files=name in question.rubrics,
            attempts_left=record.attempts_left(name),
            max_points=record.policy.worth[name],
            points=record.policy.worth[name] * self.shown_grade(name).score,
            pending=self.is_pending(name),
            notes=[] if is_hidden else list(explanations.of_part(graded)),
            answer=latest and self.answer(latest),
            best=counted and self.answer(record.sheet.db.get_one(Answer, counted.attempt.id)),
            held=held and self.answer(held),
        )

    def _judged(self, answer: Answer) -> Judged:
        """An unchanged answer has the mark of the attempt that it repeats."""
        if answer.handling == Handling.UNCHANGED:
            same = (
                attempt
                for attempt in self.record.attempts(answer.part)
                if attempt.identity == answer.identity
            )
            answer = [attempt for attempt in same if attempt.submission_id <= answer.submission_id][-1]
        return next(one for one in self.record.graded(answer.part).judged if one.attempt.id == answer.id)

    def _render(self, stored: list[object]) -> Rendered:
        return Rendered.of(from_json(stored), self.record.question.assignment)

    @cached_property
    def _is_guarded(self) -> bool:
        """Whether the viewer could still gain from knowing more."""
        return (
            not self.for_staff and not self.record.policy.is_declaration and self.record.takes_answers(now())
        )

    @cached_property
    def _position_is_in_play(self) -> bool:
        family = [
            r for r in self.record.sheet.records.values() if r.question.owner == self.record.question.owner
        ]
        return any(Disclosure(one, self.for_staff)._may_improve(part) for one in family for part in one.parts)

    @cached_property
    def _classmates_could_use_key(self) -> bool:
        """A key that the instructor wrote, or that is a classmate's too, waits for the solutions."""
        record = self.record
        if self.for_staff or record.sheet.solutions_are_open(now()):
            return False
        return bool(record.problem.key_fields) or record.is_shared()

    @cached_property
    def _waits_for(self) -> list[str]:
        """Feedback on the other parts would tell a student which of a few choices to make."""
        choices = [
            name for name, part in self.record.parts.items() if part.has_few_choices and self._is_guarded
        ]
        return [name for name in choices if self.record.graded(name).state == State.MISSING]

    def _is_held(self, part: str) -> bool:
        if self.for_staff or self.record.policy.is_declaration:
            return False
        sheet = self.record.sheet
        waits = bool(self._waits_for) and not self._is_settled_by_staff(part)
        return waits or not rules.marks_are_released(sheet.policy, sheet.grade.terms, now())

    def _may_improve(self, part: str) -> bool:
        if part in self.record.policy.rubrics or not self._is_guarded:
            return False
        is_right = any(one.merit == 1 for one in self.record.graded(part).counting)
        return bool(self.record.attempts_left(part)) and not is_right

    def _is_settled_by_staff(self, part: str) -> bool:
        graded = self.record.graded(part)
        return bool(graded.ruling) or any(one.attempt.batch_id for one in graded.counting)

    def _hides_points(self, part: str) -> bool:
        return part in self._hidden

    @cached_property
    def _hidden(self) -> set[str]:
        return {
            part
            for part in self.record.parts
            if self._is_held(part) or (self._may_improve(part) and not self._is_settled_by_staff(part))
        }
