import tomllib
from fractions import Fraction
from random import Random

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from gamegrader.generators.algebra.bounds import bounds
from gamegrader.generators.algebra.evaluation import evaluate
from gamegrader.generators.algebra.operations import Undefined
from gamegrader.generators.algebra.printing import spell
from gamegrader.generators.documents import Piles, to_text
from gamegrader.generators.games.general.formula import FormulaQuestion
from gamegrader.generators.games.general.helpers.formula_parser import parse_expression
from gamegrader.generators.games.general.short import Short
from gamegrader.generators.games.nim.win_probability import WinProbability
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation.base import Precision
from gamegrader.solvers import OverBudget
from tests.generators.judging import assert_sound
from tests.paths import DATA


def question(answer, **fields):
    return FormulaQuestion(**{"text": "What is it?", "answer": answer} | fields)


def value(text, **names):
    return evaluate(parse_expression(text, names), {n: sympy.Rational(v) for n, v in names.items()})


UCB = FormulaQuestion(**FormulaQuestion.examples[0], values={"w": 3, "n": 5, "N": 20})
NODES = FormulaQuestion(**FormulaQuestion.examples[1], values={"b": 3})
TYPED = tomllib.loads((DATA / "typed-formulas.toml").read_text("utf-8"))["question"]
THIRD = question("1/3")
TWO_SYMBOLS = question("binomial(n, 2) * K", symbols={"n": "2..30", "K": "1..n"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2^3^2 - 2**-1", Fraction(1023, 2)),
        ("-2^2", -4),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("Rational(1, 3) + Max(1, 2, a) + Abs(-1)", Fraction(25, 3)),
        ("-a // 2 + -a % 4", -3),
        ("2a(a - 5)", 28),
        ("Sum(i^2, (i, 1, a)) + product(i, (i, 1, 4)) + sum(i, (i, 1, 0))", 164),
        ("sum(sum(i*j, (j, 1, i)), (i, 1, 2))", 7),
        ("xor(3, 5, a) + mex(0, 1, 3) + gcd(12, 18) + lcm(4, 6)", 21),
        ("5! + factorial(0) + binomial(a, 2) + binomial(2, 5)", 142),
        ("floor(log(1024, 2)) + ceiling(sqrt(50)) + floor(-pi)", 14),
        ("sqrt(2) * sqrt(8) + ln(E^3) + (-8)^(1/3) + 0^pi", 5),
        ("1 if 1 < a <= 7 and not a == 3 else 1/0", 1),
        ("a != 7 or a > 9", 0),
        ("1/2a + 2^2a + 2 (3) + 5. + 1\n+ (a > 3)", Fraction(89, 2)),
    ],
)
def test_an_authors_syntax(text, expected):
    assert value(text, a=7) == expected


def combined(children):
    operators = {"+": sympy.Add, "*": sympy.Mul, "-": lambda a, b: a - b, "/": lambda a, b: a / b}
    functions = {"sqrt": sympy.sqrt, "ln": sympy.log}
    return st.one_of(
        st.builds(
            lambda sign, a, b: (f"({a[0]}) {sign} ({b[0]})", operators[sign](a[1], b[1])),
            st.sampled_from(list(operators)),
            children,
            children,
        ),
        st.builds(
            lambda name, a: (f"{name}(abs({a[0]}) + 1)", functions[name](abs(a[1]) + 1)),
            st.sampled_from(list(functions)),
            children.filter(lambda a: a[1].is_finite),
        ),
        st.builds(lambda a, n: (f"(-({a[0]}))^{n}", (-a[1]) ** n), children, st.integers(-2, 3)),
    )


@given(st.recursive(st.integers(0, 9).map(lambda n: (str(n), sympy.Integer(n))), combined, max_leaves=6))
def test_values_agree_with_sympy_and_survive_being_spelt(pair):
    text, expected = pair
    try:
        found = value(text)
    except Undefined:
        assert "/" in text or "^-" in text
        return
    near = sympy.Rational(expected.evalf(60, chop=True))
    assert abs(bounds(found, {})[0] - near) * 10**40 <= max(1, abs(near))
    assert value(spell(parse_expression(text, ()))) == found


@pytest.mark.parametrize(
    ("problem", "text", "code"),
    [
        (UCB, "3/5 + sqrt(2*ln(20)/5)", "right"),
        (UCB, r"$0.6 + \sqrt{\frac{2 \ln 20}{5}}$", "right"),
        (UCB, "score = .6 + √(0.4(ln 4 + ln 5)).", "right"),
        (UCB, "3/5 + (ln(400)/5)^0.5", "right"),
        (UCB, "1.695", "right"),
        (UCB, "1,69467", "right"),
        (UCB, "1.694", "wrong-value"),
        (UCB, "1.69", "too-few-places"),
        (UCB, "1.321", "base-ten"),
        (UCB, "0.6 + sqrt(2*log10(20)/5)", "base-ten"),
        (UCB, "3/5 + sqrt(2*ln(20)/5) + 10^-90", "wrong-value"),
        (UCB, "0.6 + sqrt(2*log(20)/5)", "unreadable"),
        (UCB, "w/n", "unreadable"),
        (THIRD, "33.33%", "right"),
        (THIRD, "2!/binomial(4, 2)", "right"),
        (THIRD, "log_8(2)", "right"),
        (THIRD, "-1/3", "sign-swapped"),
        (THIRD, "0.667", "complement"),
        (THIRD, "3", "reciprocal"),
        (THIRD, "03-Jan", "unreadable"),
        (THIRD, "sqrt(-1)", "unreadable"),
        (THIRD, "1/gcd(6, 9)", "unreadable"),
        (question("pi/2"), "π/2", "right"),
        (question("1500"), "1,500", "right"),
        (NODES, "(3^(d+1) - 1)/2", "right"),
        (NODES, "1.5·3^D − 0.5", "right"),
        (NODES, "floor(3^(d+1)/2)", "right"),
        (NODES, "d(3^(d+1) - 1)/(2d)", "right"),
        (NODES, "3^d", "wrong-value"),
        (NODES, "1/(d - d)", "undefined"),
        (NODES, "sum(3^i, (i, 0, d))", "unreadable"),
        (NODES, "d + 1/0", "unreadable"),
        (NODES, "d^d^d^d", "wrong-value"),
        (NODES, "(3^(d+1) - 1)/2 + 9^9^d mod 1", "over-budget"),
        (TWO_SYMBOLS, "kn(n-1)/2", "right"),
        (TWO_SYMBOLS, "K n! / (2 (n-2)!)", "right"),
        (TWO_SYMBOLS, "nk(k-1)/2", "wrong-value"),
    ],
)
def test_names_the_outcome(problem, text, code):
    outcome = mark(problem, "answer", {"answer": text})
    assert outcome.code == code
    assert model_answer(problem, "answer") not in to_text(outcome.hint)


def test_exact_and_tolerance():
    def status(text, **precision):
        return mark(UCB, "answer", {"answer": text}, Precision(**precision)).status

    assert status("1.695", exact=True) == "wrong"
    assert status("1.7", tolerance=sympy.Rational(1, 100)) == "correct"
    assert status("sqrt(2.88)", tolerance=sympy.Rational(1, 100)) == "correct"
    assert status("sqrt(3)", tolerance=sympy.Rational(1, 100)) == "wrong"


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('true')",
        "().__class__",
        "open('/etc/passwd')",
        "d.numerator",
        "(lambda: 1)()",
        "9**9**9",
        "1e999999999",
        "sqrt(1e999999999)",
        "exp(exp(exp(9)))",
        "exp(-exp(7))^9",
        "(10^9)!",
        "binomial(10^900, 10^800)",
        "-" * 150 + "d",
        "(" * 150 + "d" + ")" * 150,
        "d+" * 5000 + "d",
    ],
)
def test_nothing_reaches_python_or_runs_without_end(text):
    assert mark(NODES, "answer", {"answer": text}).status == "unreadable"
    with pytest.raises(ValueError):
        question(text, symbols={"d": "1..9"})


@given(
    st.text("d12(),.!^*/-+<={}\\ ", max_size=20)
    | st.from_regex(r"(sqrt|ln|log|max|if|e|d|[-(),2!^ ]){1,9}\Z")
)
def test_no_text_crashes_the_check(text):
    assert mark(NODES, "answer", {"answer": text}).code != "checker-failed"


def test_the_steps_are_counted():
    with pytest.raises(OverBudget, match="too many steps"):
        value("sum(sum(1, (j, 1, 10^9)), (i, 1, 10^9))")


def test_draws_meet_the_constraints_and_avoid_answers_that_do_not_exist():
    fields = {
        "variables": {"total": "a + b", "b": "a..9 by 2", "a": [1, 2, 3], "p": "0.1..0.9 by 0.1"},
        "constraints": ["total % 3 != 0"],
        "text": "With $p = {{p:2}}$ and $\\frac{{{a}}}{{{b}}}$:\n\n```piles\nsizes = [{{a}}, {{total}}]\n```",
    }
    drawn = [question("p / (b - a)", **fields).personalised(Random(seed)) for seed in range(30)]
    assert len({problem.model_dump_json() for problem in drawn}) > 15
    for problem in drawn:
        a, b, p = (Fraction(problem.values[name]) for name in "abp")
        assert a < b <= 9 and (b - a) % 2 == 0 and (a + b) % 3
        assert model_answer(problem, "answer") == str(p / (b - a))
        assert problem.statement()[0].startswith(f"With $p = {float(p):.2f}$ and $\\frac{{{a}}}{{{b}}}$")
        assert problem.statement()[1] == Piles(sizes=[a, a + b])
        assert_sound(problem)


def test_the_order_of_the_variables_does_not_matter():
    forwards, backwards = (dict.fromkeys(order, "1..1000") for order in ("abc", "cba"))
    drawn = [question("a", variables=one).personalised(Random(1)).values for one in (forwards, backwards)]
    assert drawn[0] == drawn[1]


def test_the_key_and_the_solution_are_on_the_students_numbers():
    problem = question("c * r + 0", variables={"c": [1], "a": [2], "r": "sqrt(a)"}).personalised(Random(0))
    assert model_answer(problem, "answer") == "sqrt(2)"
    assert "a = 2, c = 1, r = about 1.414214" in to_text(problem.solution())


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"answer": "a +* 2"}, "answer", "at character 4"),
        ({"answer": "b"}, "answer", "“b” has no meaning"),
        ({"answer": True}, "answer", "should be a number"),
        ({"answer": "sqrt(1, 2)"}, "answer", "cannot take 2 arguments"),
        ({"text": "{{c}}"}, "text", "“c” has no meaning"),
        ({"constraints": ["a = 1"]}, "constraints", "at character 3"),
        ({"variables": {"a": "b", "b": "a + 1"}}, "variables", "defined by one another"),
        ({"variables": {"a": []}}, "variables", "1 to 200 values"),
        ({"variables": {"max": "1..2"}}, "variables", "cannot be a name"),
        ({"symbols": {"a": "1..2"}}, "symbols", "name of its own"),
        ({"symbols": {"k": "3"}}, "symbols", "has a range"),
        ({"wrong_answers": [{"answer": "z", "code": "z", "hint": "No."}]}, "wrong_answers", "no meaning"),
        ({"constraints": ["a > 9"]}, None, "the constraints are not met"),
        ({"variables": {"a": "9..1"}}, None, "a range is empty"),
        ({"answer": "1/(a - a)"}, None, "divides by zero"),
        ({"answer": "a^1000"}, None, "a student could not type the answer"),
        ({"text": "{{sqrt(a*a + 1)}}"}, None, "needs places"),
        ({"values": {"b": 1}}, None, "has one for each of: a"),
    ],
)
def test_a_fault_is_refused_with_its_field_and_cause(fields, field, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        question(**{"answer": "a", "variables": {"a": "2..9"}} | fields)
    assert [error["loc"][:1] for error in refusal.value.errors()] == [(field,) if field else ()]


def test_given_values_whose_key_nobody_could_type_are_not_solved_or_marked():
    problem = question("10^a", variables={"a": "2..9"}, values={"a": 300})
    with pytest.raises(OverBudget, match="a student could not type the answer"):
        model_answer(problem, "answer")
    assert mark(problem, "answer", {"answer": "5"}).status == "review"


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("n*(n+1)/2", "½n(n+1)"),
        ("n*(n+1)/2", r"\frac12 n(n+1)"),
        ("n*(n+1)/2", "C(n+1, 2)"),
        ("n*k", "f(n, k) = nk"),
        ("binomial(2*n, n)", "(2n)!/n!^2"),
        ("n*2^(n-1)", "n2^(n-1)"),
        ("n*2^(n-1)", "n 2^{n-1}"),
        ("(n+1)*2^n", "(n+1)2^n"),
        ("n*ln(n)^2", "n ln(n)^2"),
        ("n^2*ln(2)", "n^2 ln 2"),
    ],
)
def test_formulas_as_they_are_written_by_hand(answer, text):
    problem = question(answer, symbols={"n": "1..20", "k": "1..20"})
    assert mark(problem, "answer", {"answer": text}).status == "correct"


@pytest.mark.parametrize(
    "text", ["ln n^2", "ln 2n", "ln n!", "log_2 n^2", "√2n", "1/2n", "2^2n", "n + 1 mod 2", "[n/2]"]
)
def test_a_formula_with_two_readings_is_not_marked(text):
    problem = question("ln(n^2)", symbols={"n": "1..20"})
    outcome = mark(problem, "answer", {"answer": text})
    assert outcome.status == "unreadable" and "This could mean" in to_text(outcome.hint)


def test_a_symbol_may_end_in_a_digit():
    problem = question("x + x2^2", symbols={"x": "1..20", "x2": "1..20"})
    assert mark(problem, "answer", {"answer": "x2^2 + x"}).status == "correct"


@pytest.mark.parametrize(
    ("text", "status"),
    [("9.537*10^-7", "correct"), (r"9.54 \times 10^{-7}", "correct"), ("9.536×10^(-7)", "wrong")],
)
def test_scientific_notation_may_be_rounded(text, status):
    assert mark(question("1/2^20"), "answer", {"answer": text}).status == status


@pytest.mark.parametrize(
    ("symbols", "answer", "text", "status"),
    [
        ({"p": "0..1"}, "p*(1-p)", "p^2(1-p)", "wrong"),
        ({"p": "0..1", "q": "0..1-p"}, "p*q", "0", "wrong"),
        ({"p": [0, 1]}, "p*(1-p)", "0", "correct"),
        ({"p": "0..1 by 0.25"}, "p", "floor(4p)/4", "correct"),
        ({"a": "0..1", "b": "0..1"}, "xor(a, b)", "a + b - 2ab", "correct"),
        ({"k": "1..n"}, "ceiling(k/2)", "floor((k+1)/2)", "correct"),
        ({"k": "1..9"}, "k > 2 and k", "k if k > 2 else 0", "correct"),
    ],
)
def test_which_values_a_symbol_takes(symbols, answer, text, status):
    problem = question(answer, symbols=symbols, variables={"n": [2]})
    assert mark(problem, "answer", {"answer": text}).status == status


def test_a_wrong_formula_is_shown_a_point_where_it_fails():
    outcome = mark(question("max(k-2, 0)", symbols={"k": "0..500"}), "answer", {"answer": "k - 2"})
    assert outcome.hint == ("For `k = 0` your formula gives -2, which is not right.",)


@pytest.mark.parametrize(
    ("fields", "text", "status"),
    [
        ({}, "(n^2 + n)/n - 1", "correct"),
        ({}, "min(n, 5000)", "wrong"),
        ({}, "|n|", "correct"),
        ({"range": "-9..9"}, "|n|", "wrong"),
        ({"answer": "sqrt(1 - n)"}, "7", "review"),
    ],
)
def test_a_short_answer_that_is_a_formula(fields, text, status):
    problem = Short(**{"text": "What is it?", "notation": "formula", "answer": "n"} | fields)
    assert mark(problem, "answer", {"answer": text}).status == status


@pytest.mark.parametrize("text", ["9..1", "1..n", "7", "1..1/0"])
def test_a_short_answers_range_is_checked(text):
    with pytest.raises(ValueError):
        Short(text="What is it?", notation="formula", answer="n", range=text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("1 - (2^(k-1))^999 / (2^(k-1))^1000", "right"),
        ("1 - 2/sqrt(4^k)", "right"),
        ("1 - 2^(1 - min(k, 64))", "miscounted"),
        ("1 - e^(1-k)", "miscounted"),
        ("1 - 2^-k", "top-bit-random"),
    ],
)
def test_the_probability_of_winning_at_nim(text, code):
    assert mark(WinProbability(piles=2, bits=3), "formula", {"formula": text}).code == code


@pytest.mark.parametrize("case", TYPED, ids=lambda case: case["answer"])
def test_answers_as_students_type_them(case):
    problem = question(case["answer"], symbols=case.get("symbols", {}))
    expected = {
        text: status for status in ("correct", "wrong", "unreadable") for text in case.get(status, ())
    }
    assert {text: mark(problem, "answer", {"answer": text}).status for text in expected} == expected
