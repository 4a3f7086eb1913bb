"""Hints and feedback for code that fails its tests. A program's output is shown as text, never Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from gamegrader.generators import NamedMistake, Verdict
from gamegrader.generators.code import cell_text, output_block
from gamegrader.generators.documents import Document, Table
from gamegrader.generators.sandbox import Raised, Result, Returned, Stopped, Value


class Mistake(NamedMistake):
    RUN_TIME_ERROR = "The code stops with an error."
    RETURNS_NOTHING = "The code returns None where a value is expected."
    WRONG_TYPE = "The result is another kind of value, such as a list for a number."
    CONSTANT_RESULT = "The result is the same for every input."
    SIGN_FLIPPED = "Every wrong result is the negative of the right one."
    TRUTH_FLIPPED = "The result is True for False and False for True."
    OFF_BY_ONE = "Every wrong result is 1 too large, or every one is 1 too small."
    WRONG_ORDER = "The result has the right elements in another order."
    FAILS_HIDDEN_TEST = "The code gives a wrong result only on hidden tests."
    WRONG_RESULT = "The code gives a wrong result, in no pattern that is recognised."


class Trial(NamedTuple):
    """One test, run on one program."""

    call: str
    expected: Returned
    result: Result
    passed: bool


def diagnose_failure(trials: Sequence[Trial], failed: Sequence[Trial], shown: int) -> Verdict:
    """The verdict, with no marks, on code that fails. The first `shown` trials are those in the statement."""
    first = failed[0]
    is_shown = any(first is trial for trial in trials[:shown])
    mistake, advice = _pattern(failed, trials, is_shown)
    # A hidden input, or a traceback or output that could quote it, would let the result be written in.
    hint: Document = [f"Your code fails a hidden test. {advice}"]
    if is_shown:
        rows = [["Expected", cell_text(first.expected.shown)], ["Your code", _outcome(first.result)]]
        table = Table(header=["Test", cell_text(first.call)], rows=rows)
        hint = [f"Your code fails this test. {advice}", table, *_output(first.result)]
    rows = [
        [cell_text(t.call), cell_text(t.expected.shown), _outcome(t.result)] for t in trials if not t.passed
    ]
    summary = f"Your code fails {len(rows)} of the {len(trials)} tests. {mistake.meaning}"
    table = Table(header=["Test", "Expected", "Your code"], rows=rows)
    return mistake(*hint, feedback=[summary, table, *_output(first.result)])


def _pattern(failed: Sequence[Trial], trials: Sequence[Trial], is_shown: bool) -> tuple[Mistake, str]:
    """The mistake behind the failures, and advice on it. It fits the first, which the hint is about."""
    if isinstance(failed[0].result, Raised):
        return Mistake.RUN_TIME_ERROR, "It stops with an error."
    pairs = [(t.result.value, t.expected.value) for t in failed if isinstance(t.result, Returned)]
    results = [t.result.value for t in trials if isinstance(t.result, Returned)]
    given, right = pairs[0]
    if given.kind == "None":
        return Mistake.RETURNS_NOTHING, "It returns nothing: is a `return` missing?"
    if given.kind != "object" and results.count(given) == len(trials):
        return Mistake.CONSTANT_RESULT, "It returns the same whatever the input."
    if right.kind not in ("None", given.kind):
        return Mistake.WRONG_TYPE, "It returns the wrong kind of value."
    truths = [isinstance(value.content, bool) for pair in pairs for value in pair]
    if len(pairs) == len(trials) and all(truths):
        return Mistake.TRUTH_FLIPPED, "Its result is the opposite of the right one."
    if not any(truths) and all(a.kind == b.kind == "number" for a, b in pairs):
        if all(a.content == -b.content for a, b in pairs):
            return Mistake.SIGN_FLIPPED, "Its result has the wrong sign: from whose side is it counted?"
        if any(all(a.content == b.content + slip for a, b in pairs) for slip in (1, -1)):
            return Mistake.OFF_BY_ONE, "Its result is off by one."
    if all(_is_reordering(a, b) for a, b in pairs):
        return Mistake.WRONG_ORDER, "Its result has the right elements in the wrong order."
    if is_shown:
        return Mistake.WRONG_RESULT, "Trace it by hand on this input."
    return Mistake.FAILS_HIDDEN_TEST, "Think about the cases that the tests shown leave out."


def _is_reordering(given: Value, right: Value) -> bool:
    is_alike = given.kind == right.kind and given.kind in ("list", "tuple")
    return is_alike and sorted(given.content) == sorted(right.content)


def _outcome(result: Result) -> str:
    match result:
        case Returned():
            return cell_text(result.shown)
        case Raised():
            return cell_text(result.summary)
    return f"stopped: {result.reason}"


def _output(result: Result) -> Document:
    """The traceback of a run, and what it printed."""
    if isinstance(result, Stopped):
        return []
    traceback = [output_block(result.traceback)] if isinstance(result, Raised) else []
    return [*traceback, *(["It printed:", output_block(result.printed)] if result.printed.strip() else [])]
