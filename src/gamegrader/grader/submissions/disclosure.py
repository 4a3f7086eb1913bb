"""How much of their marks and feedback on a question a student may see yet. It must not hand out the key."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gamegrader.generators import registry
from gamegrader.generators.code.program import Program
from gamegrader.generators.documents import Document
from gamegrader.generators.marking import Status
from gamegrader.generators.notation import Prose
from gamegrader.grader.grading import explanations, rules, timing
from gamegrader.grader.grading.facts import MARKED, SENT_BY_STUDENT, ByHand, Handling, Marked
from gamegrader.grader.grading.rules import ZERO, PartGrade, ScoredAttempt, State
from gamegrader.grader.submissions import merging
from gamegrader.grader.submissions.history import StoredAnswer
from gamegrader.grader.submissions.student_work import StudentQuestion
from gamegrader.grader.submissions.views import (
    LEFT_OUT,
    AnswerView,
    MasteryView,
    PartView,
    QuestionProgress,
    QuestionView,
    Rendered,
    RubricItemView,
    Standing,
)
from gamegrader.grader.support.times import now


def latest_shown(answers: list[StoredAnswer]) -> list[StoredAnswer]:
    """Leaves out a free re-marking of a part where the same submission's own text for it was refused."""
    refused = {
        (a.submission_id, a.part)
        for a in answers
        if a.handling in (Handling.UNREADABLE, Handling.NO_ATTEMPTS)
    }
    return [a for a in answers if a.handling != Handling.FREE or (a.submission_id, a.part) not in refused]


def _outcome(played: StudentQuestion) -> Literal["correct", "wrong", "queued", "open"]:
    """Of one round of a mastery question."""
    if not played.is_finished_round:
        return "open"
    parts = list(map(played.graded, played.policy.worth))
    if all(part.ruling or any(each.raw_score == 1 for each in part.counting) for part in parts):
        return "correct"
    return "wrong" if all(part.state == State.MARKED for part in parts) else "queued"


@dataclass
class Disclosure:
    """One question, as the student or staff may see it."""

    question: StudentQuestion
    for_staff: bool
    keys_shown: set[int] = field(default_factory=set)
    """It adds the instance's id if it shows the student feedback that gives the key away."""

    @property
    def slug(self) -> str:
        return self.question.instance.question.slug

    def view(self, statement: bool) -> QuestionView:
        question = self.question
        parts = [self._part(name) for name in question.parts]
        latest = question.latest
        return QuestionView(
            id=self.slug,
            title=question.instance.question.shown_title,
            problem=question.problem.name,
            instance=None if question.problem.has_secrets() else question.instance.fields(),
            secret_number=question.instance.secret_number,
            statement=question.cached.statement if statement else LEFT_OUT,
            is_open=question.takes_answers(now()),
            is_dropped=question.policy.id in rules.dropped(question.work.student_policy),
            is_bonus=question.policy.is_bonus,
            max_points=sum(question.policy.worth.values(), ZERO),
            points=sum((part.points for part in parts), ZERO),
            mastery=self._mastery(),
            waits_for=self._waits_for,
            based_on=str(merging.latest(question)),
            receipt=latest and latest.id,
            received_at=latest and latest.received_at,
            parts=parts,
        )

    def progress(self) -> QuestionProgress:
        """It renders no feedback, so it is quick and gives no key away."""
        question, worth = self.question, self.question.policy.worth
        return QuestionProgress(
            question.policy.id,
            self.slug,
            question.number,
            question.instance.question.shown_title,
            self._standing(),
            question.takes_answers(now()),
            question.policy.is_bonus,
            points=sum((most * self.shown_grade(part).score for part, most in worth.items()), ZERO),
            max_points=sum(worth.values(), ZERO),
        )

    def _mastery(self) -> MasteryView | None:
        question = self.question
        if not (
            question.policy.mastery and (mastery := question.overall(next(iter(question.parts))).mastery)
        ):
            return None
        current = question.work.questions[question.policy.id]
        return MasteryView(
            **mastery._asdict(),
            round=question.instance.round,
            is_finished=question.is_finished_round,
            rounds=list(map(_outcome, (*current.earlier, current))),
        )

    def _standing(self) -> Standing:
        if self.question.policy.id in rules.dropped(self.question.work.student_policy):
            return Standing.DROPPED
        parts = set(map(self._standing_of, self.question.policy.worth))
        if len(parts) == 1:
            return parts.pop()
        if Standing.NOT_STARTED in parts and self.question.takes_answers(now()):
            return Standing.UNFINISHED
        unsettled = (each for each in (Standing.TRY_AGAIN, Standing.SUBMITTED) if each in parts)
        has_points = parts & {Standing.CORRECT, Standing.PARTLY_RIGHT}
        return next(unsettled, Standing.PARTLY_RIGHT if has_points else Standing.WRONG)

    def _standing_of(self, part: str) -> Standing:
        graded = self.question.overall(part)
        if graded.state == State.MISSING:
            return Standing.NOT_STARTED
        if graded.mastery and not graded.ruling:
            if graded.mastery.share == 1:
                return Standing.CORRECT
            if self.question.takes_answers(now()):
                return Standing.UNFINISHED
            return Standing.PARTLY_RIGHT if graded.score else Standing.WRONG
        if graded.state != State.MARKED or self._is_held(part) or self.question.policy.is_declaration:
            return Standing.SUBMITTED
        if self._hides_points(part):
            return Standing.TRY_AGAIN
        # A penalty does not make an answer less right.
        if graded.score == 1 or (not graded.ruling and any(each.raw_score == 1 for each in graded.counting)):
            return Standing.CORRECT
        return Standing.PARTLY_RIGHT if graded.score else Standing.WRONG

    def shown_grade(self, part: str) -> PartGrade:
        graded = self.question.overall(part)
        is_hidden = graded.score and not graded.mastery and self._hides_points(part)
        return PartGrade(ZERO, graded.state) if is_hidden else graded

    def is_pending(self, part: str) -> bool:
        state = self.question.graded(part).state
        return state != State.MISSING and (state != State.MARKED or self._hides_points(part))

    def may_change_total(self, part: str) -> bool:
        graded = self.question.overall(part)
        is_pending = (
            graded.state not in (State.MISSING, State.MARKED) if graded.mastery else self.is_pending(part)
        )
        return is_pending and not graded.left_out_by

    def answer(self, answer: StoredAnswer) -> AnswerView:
        view = AnswerView.unmarked(answer)
        if answer.handling == Handling.UNREADABLE:
            return view.model_copy(
                update={"status": "unreadable", "feedback": self._render(answer.marks[-1].hint)}
            )
        if answer.handling == Handling.NO_ATTEMPTS:
            return view
        scored = self._scored(answer)
        if scored.status is None or self._is_held(answer.part):
            return view.model_copy(update={"status": "held" if scored.status else "queued"})
        is_vague = scored.status in (Status.PARTIAL, Status.WRONG) and self._hides_points(answer.part)
        update = self._reasons(answer.part, scored) | {"status": "incorrect" if is_vague else scored.status}
        return view.model_copy(update=update)

    def _reasons(self, part: str, scored: ScoredAttempt) -> dict[str, object]:
        question, basis = self.question, scored.basis
        if isinstance(basis, ByHand):
            items = rules.rubric(question.policy, part, question.work.student_policy.rulings).items
            ticked = [
                RubricItemView(id=item, **items[item]._asdict()) for item in basis.items if item in items
            ]
            return {"rubric": ticked, "comment": basis.comment or None}
        if not isinstance(basis, Marked):
            return {}
        mark = next(mark for mark in self._stored(scored).marks if mark.fact.id == basis.id)
        # One part's full feedback would give away the key of another on the same position.
        if self._position_is_in_play or self._classmates_could_use_key:
            return {"feedback": self._render(mark.hint)}
        if mark.feedback_json != mark.hint_json and not self.for_staff:
            self.keys_shown.add(question.instance.id)
        return {"feedback": self._render(mark.feedback), "code": mark.code}

    def _part(self, name: str) -> PartView:
        question = self.question
        part, graded, is_hidden = question.parts[name], question.graded(name), self._hides_points(name)
        latest = next(reversed(latest_shown(question.answers(name, *SENT_BY_STUDENT))), None)
        counted = None if is_hidden else explanations.counted(graded)
        if (
            counted
            and latest
            and latest.handling in (*MARKED, Handling.UNCHANGED)
            and self._scored(latest) is counted
        ):
            counted = None
        is_refused = latest and latest.handling == Handling.NO_ATTEMPTS and name in question.policy.rubrics
        held = next(reversed(question.attempts(name)), None) if is_refused else None
        return PartView(
            name=name,
            title=registry.part_title(question.problem.name, name),
            prompt=question.cached.prompts[name],
            form=part.notation.with_precision(question.instance.question.precision).form,
            choices=list(part.notation.choices),
            is_prose=isinstance(part.notation, Prose),
            is_multiline=part.notation.multiline,
            starter=part.notation.starter if isinstance(part.notation, Program) else None,
            takes_files=name in question.policy.rubrics,
            attempts_left=question.attempts_left(name),
            max_points=question.policy.worth[name],
            points=question.policy.worth[name] * self.shown_grade(name).score,
            pending=self.is_pending(name),
            notes=[*([] if is_hidden else explanations.of_part(graded)), *self._marked_again(name)],
            answer=latest and self.answer(latest),
            best=counted and self.answer(self._stored(counted)),
            held=held and self.answer(held),
        )

    def _marked_again(self, part: str) -> list[str]:
        """A mark must not change with no word of why."""
        bases = (scored.basis for scored in self.question.graded(part).counting)
        redone = [basis for basis in bases if isinstance(basis, Marked) and basis.action_id]
        if not redone or self._is_held(part):
            return []
        is_new_key = any(basis.key_id == basis.action_id for basis in redone)
        return [f"Staff {'corrected the key, and ' if is_new_key else ''}had this marked again."]

    def _scored(self, answer: StoredAnswer) -> ScoredAttempt:
        """An unchanged answer has the mark of the attempt that it repeats."""
        if answer.handling == Handling.UNCHANGED:
            same = (
                attempt
                for attempt in self.question.attempts(answer.part)
                if attempt.identity == answer.identity
            )
            answer = [attempt for attempt in same if attempt.submission_id <= answer.submission_id][-1]
        return next(
            scored for scored in self.question.graded(answer.part).scored if scored.attempt.id == answer.id
        )

    def _stored(self, scored: ScoredAttempt) -> StoredAnswer:
        every = (answer for submission in self.question.submissions for answer in submission.answers)
        return next(answer for answer in every if answer.id == scored.attempt.id)

    def _render(self, document: Document) -> Rendered:
        return Rendered.of(document, self.question.work.assignment.file_addresses)

    @cached_property
    def _is_guarded(self) -> bool:
        """Whether the viewer could still gain from knowing more."""
        return (
            not self.for_staff
            and not self.question.policy.is_declaration
            and self.question.takes_answers(now())
        )

    @cached_property
    def _position_is_in_play(self) -> bool:
        """Whether the student can still improve a part of any question on this position."""
        if self.question.policy.mastery:
            return any(map(self._may_improve, self.question.parts))
        return any(
            Disclosure(other, self.for_staff)._may_improve(part)
            for other in self.question.work.questions.values()
            if other.instance.question.owner == self.question.instance.question.owner
            for part in other.parts
        )

    @cached_property
    def _classmates_could_use_key(self) -> bool:
        """A key that the instructor wrote, or that is a classmate's too, waits for the solutions."""
        question = self.question
        if (
            self.for_staff
            or question.policy.mastery
            or not (question.problem.key_fields or question.is_shared())
        ):
            return False
        return not question.work.solutions_are_open(now())

    @cached_property
    def _waits_for(self) -> list[str]:
        """Feedback on the other parts would tell a student which of a few choices to make."""
        choices = [
            name for name, part in self.question.parts.items() if part.has_few_choices and self._is_guarded
        ]
        return [name for name in choices if self.question.graded(name).state == State.MISSING]

    def _is_held(self, part: str) -> bool:
        if self.for_staff or self.question.policy.is_declaration:
            return False
        work = self.question.work
        waits = bool(self._waits_for) and not self._is_settled_by_staff(part)
        return waits or not timing.marks_are_released(work.policy, work.student_policy, now())

    def _may_improve(self, part: str) -> bool:
        if part in self.question.policy.rubrics or not self._is_guarded:
            return False
        is_right = any(scored.raw_score == 1 for scored in self.question.graded(part).counting)
        return bool(self.question.attempts_left(part)) and not is_right

    def _is_settled_by_staff(self, part: str) -> bool:
        graded = self.question.graded(part)
        return bool(graded.ruling) or any(scored.attempt.batch_id for scored in graded.counting)

    def _hides_points(self, part: str) -> bool:
        return part in self._hidden

    @cached_property
    def _hidden(self) -> set[str]:
        return {
            part
            for part in self.question.parts
            if self._is_held(part) or (self._may_improve(part) and not self._is_settled_by_staff(part))
        }
