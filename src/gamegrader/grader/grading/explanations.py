"""The rules that were applied to a grade, in words that staff and the student can both be shown."""

from collections.abc import Iterator
from fractions import Fraction

from gamegrader.generators.marking import Status
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import ByHand, Kind, Policy, Ruling
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.rules import PartGrade, ScoredAttempt, State
from gamegrader.grader.grading.timing import StudentPolicy
from gamegrader.grader.support import times


def of_policy(policy: Policy) -> Iterator[str]:
    if policy.late_per_day:
        yield f"A late answer loses {_percent(policy.late_per_day)} for each day or part of one."
    for hours, loss in policy.late_steps:
        yield f"An answer {f'over {show(hours)} hours' if hours else 'that is'} late loses {_percent(loss)}."
    if penalties := sorted(
        {question.retry_penalty for question in policy.questions.values()} - {Fraction(0)}
    ):
        yield f"Each retry of a part can cost {' or '.join(map(_percent, penalties))} of its score."


def of_assignment(policy: Policy, student_policy: StudentPolicy, state: State) -> Iterator[str]:
    due, closes, usual = student_policy.due, student_policy.closes, student_policy.sitting
    if due and due != usual.due:
        yield f"Extended: due {times.local(due, policy.timezone)}."
    if closes and usual.closes and closes > usual.closes and closes != due:
        yield f"Extended: closes {times.local(closes, policy.timezone)}."
    if (factor := rules.scale(policy, student_policy)) != 1:
        yield f"A question was dropped, so the others are multiplied by {factor}."
    if state == State.AWAITING_DECLARATION:
        yield "The grade is held at 0 until the declaration is complete. That can be done late."
    if state == State.EXCUSED:
        yield "Excused: this assignment does not count."


def of_part(graded: PartGrade) -> Iterator[str]:
    if graded.ruling:
        yield "Staff set this score." if graded.ruling.kind == Kind.OVERRIDE else "Staff gave full credit."
    elif graded.state == State.NOT_ASKED:
        yield "The student was given other questions of its pool."
    elif graded.mastery:
        yield of_mastery(graded.mastery)
        if any(scored.late_loss for scored in graded.counting):
            yield "A late answer counts for less."
    elif graded.awaits_entry:
        yield "Staff have yet to enter a mark for this."
    elif best := counted(graded):
        if best.attempt.batch_id and not graded.left_out_by:
            yield "The entry by staff counts, in place of any attempt."
        yield from of_attempt(best)


def of_mastery(mastery: rules.Mastery) -> str:
    return f"{mastery.right} right, of the {mastery.needed} needed for full marks."


def of_attempt(scored: ScoredAttempt) -> Iterator[str]:
    if isinstance(scored.basis, Ruling):
        yield "Staff accepted this answer as right."
    if isinstance(scored.basis, ByHand):
        yield "Staff marked this by hand."
    if scored.raw_score > scored.earned:
        yield "A regrade would have lowered this, so the earlier score was kept."
    if scored.retry_loss:
        yield f"Retry penalty: {_percent(scored.retry_loss)}."
    if scored.late_loss:
        yield f"Late penalty: {_percent(scored.late_loss)}."


def left_out(graded: PartGrade) -> str | None:
    """Why a part adds nothing to the total, whatever its score."""
    if not graded.left_out_by:
        return None
    is_dropped = graded.left_out_by.kind == Kind.DROP
    return f"The {'question was dropped' if is_dropped else 'student is excused'}, so this does not count."


def why_not_counted(graded: PartGrade, scored: ScoredAttempt) -> str | None:
    """None for the best attempt, for its equals, and for one that may yet be the best once it is marked."""
    if graded.left_out_by:
        return left_out(graded)
    if graded.ruling:
        return "A score set by staff counts in its place."
    best = counted(graded)
    if best and best.attempt.batch_id != scored.attempt.batch_id:
        return f"The entry of batch {best.attempt.batch_id} counts in its place."
    is_marked = scored.status not in (None, Status.REVIEW)
    return "A better answer counts in its place." if is_marked and scored.score < graded.score else None


def set_aside(student_policy: StudentPolicy, batch_id: int | None, is_removed: bool) -> str:
    """Why the rules no longer read an answer that was marked."""
    if is_removed:
        return "The question was removed, so this does not count."
    if batch_id in rules.voided(student_policy.rulings):
        return f"Batch {batch_id} was voided, so this does not count."
    return "The student has another problem now, so this does not count."


def counted(graded: PartGrade) -> ScoredAttempt | None:
    """Of equal attempts, the latest."""
    return max(reversed(graded.counting), key=lambda scored: scored.score, default=None)


def _percent(share: Fraction) -> str:
    return f"{show(100 * share)}%"
