"""The rules that were applied to a grade, in words that staff and the student can both be shown."""

from collections.abc import Iterator
from fractions import Fraction

from gamegrader.grader import times
from gamegrader.grader.gradebook import rules
from gamegrader.grader.gradebook.facts import ByHand, Kind, Marked, Policy, Ruling
from gamegrader.grader.gradebook.points import show
from gamegrader.grader.gradebook.rules import Judged, PartGrade, State, Terms


def of_policy(policy: Policy) -> Iterator[str]:
    if policy.late_per_day:
        yield f"A late answer loses {_percent(policy.late_per_day)} for each day or part of one."
    for hours, loss in policy.late_steps:
        yield f"An answer {f'over {show(hours)} hours' if hours else 'that is'} late loses {_percent(loss)}."
    if penalties := sorted(
        {question.retry_penalty for question in policy.questions.values()} - {Fraction(0)}
    ):
        yield f"Each retry of a part can cost {' or '.join(map(_percent, penalties))} of its score."


def of_assignment(policy: Policy, own: Terms, state: State) -> Iterator[str]:
    if own.due and own.due != policy.due:
        yield f"Extended: due {times.local(own.due, policy.timezone)}."
    if own.closes and own.closes not in (policy.closes, own.due):
        yield f"Extended: closes {times.local(own.closes, policy.timezone)}."
    if rules.dropped(own):
        yield f"A question was dropped, so the others are multiplied by {rules.scale(policy, own)}."
    if state == State.AWAITING_DECLARATION:
        yield "The grade is held at 0 until the declaration is complete. That can be done late."
    if state == State.EXCUSED:
        yield "Excused: this assignment does not count."


def of_part(graded: PartGrade) -> Iterator[str]:
    if graded.ruling:
        yield "Staff set this score." if graded.ruling.kind == Kind.OVERRIDE else "Staff gave full credit."
    elif best := counted(graded):
        if best.attempt.batch_id:
            yield "The entry by staff counts, in place of any attempt."
        yield from of_attempt(best)


def of_attempt(judged: Judged) -> Iterator[str]:
    if isinstance(judged.basis, Ruling):
        yield "Staff accepted this answer as right."
    if isinstance(judged.basis, ByHand):
        yield "Staff marked this by hand."
    if isinstance(judged.basis, Marked) and judged.merit > judged.basis.score:
        yield "A regrade would have lowered this, so the earlier score was kept."
    if judged.retry_loss:
        yield f"Retry penalty: {_percent(judged.retry_loss)}."
    if judged.late_loss:
        yield f"Late penalty: {_percent(judged.late_loss)}."


def counted(graded: PartGrade) -> Judged | None:
    """Of equal attempts, the latest."""
    return max(reversed(graded.counting), key=lambda one: one.score, default=None)


def _percent(share: Fraction) -> str:
    return f"{show(100 * share)}%"
