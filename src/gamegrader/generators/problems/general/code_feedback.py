"""What is said of code that fails its tests. All that a student's code produced goes in tables, as text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gamegrader.generators.documents import Document, Table
from gamegrader.generators.interpreter.program import Raised, Result, Returned
from gamegrader.generators.interpreter.values import NUMBERS, show
from gamegrader.generators.notation.typed import printable

LONGEST_CELL = 300

MISTAKES = {
    "run-time-error": "The code stops with an error.",
    "returns-nothing": "The code returns None where a value is expected.",
    "wrong-type": "The result is another kind of value, such as a list for a number.",
    "constant-result": "The result is the same for every input.",
    "sign-flipped": "Every wrong result is the negative of the right one.",
    "truth-flipped": "The result is True for False and False for True.",
    "off-by-one": "Every wrong result is 1 too large, or every one is 1 too small.",
    "wrong-order": "The result has the right elements in another order.",
    "fails-hidden-test": "The code gives a wrong result only on hidden tests.",
    "wrong-result": "The code gives a wrong result, in no pattern that is recognised.",
}
_ADVICE = {
    "run-time-error": "It stops with an error.",
    "returns-nothing": "It returns nothing: is a `return` missing?",
    "wrong-type": "It returns the wrong kind of value.",
    "constant-result": "It returns the same whatever the input.",
    "sign-flipped": "Its result has the wrong sign: from whose side is it counted?",
    "truth-flipped": "Its result is the opposite of the right one.",
    "off-by-one": "Its result is off by one.",
    "wrong-order": "Its result has the right elements in the wrong order.",
    "fails-hidden-test": "Think about the cases that the tests shown leave out.",
    "wrong-result": "Trace it by hand on this input.",
}


class Trial(NamedTuple):
    call: str
    expected: Returned
    result: Result

    @property
    def passed(self) -> bool:
        return isinstance(self.result, Returned) and self.result.value == self.expected.value


def diagnosis(trials: Sequence[Trial], failed: Sequence[Trial], shown: int) -> tuple[str, Document, Document]:
    """The code, the hint and the feedback. The first `shown` trials are those in the statement."""
    code, is_shown = _mistake(failed, trials), any(failed[0] is trial for trial in trials[:shown])
    if code == "wrong-result" and not is_shown:
        code = "fails-hidden-test"
    # A hidden input, or an error's message that could quote it, would let the result be written in.
    hint: Document = [f"Your code fails a hidden test. {_ADVICE[code]}"]
    if is_shown:
        hint = [f"Your code fails this test. {_ADVICE[code]}", _report(failed[0])]
    rows = [[cell(t.call), cell(t.expected.shown), _outcome(t.result)] for t in trials if not t.passed]
    summary = f"Your code fails {len(rows)} of the {len(trials)} tests. {MISTAKES[code]}"
    return code, hint, [summary, Table(header=["Test", "Expected", "Your code"], rows=rows)]


def cell(text: str) -> str:
    return printable(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")


def _mistake(failed: Sequence[Trial], trials: Sequence[Trial]) -> str:
    """The pattern in the failures, which must fit the first of them, since that is the one shown."""
    if isinstance(failed[0].result, Raised):
        return "run-time-error"
    pairs = [(t.result.value, t.expected.value) for t in failed if isinstance(t.result, Returned)]
    results = [t.result.value for t in trials if isinstance(t.result, Returned)]
    given, right = pairs[0]
    if given is None:
        return "returns-nothing"
    if results.count(given) == len(trials):
        return "constant-result"
    if right is not None and type(given) is not type(right) and not {type(given), type(right)} <= NUMBERS:
        return "wrong-type"
    if len(pairs) == len(trials) and all(type(a) is type(b) is bool for a, b in pairs):
        return "truth-flipped"
    if all(type(one) in NUMBERS - {bool} for pair in pairs for one in pair):
        if all(a == -b for a, b in pairs):
            return "sign-flipped"
        if any(all(a == b + slip for a, b in pairs) for slip in (1, -1)):
            return "off-by-one"
    return "wrong-order" if all(_is_reordering(a, b) for a, b in pairs) else "wrong-result"


def _is_reordering(given: Any, right: Any) -> bool:
    is_alike = type(given) is type(right) and type(given) in (list, tuple) and len(given) == len(right)
    return is_alike and sorted(map(show, given)) == sorted(map(show, right))


def _report(trial: Trial) -> Table:
    rows = [["Expected", cell(trial.expected.shown)], ["Your code", _outcome(trial.result)]]
    if isinstance(trial.result, Raised) and trial.result.line:
        rows.append(["At the line", cell(trial.result.line)])
    return Table(header=["Test", cell(trial.call)], rows=rows)


def _outcome(result: Result) -> str:
    match result:
        case Returned():
            return cell(result.shown)
        case Raised():
            return cell(f"{result.error}: {result.message}".removesuffix(": "))
    return f"stopped: {result.reason}"
