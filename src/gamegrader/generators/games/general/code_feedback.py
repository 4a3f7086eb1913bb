"""What is said of code that fails its tests. All that a program produced is shown as text, never Markdown."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gamegrader.generators.documents import Document, Table, printable
from gamegrader.generators.sandbox import Raised, Result, Returned, Stopped, Value

LONGEST_CELL, LONGEST_OUTPUT, MOST_OUTPUT_LINES = 300, 2_000, 40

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
    passed: bool


def diagnosis(trials: Sequence[Trial], failed: Sequence[Trial], shown: int) -> tuple[str, Document, Document]:
    """The code, the hint and the feedback. The first `shown` trials are those in the statement."""
    first = failed[0]
    code, is_shown = _mistake(failed, trials), any(first is trial for trial in trials[:shown])
    if code == "wrong-result" and not is_shown:
        code = "fails-hidden-test"
    # A hidden input, or a traceback or output that could quote it, would let the result be written in.
    hint: Document = [f"Your code fails a hidden test. {_ADVICE[code]}"]
    if is_shown:
        rows = [["Expected", cell(first.expected.shown)], ["Your code", _outcome(first.result)]]
        table = Table(header=["Test", cell(first.call)], rows=rows)
        hint = [f"Your code fails this test. {_ADVICE[code]}", table, *_output(first.result)]
    rows = [[cell(t.call), cell(t.expected.shown), _outcome(t.result)] for t in trials if not t.passed]
    summary = f"Your code fails {len(rows)} of the {len(trials)} tests. {MISTAKES[code]}"
    table = Table(header=["Test", "Expected", "Your code"], rows=rows)
    return code, hint, [summary, table, *_output(first.result)]


def cell(text: str) -> str:
    return printable(text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")


def listing(code: str) -> str:
    """Markdown that shows the text as it is."""
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}python\n{code}\n{fence}"


def _mistake(failed: Sequence[Trial], trials: Sequence[Trial]) -> str:
    """The pattern in the failures, which must fit the first of them, since that is the one shown."""
    if isinstance(failed[0].result, Raised):
        return "run-time-error"
    pairs = [(t.result.value, t.expected.value) for t in failed if isinstance(t.result, Returned)]
    results = [t.result.value for t in trials if isinstance(t.result, Returned)]
    given, right = pairs[0]
    if given.kind == "None":
        return "returns-nothing"
    if given.kind != "object" and results.count(given) == len(trials):
        return "constant-result"
    if right.kind not in ("None", given.kind):
        return "wrong-type"
    truths = [isinstance(value.content, bool) for pair in pairs for value in pair]
    if len(pairs) == len(trials) and all(truths):
        return "truth-flipped"
    if not any(truths) and all(a.kind == b.kind == "number" for a, b in pairs):
        if all(a.content == -b.content for a, b in pairs):
            return "sign-flipped"
        if any(all(a.content == b.content + slip for a, b in pairs) for slip in (1, -1)):
            return "off-by-one"
    return "wrong-order" if all(_is_reordering(a, b) for a, b in pairs) else "wrong-result"


def _is_reordering(given: Value, right: Value) -> bool:
    is_alike = given.kind == right.kind and given.kind in ("list", "tuple")
    return is_alike and sorted(given.content) == sorted(right.content)


def _outcome(result: Result) -> str:
    match result:
        case Returned():
            return cell(result.shown)
        case Raised():
            return cell(result.summary)
    return f"stopped: {result.reason}"


def _output(result: Result) -> Document:
    """The traceback of a run, and what it printed."""
    if isinstance(result, Stopped):
        return []
    traceback = [_as_printed(result.traceback)] if isinstance(result, Raised) else []
    return [*traceback, *(["It printed:", _as_printed(result.printed)] if result.printed.strip() else [])]


def _as_printed(text: str) -> str:
    lines = text[:LONGEST_OUTPUT].rstrip().split("\n")
    if len(lines) > MOST_OUTPUT_LINES:
        lines[MOST_OUTPUT_LINES // 2 : -MOST_OUTPUT_LINES // 2] = ["…"]
    return listing("\n".join(map(printable, lines)))
