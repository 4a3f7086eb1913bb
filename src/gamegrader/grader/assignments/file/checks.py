"""Checks of an assignment file that span several keys. Each key alone is checked by `format`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from pydantic import BaseModel, ValidationError

from gamegrader.generators import Problem, registry
from gamegrader.generators.problem import EXPLAIN
from gamegrader.grader.assignments.file import dates
from gamegrader.grader.assignments.file.dates import Faults
from gamegrader.grader.assignments.file.format import (
    EXPORT_HEADINGS,
    AssignmentKeys,
    LateKeys,
    QuestionKeys,
    RubricKeys,
)
from gamegrader.grader.grading.points import worth
from gamegrader.grader.support.validation import Path, explain

CONTENT_KEYS = ("options", "instance", "versions", "same_instance_as")


def faults(keys: AssignmentKeys, timezone: str) -> Faults:
    yield from dates.faults(keys, timezone)
    if keys.late:
        yield from _under(("late",), _late_faults(keys.late))
    if keys.slug.lower() in EXPORT_HEADINGS:
        yield ("slug",), "is the name of a column in every export; choose another"
    ids = [question.id.lower() for question in keys.question]
    for index, question in enumerate(keys.question):
        if (first := ids.index(ids[index])) < index:
            yield ("question", index, "id"), f"“{ids[index]}” is already the id of question {first + 1}"
        earlier = {other.id: other for other in keys.question[:index]}
        yield from _under(("question", index), _question_faults(question, earlier))
        if question.mastery and (cause := _why_no_mastery(keys, question)):
            yield ("question", index, "mastery"), cause
    for index in range(len(keys.pool)):
        yield from _under(("pool", index), _pool_faults(keys, index))


def _why_no_mastery(keys: AssignmentKeys, question: QuestionKeys) -> str | None:
    causes = {
        "is answered online": keys.mode == "paper",
        "shows its solution at once, so “feedback” must be “immediate”": keys.feedback != "immediate",
        "shows its solution at once, so it cannot wait for the last “window”": keys.window,
        "has no “attempts” or “retry_penalty”": question.attempts or question.retry_penalty,
        "has no part that staff mark": question.explain or _asks_by_hand(question),
        "cannot share its position with another question": _shares_a_position(keys, question),
        "cannot be a declaration": _is_declaration(question),
    }
    return next((f"a mastery question {cause}" for cause, holds in causes.items() if holds), None)


def _pool_faults(keys: AssignmentKeys, index: int) -> Faults:
    pool, earlier, by_id = keys.pool[index], keys.pool[:index], {each.id: each for each in keys.question}
    if pool.id.lower() in (name.lower() for name in (*by_id, *(other.id for other in earlier))):
        yield ("id",), f"“{pool.id}” is already the id of a question or another pool"
    if len(set(pool.questions)) <= pool.pick:
        yield (
            ("pick",),
            f"should be less than the number of its questions, which is {len(set(pool.questions))}",
        )
    first = next(filter(None, map(by_id.get, pool.questions)), None)
    for place, name in enumerate(pool.questions):
        if not (first and (question := by_id.get(name))):
            yield ("questions",), f"there is no question “{name}”{registry.nearest(name, by_id)}"
        elif name in pool.questions[:place] or any(name in other.questions for other in earlier):
            yield ("questions",), f"“{name}” is in a pool already"
        elif _amount(question) != _amount(first):
            unequal = (
                f"“{first.id}” has {worth(*_amount(first))}, and “{name}” has {worth(*_amount(question))}"
            )
            yield ("questions",), f"they must have equal points, but {unequal}"
        elif _shares_a_position(keys, question):
            yield ("questions",), f"“{name}” shares its position with another question, so everyone needs it"
        elif _is_declaration(question):
            yield ("questions",), f"“{name}” is a declaration, so everyone needs it"


def _amount(question: QuestionKeys) -> tuple[Fraction, bool]:
    return Fraction(question.points + (question.explain.points if question.explain else 0)), question.bonus


def _shares_a_position(keys: AssignmentKeys, question: QuestionKeys) -> bool:
    return bool(question.same_instance_as) or any(q.same_instance_as == question.id for q in keys.question)


def _is_declaration(question: QuestionKeys) -> bool:
    return registry.problem_types().get(question.problem, Problem).is_declaration


def parts_of(question: QuestionKeys) -> tuple[Mapping[str, int], frozenset[str]]:
    """The weight of each part that it could ask, and those that staff mark. None if it has other faults."""
    kind = registry.problem_types().get(question.problem, Problem)
    if kind.weights:
        return kind.weights, kind.by_hand
    try:
        first = kind.model_validate(question.instance or (question.versions or [{}])[0])
    except (ValidationError, TypeError):
        return {}, frozenset()
    return first.part_weights(), first.parts_by_hand()


def _asks_by_hand(question: QuestionKeys) -> bool:
    return any(not question.parts or name in question.parts for name in parts_of(question)[1])


def _under(root: Path, inner: Faults) -> Faults:
    return (((*root, *path), cause) for path, cause in inner)


def _late_faults(late: LateKeys) -> Faults:
    if (late.per_day is None) == (not late.steps):
        yield (), "has either “per_day” or “steps”"
    for index, (before, step) in enumerate(pairwise(late.steps or ()), 1):
        if step.after_hours <= before.after_hours or step.percent < before.percent:
            yield ("steps", index), "should start later than the step before it, and cost no less"


def _question_faults(keys: QuestionKeys, earlier: dict[str, QuestionKeys]) -> Faults:
    try:
        kind = registry.problem_type(keys.problem)
    except registry.UnknownProblem as error:
        yield ("problem",), str(error)
        return
    yield from _content_faults(keys, kind, earlier)
    if not (weights := parts_of(keys)[0]):
        return
    asked = keys.parts or list(weights)
    by_part = keys.attempts if isinstance(keys.attempts, dict) else {}
    yield from _unknown_parts("parts", asked, list(weights))
    yield from _unknown_parts("weights", list(keys.weights or ()), asked)
    yield from _unknown_parts("attempts", list(by_part), [*asked, EXPLAIN] if keys.explain else asked)
    if keys.weights is not None:
        if missing := [name for name in asked if name not in keys.weights]:
            yield ("weights",), f"there is no weight for {', '.join(missing)}"
        elif not any(keys.weights.values()):
            yield ("weights",), "at least one weight must be more than 0"
    if keys.exact and keys.tolerance:
        yield ("tolerance",), "an exact question has no tolerance"
    if keys.gate and not kind.is_declaration:
        yield ("gate",), "only a declaration can be a gate"
    if keys.explain and kind.is_declaration:
        yield ("explain",), "a declaration has nothing to explain"
    if keys.rubric and not _asks_by_hand(keys):
        yield ("rubric",), "no part of this question is marked by hand; did you mean “explain.rubric”?"
    yield from _rubric_faults(keys)
    if keys.explain:
        yield from _under(("explain",), _rubric_faults(keys.explain))


def _unknown_parts(key: str, names: list[str], known: list[str]) -> Faults:
    for name in names:
        if name not in known:
            yield (key,), f"there is no part “{name}” here{registry.nearest(name, known)}"


def _rubric_faults(keys: RubricKeys) -> Faults:
    ids = [item.id for item in keys.rubric]
    for index, name in enumerate(ids):
        if name in ids[:index]:
            yield ("rubric", index, "id"), f"“{name}” is already the id of another item"


def _content_faults(keys: QuestionKeys, kind: type[Problem], earlier: dict[str, QuestionKeys]) -> Faults:
    given = [key for key in CONTENT_KEYS if getattr(keys, key) is not None]
    if len(given) > 1:
        yield (given[1],), f"a question has “{given[0]}” or “{given[1]}”, not both"
    elif keys.same_instance_as:
        yield from _under(("same_instance_as",), _sharing_faults(kind, keys.same_instance_as, earlier))
    elif keys.instance is not None:
        yield from _under(("instance",), _invalid(kind, keys.instance))
    elif keys.versions:
        for index, version in enumerate(keys.versions):
            yield from _under(("versions", index), _invalid(kind, version))
            its_parts = parts_of(keys.model_copy(update={"versions": [version]}))
            if its_parts[0] and (first := parts_of(keys))[0] and its_parts != first:
                yield ("versions", index), "should have the same parts and weights as the first version"
    elif registry.generates(kind):
        yield from _under(("options",), _invalid(kind.Options, keys.options or {}))
    else:
        yield ("problem",), f"{kind.name} does not generate instances; give “instance” or “versions”"
    if keys.difficulty and given not in ([], ["options"]):
        yield ("difficulty",), "only a generated question has a band of difficulty"
    elif keys.difficulty and keys.difficulty[0] > keys.difficulty[1]:
        yield ("difficulty",), "should be [least, greatest]"


def _sharing_faults(kind: type[Problem], name: str, earlier: dict[str, QuestionKeys]) -> Faults:
    if name not in earlier:
        yield (), f"there is no earlier question “{name}”{registry.nearest(name, earlier)}"
    elif original := earlier[name].same_instance_as:
        yield (), f"“{name}” has no position of its own; name “{original}”"
    elif source := registry.problem_types().get(earlier[name].problem):
        is_same_kind = kind.position_kind == source.position_kind if kind.position_kind else kind is source
        if kind.key_fields or kind.is_declaration or not is_same_kind:
            yield (), f"{kind.name} cannot be asked about a position of {source.name}"


def _invalid(model: type[BaseModel], data: object) -> Faults:
    try:
        model.model_validate(data)
    except ValidationError as error:
        yield from explain(model, error)
