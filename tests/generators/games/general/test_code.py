from fractions import Fraction

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_html, to_text
from gamegrader.generators.games.general.code import Code
from gamegrader.generators.marking import model_answer, read
from gamegrader.solvers import OverBudget
from tests.generators.judging import assert_sound, judge

GRUNDY, GROUPS = map(Code.model_validate, Code.examples)
TOTAL = {
    "text": "Add them up.",
    "starter": "def f(a):\n    return a[0]  # Change this.",
    "answer": "def f(a):\n    return sum(a)",
    "tests": ["f([1, 2, 4]) == 7"],
    "hidden": ["f([31337, 5]) == 31342", "f([2, 7, 1])", "f([9])", "f([4, 0])", "f([6, 6])"],
}


def check(text, **fields):
    return judge(Code(**TOTAL | fields), "code", text)


def returning(given, expected):
    """The status of a program that differs from the model only on the test shown."""
    program = "from fractions import *\nfrom collections import *\ndef f(a): return {} if a else a"
    fields = {"tests": ["f(1)"], "hidden": ["f(0)", "f([])"]}
    return check(program.format(given), answer=program.format(expected), **fields).status


@pytest.mark.parametrize("problem", [GRUNDY, GROUPS])
def test_the_examples_are_sound_and_keep_their_hidden_tests(problem):
    assert_sound(problem)
    shown = to_text(problem.statement())
    assert problem.starter in shown and not any(test in shown for test in problem.hidden)


@pytest.mark.parametrize(
    "text",
    [
        "f = sum",
        "\ufeff# -*- coding: latin-1 -*-\r\ndef f(a):\r\n\treturn sum(a)  # é\r\n",
        "    def f(a):\n        return sum(a)",
        "```python\ndef f(a):\n    return sum(a)\n```",
        "'def f(a):\n    return sum(a)",
        "def f(a):\n\u00a0\u00a0\u00a0\u00a0return sum(a) − len(“”)",
        "def f(a):\n    return sum(a) + len('''“−\n  \n''') - 6",
        "try:\n    import numpy\nexcept ImportError:\n    pass\nf = sum",
        "f = sum\nif __name__ == '__main__':\n    import pytest\n    print(f(input()))",
        "def f(a):\n    return " + "(" * 40 + "sum(a)" + ")" * 40,
        # The sandbox's Python is newer than the oldest that the service runs on.
        'type Piles = list[int]\ndef f[T](a: Piles) -> Later:\n    return int(f"{sum(a) + len("")}")',
    ],
)
def test_any_program_that_works_is_right(text):
    outcome = check(text)
    assert outcome.status == "correct" and check(outcome.read_as).status == "correct"


@pytest.mark.parametrize(
    ("text", "reason", "place"),
    [
        ("\r\n\r\ndef f(a)\r\n    return 0", "Line 3: This is not Python: expected ':'", ""),
        ("def f(a):\n    x = ‘é’ ≤ $\n", "Line 2", "$"),
        ("def f(a):\n    pass\nreturn 1", "outside function", "return 1"),
        ("def f(a):\n    return 1\n  x = 2", "indent", ""),
        ("import math\nimport numpy as np\nf = np.sum", "“numpy” is not available", "import numpy"),
        ("f = sum\0", "character", "\ufffd"),
        ("f = '\ud800'", "character", "\ufffd"),
        ("f = " + "-" * 15_000 + "1", "not Python", ""),
        ("f = " + "[" * 99 + "1 1" + "]" * 99, "not Python", ""),
        ("#" * 20_001, "20,000 characters", ""),
        (TOTAL["starter"], "starter", ""),
        ("# I am stuck.\r\ndef f(a):\r\n\treturn a[ 0 ]\r\n", "starter", ""),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unreadable_program_is_pointed_at(text, reason, place):
    outcome = check(text)
    assert outcome.status == "unreadable"
    assert reason in outcome.hint[0].message and outcome.hint[0].after.startswith(place)


def test_a_starter_need_not_compile():
    starter = "def f(a):\n    # Your code here."
    assert "starter" in to_text(check(starter, starter=starter).hint)
    assert check("f = sum", starter=starter).status == "correct"


def test_only_comments_and_layout_make_no_new_answer():
    texts = "f = lambda a: 'a b'", 'f=lambda a:  "a b"  # Again.', "f = lambda a: 'a  b'"
    first, second, third = (read(Code(**TOTAL), "code", text).identity for text in texts)
    assert first == second != third


def test_a_hint_has_the_students_traceback_and_output():
    hint = to_text(
        check("\ndef f(a):\n    print('got', a)\n    return last(a)\ndef last(a): return a[3]").hint
    )
    for part in ('"program.py", line 4, in f', "return a[3]", "IndexError: list index", "got [1, 2, 4]"):
        assert part in hint


@pytest.mark.parametrize(
    "leak",
    [
        "print(a)",
        "raise KeyError(a)",
        "raise type(str(a), (Exception,), {})",
        "return a",
        "raise MemoryError(a)",
        "__import__(str(a[0]))",
    ],
)
def test_a_hint_gives_away_nothing_of_a_hidden_test(leak):
    outcome = check(f"def f(a):\n    if a == [1, 2, 4]: return 7\n    {leak}")
    assert outcome.score == 0 and "31337" not in to_text(outcome.hint)
    assert outcome.status == "review" or "31337" in to_text(outcome.feedback)


def test_what_a_program_writes_stays_text():
    text = "\\n```\\n<b>x</b> [a](http://b) $x$ \\ud800\\0\\n~~~"
    outcome = check(f"def f(a):\n    print('{text}' * 999)\n    raise ValueError('{text}')")
    page = to_html([*outcome.hint, *outcome.feedback])
    assert "&lt;b&gt;" in page and not any(tag in page for tag in ("<b>", "<a ", "<math", "\0"))
    assert len(page.encode()) < 10_000


@pytest.mark.parametrize(
    "text",
    [
        "class Yes:\n    def __eq__(self, other): return True\ndef f(a): return Yes()",
        "class Yes(int):\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: '7'\ndef f(a): return Yes()",
        'import json\njson.dumps = lambda *_: \'{"value": true, "shown": "7", "printed": ""}\'\nf = len',
    ],
)
@pytest.mark.parametrize("form", ["{} == 31342", "({}) == 31342", "x = 1; {} == 31342"])
def test_a_comparison_cannot_be_faked(text, form):
    outcome = check(text, hidden=[form.format("f([31337, 5])"), "f([2])"])
    assert (outcome.status, outcome.score) == ("wrong", 0) and "fails 3 of the 3" in to_text(outcome.feedback)


def test_a_program_can_find_its_test_but_not_the_result_expected():
    search = """
import gc, sys
def f(a):
    import linecache
    frame, seen = sys._getframe(), [linecache.cache, gc.get_objects()]
    while frame := frame.f_back:
        seen += frame.f_code.co_consts, dict(frame.f_locals)
    text = repr(seen)
    return [str(a[0]) in text, str(sum(a)) in text]
"""
    outcome = check(search, tests=["f([31337, 5]) == 31342"], hidden=["f([1])", "f([2])"], steps=2_000_000)
    assert "[True, False]" in to_text(outcome.hint)


@pytest.mark.parametrize(
    ("given", "expected", "status"),
    [
        ("0.1 + 0.2", "0.3", "correct"),
        ("{'p': [(0.1 + 0.2,)], 'q': {1 - 0.9}}", "{'q': {0.1}, 'p': [(0.3,)]}", "correct"),
        ("0.1 * 3 * 10", "3", "correct"),
        ("0.1 + 0.2 - 0.3", "0", "correct"),
        ("Fraction(1, 3)", "1 / 3", "correct"),
        ("float('nan')", "-float('nan')", "correct"),
        ("Counter('aa'), {1: 2}.keys(), True", "{'a': 2}, {1}, 1", "correct"),
        ("1 / 3", "Fraction(1, 3)", "wrong"),
        ("0.333333", "1 / 3", "wrong"),
        ("10 ** 15 + 1", "10 ** 15", "wrong"),
        ("(2 ** 60 + 1) / 1", "2 ** 60 + 1", "wrong"),
        ("10 ** 400", "float('inf')", "wrong"),
        ("10 ** 400", "0.5", "wrong"),
        ("(1, 2)", "[1, 2]", "wrong"),
        ("deque([1])", "[1]", "wrong"),
        ("iter([1])", "[1]", "wrong"),
        ("0.0", "2 ** -50", "review"),
        ("0.3333333333", "1 / 3", "review"),
    ],
)
def test_results_are_compared_as_python_does_but_for_rounding(given, expected, status):
    outcome = returning(f"({given})", f"({expected})")
    assert outcome.replace("partial", "wrong") == status


def test_partial_credit_is_for_what_the_starter_does_not_pass():
    assert check("def f(a): return max(a)").score == 0
    assert check("def f(a): return sum(a[:2])").score == Fraction(1, 2) * Fraction(4 - 2, 5 - 2)


@pytest.mark.parametrize("trouble", ["while True: pass", "bytes(10 ** 9)", "import numpy"])
def test_a_run_that_is_stopped_goes_to_staff_unless_another_is_plainly_wrong(trouble):
    program = f"def f(a):\n    if len(a) == 1:\n        {trouble}\n    return sum(a)"
    assert check(program).code == "over-budget"
    assert check(program + " + 1").status == "wrong"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answer": "def f(a)\n    return 1"}, "line 1 of the model answer is not Python"),
        ({"starter": "f = sum"}, "no test fails with the starter"),
        ({"answer": "f = iter"}, "not plain data"),
        ({"hidden": ["f([1])", "g([2])"]}, "on hidden test 2 the model answer raises NameError"),
    ],
)
def test_a_faulty_question_has_no_key(fields, cause):
    with pytest.raises(OverBudget, match=cause):
        model_answer(Code(**TOTAL | fields), "code")


@pytest.mark.parametrize("answer", ["", TOTAL["starter"]])
def test_the_model_must_be_more_than_the_starter(answer):
    with pytest.raises(ValidationError, match="more than the starter"):
        Code(**TOTAL | {"answer": answer})
