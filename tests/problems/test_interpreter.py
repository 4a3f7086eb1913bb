"""The interpreter against Python itself, and each of its guards against bad input."""

import inspect
import json
import os
import subprocess
import sys
import tracemalloc
from random import Random

import interpreted_programs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.generators.interpreter.methods import METHOD_NAMES, METHODS
from gamegrader.generators.interpreter.program import Program, Raised, Returned, Stopped
from gamegrader.generators.interpreter.source import MAX_BRACKETS
from gamegrader.generators.notation import Unreadable

PROGRAMS = [f for _, f in inspect.getmembers(interpreted_programs, inspect.isfunction) if f.__doc__]
STEPS = 50_000


def run(body, steps=STEPS):
    return Program("def f():\n " + body.replace("\n", "\n ")).run("f()", steps)


def in_another_python(script):
    environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-W", "ignore", "-"]
    return subprocess.run(
        command, input=script, env=environment, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize("function", PROGRAMS, ids=lambda function: function.__name__)
@settings(max_examples=12)
@given(values=st.lists(st.integers(0, 9), min_size=4, max_size=7))
def test_a_function_gives_what_python_gives(function, values):
    result = Program(inspect.getsource(function)).run(f"{function.__name__}({values})", 2_000_000)
    assert isinstance(result, Returned), result
    assert result.value == function(values)


ATOMS = (
    "0|1|2|-3|True|None|0.5|inf|''|'ab'|'b.a'|[]|[2, 0, 1]|[[1], [0, 2]]|()|(1, 2)|['b', 'a']|{1, 2}|set()|"
    "frozenset([0])|{1: 2, 0: 'a'}|range(3)|deque([1, 0])|[(1, 2), (0, 3)]|{1: 0}.keys()|{1: 2}.items()"
)
FUNCTIONS = (
    "abs all any bin bool chr dict divmod float frozenset gcd int len list max min ord pow prod range round "
    "set sorted sum tuple ceil floor isqrt xor"
)
FORMS = [
    *(
        f"(@ {sign} @)"
        for sign in [
            "+",
            "-",
            "*",
            "//",
            "%",
            "&",
            "|",
            "^",
            ">>",
            "<<",
            "==",
            "!=",
            "<",
            "<=",
            ">",
            ">=",
            "in",
            "and",
            "or",
        ]
    ),
    *(f"{name}({arguments})" for name in FUNCTIONS.split() for arguments in ("@", "@, @")),
    *(
        f"list({name})"
        for name in ("zip(@, @)", "enumerate(@)", "reversed(@)", "filter(None, @)", "product(@, @)")
    ),
    *("(-@)", "(~@)", "(not @)", "(@ / 4)", "(@ ** 2)", "(@ < @ <= @)", "(@ if @ else @)", "(@ not in @)"),
    *("@[@]", "@[@:]", "@[::-1]", "[*@, @]", "(@, @)", "{@: @}", "[x for x in @ if x]", "{x: @ for x in @}"),
    *(
        "max(@, default=@)",
        "min(@, key=len)",
        "next(iter(@), @)",
        "isinstance(@, (int, list))",
        "(type(@) is int)",
    ),
]
SIGNS = ("+", "-", "*", "|", "&", "^", "//")


def generated_bodies(rng):
    def expression(depth):
        if not depth or rng.random() < 0.2:
            return f"({rng.choice(ATOMS.split('|'))})"
        first, *rest = rng.choice(FORMS).split("@")
        return first + "".join(expression(depth - 1) + piece for piece in rest)

    receivers = "[2,0,1] {1,2} {1:2,0:3} 'b.a' deque([1,0]) (1,2) frozenset([0]) range(3) 5"
    for _ in range(1_500):
        yield f"return {expression(rng.choice((1, 1, 2)))}"
    for _ in range(400):
        yield f"a = b = {expression(0)}; a {rng.choice(SIGNS)}= {expression(0)}; return a, b"
    for receiver in receivers.split():
        for name in METHODS[type(run(f"return {receiver}").value)]:
            for count in (0, 1, 1, 1, 2):
                arguments = ", ".join(expression(0) for _ in range(count))
                yield f"a = {receiver}; return a.{name}({arguments}), a"


REAL_PYTHON = """
from collections import deque
from itertools import product
from math import *
from operator import xor
from builtins import pow
import json
from gamegrader.generators.interpreter.values import show
def report(f):
    try:
        print(json.dumps(show(f()).replace("-0.0", "0.0")))
    except Exception:
        print("null")
"""


def test_generated_programs_give_what_python_gives():
    bodies = list(generated_bodies(Random(0)))
    script = REAL_PYTHON + "".join(f"def f(): {body}\nreport(f)\n" for body in bodies)
    compared = 0
    for body, line in zip(bodies, in_another_python(script).splitlines(), strict=True):
        result, real = run(body), json.loads(line)
        if not isinstance(result, Stopped):
            assert (result.shown if isinstance(result, Returned) else None) == real, (body, result)
            compared += real is not None
    assert compared > 700


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("return [1][1]", "IndexError"),
        ("return {}['a']", "KeyError"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("return [1, 2][2 / 2]", "TypeError"),
        ("return (1).append(2)", "AttributeError"),
        ("a, b = count()", "ValueError"),
        ("a, b, *c = [1]", "ValueError"),
        ("len += 1", "NameError"),
        ("return f(1)", "TypeError"),
        ("return (lambda a: a)(1, a=2)", "TypeError"),
        ("return (lambda a: a)()", "TypeError"),
        ("return sorted([], meter=1)", "TypeError"),
        ("return set.add([], 1)", "TypeError"),
        ("return 3()", "TypeError"),
        ("s = {1}\nfor x in s: s.add(2)", "RuntimeError"),
        ("return next(iter([]))", "StopIteration"),
        ("assert []", "AssertionError"),
    ],
)
def test_errors_are_pythons(body, error):
    result = run(body)
    assert (result.error, result.line) == (error, body.split("\n")[-1])


def test_a_method_is_missing_only_where_python_lacks_it():
    for kind, table in METHODS.items():
        assert {name for name in METHOD_NAMES if hasattr(kind, name)} == set(table), kind


def test_no_float_decides_a_result():
    assert run("return 1 / 10 + 2 / 10 == 0.3, (10**30 + 1) / 1 > 10**30, 1 / inf").value == (True, True, 0)


def test_a_sets_order_does_not_depend_on_the_hashes_of_strings():
    result = run("s = set('game') | {None, (1, 'x')}\nreturn list(s), str(s - {'g'}), s.pop(), s.pop()")
    ordered = [None, "a", "e", "g", "m", (1, "x")]
    assert result.value == (ordered, "{None, 'a', 'e', 'm', (1, 'x')}", None, "a")


def test_one_run_does_not_affect_the_next():
    program = Program("calls = []\ndef f(seen=[]):\n calls.append(1); seen.append(1)\n return calls + seen")
    assert [program.run("f()", STEPS).value for _ in range(2)] == [[1, 1], [1, 1]]


@pytest.mark.parametrize(
    "body",
    [
        *("import os", "from math import *", "import math as m", "return __import__('os')", "open('x')"),
        *("eval('1')", "getattr(1, 'real')", "return ().__class__", "f.__globals__", "math.__dict__"),
        *("'{0.real}'.format(1)", "f'{f.__code__}'", "(x for x in []).gi_frame", "f.copy = 1", "f.call(1)"),
        *("class A: pass", "yield 1", "try: pass\nfinally: pass", "with f: pass", "raise f", "await f"),
        *("break", "for x in []:\n def g(): continue", "nonlocal x", "*a, *b = []", "a = *[]", "f(**{})"),
        *(
            "return b'x'",
            "return 1j",
            "return ...",
            "[] @ []",
            "@f\ndef g(): pass",
            "lambda a, a: 1",
            "[][1:, 2]",
        ),
        *("return '\0'", "return '\ud800'", "return 1" + "0" * 1001, "return 1" + "0" * 5000, "x" * 30_000),
        *("return " + start * 3000 + "1" for start in ("-", "1+", "not ", "2**", "(", "f'{(")),
        "return f" + "()" * 3000,
        "return " + "lambda: " * 2000 + "1",
        "return " + "{" * MAX_BRACKETS + ":",
        "return f'{" + "(" * 30 + "1" + ")" * 30 + "}'",
        "[1 " + "for x in [] " * 9 + "]",
    ],
    ids=lambda body: ascii(body[:30]),
)
def test_what_is_outside_the_subset_is_refused_without_running(body):
    with pytest.raises(Unreadable):
        Program("def f():\n " + body.replace("\n", "\n "))


@pytest.mark.filterwarnings("error")
def test_the_parsers_warnings_change_nothing():
    assert run("return '\\d' if 1else 2").value == "\\d"


SHARED = "a = b = ()\nfor _ in range(35): a, b = (a, a), (b, b)\n"
DEEP = "a = ()\nfor _ in range(2000): a = (a,)\n"
CYCLIC = "a, b = [], []\na.append(a); b.append(b)\n"
LONG = "a = [0] * 5000\ns = 'a' * 5000\nfor _ in range(100): "
HEAVY_USES = (
    "a == b",
    "a in [b]",
    "{a}",
    "{}.get(a)",
    "str(a)",
    "f'{a}'",
    "sorted([a, b])",
    "max(a, b)",
    "a",
)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        *((body, "steps") for body in ("while True: pass", "for _ in count(): pass", "[0 for _ in count()]")),
        *((f"{SHARED}return {use}", "steps") for use in (*HEAVY_USES, "isinstance(1, a)", "[b].count(a)")),
        *((f"{DEEP}return {use}", "nested") for use in ("{a}", "str(a)", "a", "{}[a]", "dict.fromkeys([a])")),
        *((f"{CYCLIC}return {use}", "contains itself") for use in HEAVY_USES),
        *(
            (LONG + use, "steps")
            for use in (
                *(
                    "1 in a",
                    "a[:]",
                    "a + a",
                    "a.insert(0, 1)",
                    "a.pop(0)",
                    "del a[0]",
                    "a[:0] = []",
                    "a.copy()",
                ),
                *(
                    "a.count(1)",
                    "a.sort()",
                    "b, *c = a",
                    "f(*a * 9)",
                    "s.upper()",
                    "s == s",
                    "'b' in s",
                    "min(a)",
                ),
            )
        ),
        *(
            (f"return {value}", "steps")
            for value in (
                *(
                    "[0] * 10**9",
                    "10**9 * 'a'",
                    "list(range(10**30))",
                    "sum(range(10**9))",
                    "0.5 in range(10**9)",
                ),
                *("-1 in count()", "all(count(1))", "[*count()]", "set(range(10**9))", "'a'.zfill(10**9)"),
                *("f'{1:999999999}'", "format(0.5, '.999999999f')", "('a' * 9999).replace('a', 'b' * 9999)"),
                *("('a' * 9999).join(['b'] * 9999)", "product([1], repeat=10**9)", "combinations([], 10**9)"),
                *("pow(3, 10**999, 10**999 + 1)", "str([range(10**999)] * 9999)", "range(10**9).count(None)"),
            )
        ),
        ("a = [0]\nwhile True: a += a", "steps"),
        ("a = [0]\na *= 10**9", "steps"),
        ("a = 'a'\nwhile True: a = f'{a}{a}'", "steps"),
        ("a = [0]\na.extend(x for x in a)", "steps"),
        *(
            (f"return {value}", "digits")
            for value in ("9**9**9", "1 << 10**9", "2**-10**9", "round(1, -10**9)")
        ),
        ("return int('9' * 2000)", "digits"),
        ("a = 3\nwhile True: a *= a", "digits"),
        ("a = 1 / 3\nwhile True: a *= a", "digits"),
        ("a = range(9)\nwhile True: a = a[::10**400]", "digits"),
        ("return {i * (2**61 - 1) for i in range(99)}", "same hash"),
        ("return set(product((-1, -2), repeat=8))", "same hash"),
        *((f"return {value}", "exactly") for value in ("2 ** 0.5", "pow(2, 1 / 3)")),
        ("return inf - inf", "no value"),
        ("return '%999999999d' % 1", "not supported"),
        ("return list({f, len})", "no fixed order"),
    ],
    ids=lambda text: text[-40:],
)
def test_what_would_take_too_long_is_stopped(body, reason):
    result = run(body)
    assert isinstance(result, Stopped) and reason in result.reason, result


def test_keys_are_limited_however_many_steps_there_are():
    assert "different keys" in run("return len(set(range(30000)))", 10**6).reason


@pytest.mark.parametrize(
    "body",
    [
        "return f()",
        "return max(-f() for _ in [1])",
        "return [[f() for _ in [1] for _ in [1]] for _ in [1]]",
        "return sorted([1], key=lambda _: f())",
        "return min([1], key=lambda _: f())",
        "return sum(map(lambda _: f(), [1]))",
        "a = [1]\nfor _ in range(900): a = zip(a)\nreturn list(a)",
        "a = [1]\nfor _ in range(900): a = (x for x in a)\nreturn 1 in a",
    ],
)
def test_depth_is_limited_by_the_meter_and_not_by_pythons_stack(body, monkeypatch):
    monkeypatch.setattr(
        "gamegrader.generators.interpreter.program.too_deep", lambda: pytest.fail("overflowed")
    )
    assert "nested too deeply" in run(body).reason


def test_a_caller_with_little_stack_left_gets_no_verdict():
    def from_depth(frames):
        return from_depth(frames - 1) if frames else run("return f()")

    assert isinstance(from_depth(sys.getrecursionlimit() - 400), Stopped)


def test_memory_is_bounded_by_the_steps():
    tracemalloc.start()
    result = run("a = []\nwhile True: a.append(['x' * 50, 10**900, {1: 2}])")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert isinstance(result, Stopped) and peak < 100 * STEPS


def test_an_error_names_pythons_types():
    assert run("return len(0.5)") == Raised(
        "TypeError", "object of type 'float' has no len()", "return len(0.5)"
    )
