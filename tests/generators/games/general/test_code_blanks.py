from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from gamegrader.generators.documents import to_html, to_text
from gamegrader.generators.games.general.code_blanks import CodeBlanks
from gamegrader.generators.games.general.helpers.examples import MEX as MEX_FIELDS
from gamegrader.generators.marking import Reading, model_answer, read
from gamegrader.solvers import OverBudget
from tests.generators.judging import assert_sound, judge

AREA, MEX, SEARCH = map(CodeBlanks.model_validate, CodeBlanks.examples)
INSIDE, WHITE = "0 <= j < rows and 0 <= i < cols", "touches == {'w'}"
SEARCHES = "-negamax(child, -beta, -alpha)"


def question(line, answer, **fields):
    tests = {"tests": ["f([1, 2, 4])"], "hidden": ["f([3, 5])", "f([2, 7, 1])", "f([9, 4, 4, 0])"]}
    return CodeBlanks(text="Complete it.", code=f"def f(a):\n    {line}", answer=answer, **tests | fields)


def check(problem, text):
    return judge(problem, "fills", text)


@pytest.mark.parametrize("problem", [AREA, MEX, SEARCH])
def test_the_examples_are_sound_and_keep_their_hidden_tests(problem):
    assert_sound(problem)
    assert not any(test in to_text(problem.statement()) for test in problem.hidden)


@pytest.mark.parametrize(
    "text",
    [
        f"1: {INSIDE}; 2: b = b + n; 3: {WHITE}",
        f"3. {WHITE}\r\n1. {INSIDE}\r\n2. b += n;",
        f"1) {INSIDE}\n2) b+=n\n3) {WHITE}",
        f"(1) {INSIDE} (2) b += n (3) {WHITE}",
        f"1: {INSIDE}, 2: b += n, 3: {WHITE}",
        f"Blank 1: {INSIDE}\nblank 2: b += n\nBlank 3: {WHITE}",
        f"___1___ = {INSIDE}\n___2___ b += n\n___3___: {WHITE}",
        f"{INSIDE}\nb += n\n{WHITE}",
        f"{INSIDE}; b += n; {WHITE}",
        f"'1: {INSIDE}; 2: b += n; 3: {WHITE}",
        f"1: `{INSIDE}`; 2: `b += n`; 3: `{WHITE}`",
        "1: 0 ≤ j ≤ rows − 1 and\u00a0i in range（cols）; 2: b –= –n; 3: touches == {‘w’} == {“w”}",
        f"1: (0 <= j < rows\n  and 0 <= i < cols) # it's on the board; 2: no\n2: b += \\\n n\n3: {WHITE}",
        f"1: {INSIDE}; 2: k = n; b += k; 3: 'w' in touches and 'b' not in touches",
        f"1: {INSIDE}\n2: for _ in range(n):\n    b += 1\n3: {WHITE}",
        f"1: {INSIDE}\n2:\n\tfor d in 0, 1: b += d * n\n\tw += 0\n3: {WHITE}",
        f"1: {INSIDE}\n2: if n:\n       b += n\n   else:\n       pass\n3: {WHITE}",
        f"1: {INSIDE}\n2: if n:\n    b += n\nelse:\n    pass\n3: {WHITE}",
    ],
)
def test_numbered_fills_are_read_however_they_are_typed(text):
    assert check(AREA, text).status == "correct"
    reading = read(AREA, "fills", text)
    assert read(AREA, "fills", reading.read_as) == reading


@pytest.mark.parametrize(
    "text",
    [
        "return min(set(range(len(values) + 1)) - set(values))",
        "1: return next(i for i in itertools.count() if i not in values)",
        "from itertools import count\nfor i in count():\n  if i not in values: return i",
        "```python\n    n = 0\n    for v in sorted(values):\n        n += v == n\n    return n\n```",
        "for i, v in enumerate(set(values)):\n        if i != v:\n            return i\n"
        "    return len(set(values))",
        "def go(n):\n    return go(n + 1) if n in values else n\nprint('$5.')\nreturn go(0) / 1",
    ],
)
def test_any_code_that_works_is_right(text):
    assert check(MEX, text).status == "correct"


def test_strings_keep_what_the_normaliser_would_change():
    text = "'$A − “b”; 2: #x.' * 1."
    assert read(question("return ____", "a"), "fills", text).value == (text,)


def test_spacing_does_not_make_another_answer():
    texts = "return 1+len( 'a b')", "return  1 + len('a b' )", "return 1 + len('ab')"
    first, second, third = (read(MEX, "fills", text).identity for text in texts)
    assert first == second != third


@pytest.mark.parametrize(
    ("line", "answer", "text"),
    [
        ("return 2 * ____", "sum(a)", "a[0] + sum(a[1:])"),
        ("return max(____)", "a", "a[0], max(a)"),
        ("return max(____)", "a", "x for x in a"),
        ("return [____]", "a[0], a[1]", "x for x in a[:2]"),
        ("return a[____]", "1:len(a)", "1:"),
        ("return [x for ____ in enumerate(a)]", "i, x", "(_, x)"),
    ],
)
def test_an_expression_means_what_its_place_suggests(line, answer, text):
    assert check(question(line, answer), text).status == "correct"


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("1: 0) or (1; 2: b += n; 3: 1", ") or", "closes nothing"),
        ("1: (j; 2: b += n; 3: 1", "(j", "never closed"),
        ("1: 1; 2: b = 'x; 3: 1", "'x", "not closed"),
        ("1: j: pass #; 2: b += n\n2: pass\n3: 1", ": pass #", "not Python"),
        ("1: 1\n2: else: pass\n3: 1", "else", "not Python"),
        ("1: 1; 2: if n:; 3: 1", "; 3", "not Python"),
        ("1: 1; 2: b += n \\; 3: 1", "\\", "cannot be read"),
        ("1: j ≤ 1 # x\r\n2: b += ‘é’ ≥ $n\r\n3: 1", "$n", "not Python"),
        ("1: 1\n2: if n:\n\t\tb += 1\n\t\tb +* 1\n3: 1", "* 1", "not Python"),
        ("1: 1; 2: import numpy; 3: 1", "import", "not available"),
        ("1: j,\n2: b += n\n3: 1", ",", "comma"),
        ("1: 1; 2: pass; 2: pass; 3: 1", "2: pass; 3", "twice"),
        ("1: 1; 2: pass; 4: 1", "4", "no blank 4"),
        ("1: 1; 3: 1", "", "Blank 2 is not filled"),
        ("b += n", "b", "number"),
        pytest.param("1" * 4_000, "1", "characters in all", id="long"),
    ],
)
def test_an_unreadable_answer_is_pointed_at(text, place, reason):
    outcome = check(AREA, text)
    assert outcome.status == "unreadable"
    assert reason in outcome.hint[0].message
    assert outcome.hint[0].after.startswith(place)


def test_a_fill_cannot_take_over_the_instructors_lines():
    problem = question("____\n    return sum(a)", "a.append(a[0])")
    assert check(problem, "if a:\n    a.append(a[0])").status == "correct"
    assert check(problem, "a.append(a[0])  # \\").status == "correct"
    for text in ("a.append(a[0])\nif a:", "a = '''", "a = \\", "return 1\f\x0bx"):
        assert check(problem, text).status == "unreadable"


PIECES = [
    "1:",
    "2:",
    ";",
    "\n",
    " ",
    "\t",
    "if best:",
    "best",
    "-",
    "(",
    ")",
    "'",
    "’",
    "#",
    "\\",
    ",",
    "1",
    "`",
    "\0",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join), st.sampled_from([MEX, SEARCH]))
def test_any_text_is_read_or_refused_and_what_is_read_round_trips(text, problem):
    for typed in (text, f"1: 1\n2: {text}"):
        reading = read(problem, "fills", typed)
        if isinstance(reading, Reading):
            assert read(problem, "fills", reading.read_as) == reading
        else:
            assert reading.status in ("unreadable", "blank")


@pytest.mark.parametrize(
    ("answer", "text", "code"),
    [
        ("return sum(a)", "return a[9]", "run-time-error"),
        ("return sum(a)", "sum(a)", "returns-nothing"),
        ("return sum(a)", "return [sum(a)]", "wrong-type"),
        ("return sum(a)", "return 8", "constant-result"),
        ("return sum(a)", "return -sum(a)", "sign-flipped"),
        ("return sum(a)", "return sum(a) + 1", "off-by-one"),
        ("return a[0] < 3", "return a[0] >= 3", "truth-flipped"),
        ("return sorted(a)", "return sorted(a)[::-1]", "wrong-order"),
        ("return sum(a)", "return 7 if a == [1, 2, 4] else a[0]", "fails-hidden-test"),
        ("return sum(a)", "return max(a)", "wrong-result"),
    ],
)
def test_mistakes_are_named(answer, text, code):
    outcome = check(question("____", answer), text)
    assert (outcome.code, outcome.score) == (code, 0)


@pytest.mark.parametrize(
    "text",
    [
        f"1: j < rows and i < cols; 2: b += n; 3: {WHITE}",
        f"1: 0 < j < rows and 0 < i < cols; 2: b += n; 3: {WHITE}",
        f"1: 0 <= j < cols and 0 <= i < rows; 2: b += n; 3: {WHITE}",
        f"1: {INSIDE}; 2: b += 1; 3: {WHITE}",
        f"1: {INSIDE}; 2: b = n; 3: {WHITE}",
        f"1: {INSIDE}; 2: b += n; 3: 'w' in touches",
        f"1: {INSIDE}; 2: b += n; 3: 'b' not in touches",
    ],
)
def test_the_area_example_catches_the_usual_slips(text):
    assert check(AREA, text).status in ("wrong", "partial")


def test_a_hint_shows_a_failing_test_from_the_statement():
    hint = to_text(check(MEX, "n = 9\nreturn values[n]").hint)
    assert all(part in hint for part in ("mex([0, 1, 3])", "IndexError", "return values[n]"))


def test_a_hint_gives_away_nothing_of_a_hidden_test():
    outcome = check(MEX, "return {(0, 1, 3): 2, (1, 2): 0}[tuple(values)]")
    assert outcome.score == 0 and not any(sign in to_text(outcome.hint) for sign in "0123456789([")
    assert "KeyError: (2, 0, 1)" in to_text(outcome.feedback)


def test_partial_credit_is_for_what_idle_code_does_not_pass():
    assert 0 < check(SEARCH, f"1: {SEARCHES}; 2: alpha > beta").score < Fraction(1, 2)
    assert check(AREA, "1: False; 2: pass; 3: False").score == 0
    assert check(MEX, "return 2 if len(values) > 3 else 0").score > 0
    assert {check(MEX, f"return {n}").score for n in range(7)} == {0}


def test_code_that_runs_out_of_steps_goes_to_staff_unless_it_is_plainly_wrong():
    problem = CodeBlanks(**MEX_FIELDS, steps=5_000)
    loop = "while not values: pass\n"
    outcome = check(problem, loop + MEX_FIELDS["answer"])
    assert (outcome.status, outcome.code) == ("review", "over-budget")
    assert "5,000 steps" in to_text(outcome.hint)
    assert check(problem, loop + "return max(values) + 5").status == "wrong"


@pytest.mark.parametrize("statement", ["return @", "{}[@]", "int(@)"])
def test_a_students_values_stay_text(statement):
    outcome = check(MEX, statement.replace("@", "'` <b>x</b> [a](http://b) $x$ ![c](d)'"))
    page = to_html([*outcome.hint, *outcome.feedback])
    assert "&lt;b&gt;" in page and not any(tag in page for tag in ("<b>", "<a ", "<math", "<img"))


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"code": "def mex(values):\n    return 1"}, "code", "blanks"),
        ({"code": "def mex(____):\n    return 1"}, "code", "stands for"),
        ({"code": "def mex(values): ____"}, "code", "line of its own"),
        ({"code": "def mex(:\n    ____"}, "code", "not Python"),
        ({"code": "x = " + "(" * 500}, "code", "nested"),
        ({"code": "x" * 7_000}, "code", "at most"),
        ({"answer": ["pass", "pass"]}, "answer", "one fill for each"),
        ({"answer": "return (1"}, "answer", "never closed"),
        ({"answer": [3]}, "answer", "string"),
        ({"tests": ["mex([1]"]}, "tests", "not Python"),
        ({"tests": ["x = 1"]}, "tests", "ends with an expression"),
        ({"hidden": ["mex([])", "mex([1, 2])"]}, "hidden", "also among"),
        ({"hidden": []}, "hidden", "at least 2"),
        ({"steps": True}, "steps", "integer"),
        ({"steps": 10**9}, "steps", "less than"),
    ],
)
def test_an_illegal_question_is_refused(fields, field, cause):
    with pytest.raises(ValidationError) as refusal:
        CodeBlanks(**MEX_FIELDS | fields)
    error = refusal.value.errors()[0]
    assert error["loc"][0] == field and cause in error["msg"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"answer": "while values: pass"}, "on test 1 the model answer was stopped"),
        ({"hidden": ["mex([0])", "mex(3)"]}, "on hidden test 2 the model answer raises TypeError"),
        ({"tests": ["mex([0, 1]) == 3"]}, "does not give the result stated"),
        ({"hidden": ["mex([])", "mex([5])"]}, "the same result"),
        ({"steps": 1_000, "tests": ["mex(list(range(200)))"]}, "“steps” must be"),
        ({"answer": "return return"}, "not Python"),
        ({"hidden": ["mex([])", "mex([1]) == nothing"]}, "does not give the result stated"),
        ({"answer": "return iter(values)", "tests": ["mex([7])"]}, "iterator"),
        (
            {
                "code": "def mex(values):\n    ____\n    return len(values)",
                "answer": "values.sort()",
                "tests": ["mex([7])"],
            },
            "no test fails",
        ),
    ],
)
def test_a_model_that_fails_is_found_by_solving_and_not_by_validating(fields, cause):
    problem = CodeBlanks(**MEX_FIELDS | fields)
    assert to_text(problem.statement())
    with pytest.raises(OverBudget, match=cause):
        model_answer(problem, "fills")


def test_a_whole_function_pasted_into_its_blank_costs_no_attempt():
    whole = "def mex(values):\n    return next(n for n in count() if n not in values)"
    for text in whole, f"from itertools import count\n{whole}":
        outcome = check(MEX, text)
        assert outcome.status == "unreadable" and "“def” line" in to_text(outcome.hint)
    assert check(MEX, f"{whole}\nreturn mex(values)").status == "correct"


def test_a_fill_cannot_join_the_instructors_block_or_function():
    problem = question(
        "if not a:\n        return 0\n    ____\n    def g(): return a\n    return g()", "a = a[1:]"
    )
    for text in ("else: a = a[1:]", "a = a[1:]\n@functools.cache"):
        assert "joins the lines given" in to_text(check(problem, text).hint)


@pytest.mark.parametrize(
    ("answer", "text"),
    [("sorted(set(a))", "list(set(a))"), ("sum(a) * 200 == 1600", "sum(a) * 200 is 1600")],
)
def test_code_that_python_would_fail_is_wrong(answer, text):
    assert check(question("return ____", answer), text).status in ("wrong", "partial")


def test_the_usual_names_need_no_import():
    text = (
        "min(inf, reduce(xor, deque(a)), math.inf) + 0 * prod([ceil(0.5), floor(1), gcd(2, 4), isqrt(9)]) * "
        "len([*combinations(a, 2), *product(a), next(count()), operator.xor, collections.deque])"
    )
    assert check(question("return ____", "functools.reduce(xor, a)", steps=1_000), text).status == "correct"


def test_a_students_own_order_of_float_operations_is_right():
    problem = question("return ____", "sum(a) / 10")
    assert check(problem, "reduce(lambda total, x: total + x * 0.1, a, 0)").status == "correct"
