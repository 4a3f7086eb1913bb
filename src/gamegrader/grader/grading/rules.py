"""The rules of grading, as pure functions of `facts`. The page, the API and every export call these."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from gamegrader.generators.marking import Status, status_of
from gamegrader.grader.grading.facts import (
    Attempt,
    ByHand,
    Handling,
    Kind,
    Marked,
    Policy,
    QuestionPolicy,
    Rubric,
    RubricItem,
    Ruling,
    Student,
    Work,
)
from gamegrader.grader.grading.timing import StudentPolicy, is_past, policy_for
from gamegrader.grader.support import times

ZERO, ONE = Fraction(0), Fraction(1)
NO_WORK = Work(0, None, "", {})
# A class has few different scores, and making a Fraction is slow.
_fraction = lru_cache(maxsize=4096)(Fraction)


class State(StrEnum):
    MISSING = "missing"
    MARKED = "marked"
    MARKING = "marking"
    AWAITING_STAFF = "awaiting staff"
    AWAITING_DECLARATION = "awaiting declaration"
    EXCUSED = "excused"
    NOT_ASKED = "not asked"


_UNSETTLED_FIRST = (State.AWAITING_STAFF, State.MARKING, State.MARKED)
_NOT_ABOUT_SCORES = {Kind.EXTEND, Kind.REGRADE, Kind.REISSUE, Kind.USE_SPARE, Kind.ADD_MINUTES, Kind.REOPEN}
"""Rulings that act through dates, marks or instances, unless they also leave a floor."""
# These are needed for every answer, and looking up an enum's member is slow before Python 3.12.
_CHARGED, _MARKED, _MISSING, _REVIEW = Handling.CHARGED, State.MARKED, State.MISSING, Status.REVIEW


class ScoredAttempt(NamedTuple):
    attempt: Attempt
    status: str | None
    """None until a worker has marked it."""
    raw_score: Fraction
    """The score before penalties."""
    basis: Marked | ByHand | Ruling | None
    retry_loss: Fraction
    late_loss: Fraction
    score: Fraction

    @property
    def earned(self) -> Fraction:
        """What the answer itself is worth: its merit, without the floor that a regrade may have left."""
        return self.basis.score if isinstance(self.basis, Marked) else self.raw_score


class Mastery(NamedTuple):
    right: int
    needed: int

    @property
    def share(self) -> Fraction:
        return Fraction(min(self), self.needed)


class PartGrade(NamedTuple):
    score: Fraction
    state: State
    scored: Sequence[ScoredAttempt] = ()
    counting: Sequence[ScoredAttempt] = ()
    """Those of which the best counts, unless a `ruling` sets the score."""
    ruling: Ruling | None = None
    left_out_by: Ruling | None = None
    """The drop or the excusal that keeps its score out of the total."""
    mastery: Mastery | None = None
    """With this, every answer in `counting` adds to the score."""

    @property
    def awaits_entry(self) -> bool:
        """Whether it awaits a mark from a file, there being no answer for the queue to show."""
        return self.state == State.AWAITING_STAFF and not self.counting


class Grade(NamedTuple):
    points: Fraction
    state: State
    student_policy: StudentPolicy
    parts: Mapping[tuple[int, str], PartGrade]


# Lateness


def late_loss(policy: Policy, student_policy: StudentPolicy, received_at: datetime | None) -> Fraction:
    if not received_at:
        return ZERO
    if is_past(student_policy.closes, received_at):
        return ONE
    if not student_policy.due or not is_past(student_policy.due, received_at):
        return ZERO
    if policy.late_steps:
        hours_late = Fraction((received_at - student_policy.due) // timedelta(seconds=1), 3600)
        return max((loss for hours, loss in policy.late_steps if hours_late > hours), default=ZERO)
    # A day ends when the course's clocks next show the due time, which can be after 23 hours or 25.
    days = max((received_at - student_policy.due).days, 1)
    while is_past(times.days_later(student_policy.due, days, policy.timezone), received_at):
        days += 1
    return _repeated(days, policy.late_per_day)


def _repeated(count: int, loss: Fraction) -> Fraction:
    """A loss taken `count` times, up to everything."""
    top, bottom = loss.as_integer_ratio()
    return _fraction(min(count * top, bottom), bottom)


# Attempts


def about(
    student_policy: StudentPolicy, student: Student, question: QuestionPolicy, part: str
) -> list[Ruling]:
    version = student.work.get(question.id, NO_WORK).version
    return [
        ruling
        for ruling in student_policy.rulings
        if ruling.question_id in (None, question.id)
        and ruling.part in (None, part)
        and ruling.version in (None, version)
    ]


def attempts_left(
    student_policy: StudentPolicy,
    student: Student,
    question: QuestionPolicy,
    part: str,
    has_few_choices: bool,
) -> int | None:
    """None for no limit. A part with few choices gets more than one attempt only when it is named."""
    if question.is_declaration:
        return None
    if question.mastery:
        return int(not student.work[question.id].attempts.get(part))
    rulings = about(student_policy, student, question, part)

    def is_named(ruling: Ruling) -> bool:
        return bool(ruling.part or (ruling.question_id and len(question.worth) - len(question.rubrics) == 1))

    allowed = question.part_attempts.get(part) or (1 if has_few_choices else question.attempts)
    extensions = [r for r in rulings if r.kind == Kind.EXTEND and (is_named(r) or not has_few_choices)]
    extra: int = sum(ruling.details["attempts"] for ruling in extensions)
    attempts, refunded = student.work[question.id].attempts.get(part, ()), _refunded_through(rulings)
    return max(allowed + extra - sum(a.handling == Handling.CHARGED and a.id > refunded for a in attempts), 0)


def _refunded_through(rulings: Sequence[Ruling]) -> int:
    return max((r.details["through"] for r in rulings if r.kind == Kind.REFUND_ATTEMPTS), default=0)


# Marks


def key_in_force(rulings: Iterable[Ruling], question_id: int, content: str) -> Ruling | None:
    corrections = (r for r in rulings if r.kind == Kind.CORRECT_KEY and r.question_id == question_id)
    return max((ruling for ruling in corrections if ruling.details["content"] == content), default=None)


def current_mark(marks: Sequence[Marked], key: Ruling | None) -> Marked | None:
    """The latest mark that a checker made with this key, or that owes nothing to a key."""
    for mark in reversed(marks):
        if mark.key_id == (key and key.id) or mark.checker_version is None:
            return mark
    return None


def rubric(question: QuestionPolicy, part: str, rulings: Iterable[Ruling]) -> Rubric:
    """As published and then edited. An edit changes only the fields that it has, so each is undone alone."""
    published = question.rubrics.get(part, {})
    edits = (r for r in rulings if (r.kind, r.question_id, r.part) == (Kind.RUBRIC_ITEM, question.id, part))
    fields: dict[str, dict[str, Any]] = {}
    for item in (*published.get("items", ()), *(ruling.details for ruling in edits)):
        fields.setdefault(item["id"], {}).update({k: v for k, v in item.items() if v is not None})
    by_id = {
        name: RubricItem(item["text"], Fraction(item["points"]))
        for name, item in fields.items()
        if "text" in item and "points" in item
    }
    return Rubric(published.get("start") == "full", by_id)


def hand_score(worth: Fraction, scheme: Rubric, mark: ByHand) -> Fraction:
    ticked = sum(scheme.items[item].points for item in mark.items if item in scheme.items)
    points = (worth if scheme.from_full else ZERO) + ticked + mark.points
    return min(max(points / worth, ZERO), ONE) if worth else Fraction(points >= 0)


def _floor(marks: Sequence[Marked], rulings: Sequence[Ruling], question_id: int, content: str) -> Fraction:
    """The score just before each action that was never to lower it, without what has since been undone."""
    floor = ZERO
    for ruling in rulings:
        makers = [mark.action_id for mark in marks] if ruling.details.get("never_lower") else []
        if ruling.id in makers:
            key = key_in_force(
                (earlier for earlier in rulings if earlier.id < ruling.id), question_id, content
            )
            # Where an earlier correction was undone since, the mark for this key was only made then.
            before = current_mark(marks[: makers.index(ruling.id)], key) or current_mark(
                [mark for mark in marks if (mark.action_id or 0) < ruling.id], key
            )
            floor = max(floor, before.score if before else ZERO)
    return floor


def _raw_score(
    question: QuestionPolicy, part: str, rulings: Sequence[Ruling], content: str, attempt: Attempt
) -> tuple[str | None, Fraction, Marked | ByHand | Ruling | None]:
    for ruling in rulings:
        if ruling.kind == Kind.ALSO_ACCEPT and ruling.details["identity"] == attempt.identity:
            return Status.CORRECT, ONE, ruling
    mark = current_mark(attempt.marks, key_in_force(rulings, question.id, content) if rulings else None)
    # A checker that has since been mended, and finds the answer right, outranks a marker.
    if (by_hand := question.hand_marks.get(attempt.identity or "")) and not (mark and mark.score == 1):
        score = hand_score(question.worth[part], rubric(question, part, rulings), by_hand)
        return status_of(score), score, by_hand
    if not mark:
        return None, ZERO, None
    raw_score = (
        max(mark.score, _floor(attempt.marks, rulings, question.id, content)) if rulings else mark.score
    )
    return mark.status, raw_score, mark


# Grades


def score_attempts(
    policy: Policy, student_policy: StudentPolicy, student: Student, question: QuestionPolicy, part: str
) -> list[ScoredAttempt]:
    """The attempts at a part that were not voided, with their penalties."""
    work = student.work.get(question.id, NO_WORK)
    rulings = student_policy.rulings and about(student_policy, student, question, part)
    return _score_attempts(policy, student_policy, work, question, part, rulings)


def _score_attempts(
    policy: Policy,
    student_policy: StudentPolicy,
    work: Work,
    question: QuestionPolicy,
    part: str,
    rulings: Sequence[Ruling],
) -> list[ScoredAttempt]:
    void, refunded = (voided(rulings), _refunded_through(rulings)) if rulings else ((), 0)
    tries, scored = 0, []
    for attempt in work.attempts.get(part, ()):
        if attempt.batch_id in void:
            continue
        tries += attempt.handling == _CHARGED and attempt.id > refunded
        retry = _retry_loss(question, part, tries - 1) if tries > 1 and not attempt.batch_id else ZERO
        late = late_loss(policy, student_policy, attempt.received_at)
        status, raw_score, basis = _raw_score(question, part, rulings, work.content, attempt)
        score = raw_score if retry is late is ZERO else _after_losses(raw_score, retry, late)
        scored.append(ScoredAttempt(attempt, status, raw_score, basis, retry, late, score))
    return scored


def _retry_loss(question: QuestionPolicy, part: str, retries: int) -> Fraction:
    is_revised_freely = question.is_declaration or part in question.rubrics
    return ZERO if is_revised_freely else _repeated(retries, question.retry_penalty)


def _after_losses(score: Fraction, retry: Fraction, late: Fraction) -> Fraction:
    """score × (1 − retry) × (1 − late), in whole numbers, which is several times as fast."""
    (a, b), (c, d), (e, f) = score.as_integer_ratio(), retry.as_integer_ratio(), late.as_integer_ratio()
    return _fraction(a * (d - c) * (f - e), b * d * f)


def grade_part(
    policy: Policy, student_policy: StudentPolicy, student: Student, question: QuestionPolicy, part: str
) -> PartGrade:
    """An override counts first, then full credit, then the latest entry by staff, then the best attempt."""
    return _grade_part(policy, _about_scores(student_policy), student, question, part)


def _about_scores(student_policy: StudentPolicy) -> StudentPolicy:
    """Without the rulings that scoring would only pass over, which are most of them."""
    if not (rulings := student_policy.rulings):
        return student_policy
    kept = [r for r in rulings if r.kind not in _NOT_ABOUT_SCORES or r.details.get("never_lower")]
    return student_policy._replace(rulings=kept)


def _grade_part(
    policy: Policy, student_policy: StudentPolicy, student: Student, question: QuestionPolicy, part: str
) -> PartGrade:
    work = student.work.get(question.id, NO_WORK)
    rulings = student_policy.rulings and about(student_policy, student, question, part)
    scored = _score_attempts(policy, student_policy, work, question, part, rulings)
    counting = _counting(scored, part in question.rubrics) if len(scored) > 1 else scored
    left_out_by = None
    if rulings:
        left_out_by = next((r for r in rulings if r.kind in (Kind.DROP, Kind.EXCUSE)), None)
        # A score that staff set ends with the instance that it was for.
        for kind in (Kind.OVERRIDE, Kind.FULL_CREDIT):
            if ruling := max((r for r in rulings if r.kind == kind and r.id > work.issue), default=None):
                score = Fraction(ruling.details.get("score", 1))
                return PartGrade(score, State.MARKED, scored, counting, ruling, left_out_by)
    best = counting[0].score if len(counting) == 1 else max([c.score for c in counting], default=ZERO)
    return PartGrade(best, state_of(counting, best), scored, counting, None, left_out_by)


def voided(rulings: Iterable[Ruling]) -> set[int]:
    """The ids of the batches that were taken back."""
    return {ruling.details["batch"] for ruling in rulings if ruling.kind == Kind.VOID_BATCH}


def _counting(scored: list[ScoredAttempt], is_by_hand: bool) -> list[ScoredAttempt]:
    latest_batch = max([candidate.attempt.batch_id or 0 for candidate in scored]) or None
    counting = [candidate for candidate in scored if candidate.attempt.batch_id == latest_batch]
    if is_by_hand and not latest_batch:
        # Nobody marks a draft that was replaced, unless its replacement was later and could earn less.
        last = {candidate.late_loss: candidate for candidate in counting}
        standing = (
            candidate
            for candidate in counting
            if candidate is last[candidate.late_loss] or candidate.status != Status.REVIEW
        )
        # A withdrawal replaces a draft, and is itself no answer.
        return [candidate for candidate in standing if candidate.status != Status.BLANK]
    return counting


def state_of(counting: Sequence[ScoredAttempt], best: Fraction) -> State:
    """Whether any of these answers is unmarked, and could yet beat `best`."""
    state = _MARKED if counting else _MISSING
    for candidate in counting:
        if candidate.status == _REVIEW and could_raise(candidate, best):
            return State.AWAITING_STAFF
        if candidate.status is None and could_raise(candidate, best):
            state = State.MARKING
    return state


def could_raise(unsettled: ScoredAttempt, best: Fraction) -> bool:
    return (1 - unsettled.retry_loss) * (1 - unsettled.late_loss) > best


def dropped(student_policy: StudentPolicy) -> set[int | None]:
    return {ruling.question_id for ruling in student_policy.rulings if ruling.kind == Kind.DROP}


def max_points(policy: Policy) -> Fraction:
    """A pool adds only as many questions as a student gets, and bonus questions add nothing."""
    picked = (pool.pick * policy.questions[min(pool.questions)].points for pool in policy.pools.values())
    return sum(
        (question.points for question in policy.questions.values() if not question.pool), sum(picked, ZERO)
    )


def scale(policy: Policy, student_policy: StudentPolicy) -> Fraction:
    """What the questions that were not dropped are multiplied by, to keep the total. A bonus is not."""
    if not (gone := dropped(student_policy) - student_policy.not_asked):
        return ONE
    most = max_points(policy)
    kept = most - sum(question.points for question in policy.questions.values() if question.id in gone)
    return most / kept if kept else ONE


def is_excused(student_policy: StudentPolicy) -> bool:
    return any(ruling.kind == Kind.EXCUSE for ruling in student_policy.rulings)


def total(
    policy: Policy, student_policy: StudentPolicy, parts: Mapping[tuple[int, str], PartGrade]
) -> tuple[Fraction, State]:
    if is_excused(student_policy):
        return ZERO, State.EXCUSED
    gone, states, is_gated, factor = dropped(student_policy), set(), False, scale(policy, student_policy)
    gone.update(student_policy.not_asked)
    # The sum so far. Whole numbers are several times as fast as adding Fractions.
    top, bottom = 0, 1
    for (question_id, part), graded in parts.items():
        if question_id not in gone:
            question = policy.questions[question_id]
            if not question.is_declaration or graded.state != _MARKED or question.worth[part]:
                states.add(graded.state)
            worth = question.worth[part] * factor if gone and not question.is_bonus else question.worth[part]
            (a, b), (c, d) = worth.as_integer_ratio(), graded.score.as_integer_ratio()
            top, bottom = top * b * d + a * c * bottom, bottom * b * d
            is_gated = is_gated or (question.is_gate and not _passes_gate(graded))
    state = next((state for state in _UNSETTLED_FIRST if state in states), State.MISSING)
    if is_gated and state != State.MISSING:
        return ZERO, State.MARKING if state == State.MARKING else State.AWAITING_DECLARATION
    return Fraction(top, bottom), state


def _passes_gate(graded: PartGrade) -> bool:
    return (
        graded.score == 1 if graded.ruling else any(candidate.raw_score == 1 for candidate in graded.counting)
    )


def grade(policy: Policy, student: Student) -> Grade:
    student_policy = policy_for(policy, student)
    parts = grade_parts(policy, student_policy, student)
    return Grade(*total(policy, student_policy, parts), student_policy, parts)


def grade_parts(
    policy: Policy, student_policy: StudentPolicy, student: Student
) -> dict[tuple[int, str], PartGrade]:
    """By question id and part."""
    narrowed = _about_scores(student_policy)
    parts = {
        (question.id, part): _grade_part(policy, narrowed, student, question, part)
        for question in policy.questions.values()
        for part in question.worth
    }
    for question in policy.questions.values():
        if question.id in student_policy.not_asked:
            parts.update({(question.id, part): PartGrade(ZERO, State.NOT_ASKED) for part in question.worth})
        elif question.mastery:
            parts.update(_over_all_rounds(policy, narrowed, student, question))
    parts.update(_awaiting_entry(policy, parts))
    return parts


def _over_all_rounds(
    policy: Policy, student_policy: StudentPolicy, student: Student, question: QuestionPolicy
) -> dict[tuple[int, str], PartGrade]:
    """A round of a mastery question is right only if each part is, apart from any that staff have scored."""
    work, needed = student.work.get(question.id, NO_WORK), question.mastery or 1
    rounds = [
        {part: _grade_part(policy, student_policy, in_round, question, part) for part in question.worth}
        for in_round in (student._replace(work={question.id: each}) for each in (*work.earlier, work))
    ]
    asked = [part for part, graded in rounds[-1].items() if not graded.ruling]

    def worth(parts: Mapping[str, PartGrade]) -> Fraction:
        """What is left of a right answer after any late penalty."""
        right = ([c.score for c in parts[part].counting if c.raw_score == 1] for part in asked)
        return min((max(scores, default=ZERO) for scores in right), default=ZERO)

    best = sorted(filter(worth, rounds), key=worth, reverse=True)
    score, grades = sum(map(worth, best[:needed]), ZERO) / needed, {}
    for part, latest in rounds[-1].items():
        scored = [candidate for each in rounds for candidate in each[part].scored]
        unsettled = [candidate for candidate in scored if candidate.status in (None, _REVIEW)]
        counting = [candidate for each in best[:needed] for candidate in each[part].counting] + unsettled
        graded = latest._replace(scored=scored, counting=counting, mastery=Mastery(len(best), needed))
        state = state_of(scored, ONE if score == 1 else ZERO)
        grades[question.id, part] = graded if graded.ruling else graded._replace(score=score, state=state)
    return grades


def _awaiting_entry(
    policy: Policy, parts: Mapping[tuple[int, str], PartGrade]
) -> dict[tuple[int, str], PartGrade]:
    """Where staff entered a student's work, a blank in a part that they mark by hand is a mark to come."""
    blank = [
        (question.id, part)
        for question in policy.questions.values()
        for part in question.rubrics
        if question.worth.get(part) and parts[question.id, part].state == State.MISSING
    ]
    if not blank:
        return {}
    by_staff = [
        bool(candidate.attempt.batch_id)
        for (question_id, _), graded in parts.items()
        if not policy.questions[question_id].is_declaration
        for candidate in graded.scored
    ]
    if not any(by_staff) or not (policy.is_paper or all(by_staff)):
        return {}
    return {
        part: parts[part]._replace(state=State.AWAITING_STAFF)
        for part in blank
        if not parts[part].left_out_by
    }


def hidden_attempt(graded: PartGrade) -> Fraction | None:
    """The score of the student's own best attempt, if an entry by staff hides it and is lower."""
    best_own = max(
        (candidate.score for candidate in graded.scored if not candidate.attempt.batch_id), default=ZERO
    )
    return best_own if best_own > graded.score and not (graded.ruling or graded.left_out_by) else None
