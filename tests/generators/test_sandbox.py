"""The sandbox against this Python, and each of its guards against a program that misbehaves."""

import inspect
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.generators.sandbox.guest.encoding import encode
from gamegrader.generators.sandbox.guest.modules import OFFERED
from gamegrader.generators.sandbox.runner import Raised, Returned, Stopped, run
from gamegrader.generators.sandbox.values import agree, decode
from tests.generators.games.general import sample_programs

SAMPLES = [
    function
    for _, function in inspect.getmembers(sample_programs, inspect.isfunction)
    if function.__doc__ and function.__module__ == sample_programs.__name__
]
STEPS = 200_000
# A program can replace any part of the guest, such as the report that it sends.
FORGE = "import sys\ntype(sys._getframe(2).f_locals['self']).report = lambda _: "


def call(body, steps=STEPS):
    return run("def f():\n " + body.replace("\n", "\n "), "f()", steps)


def value(of):
    return decode(json.loads(json.dumps(encode(of))))


def forged(report):
    return call(f"{FORGE}{report!r}")


@pytest.mark.parametrize("function", SAMPLES, ids=lambda function: function.__name__)
@settings(max_examples=5)
@given(values=st.lists(st.integers(0, 9), min_size=4, max_size=7))
def test_a_function_gives_what_this_python_gives(function, values):
    result = run(inspect.getsource(sample_programs), f"{function.__name__}({values})", STEPS)
    assert result.value == value(function(values))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return list({8, 1}), int('1000') is int('1000'), 0.1 + 0.2 == 0.3", "([8, 1], False, False)"),
        ("def g():\n yield from 'ab'\nreturn next(g())", "'a'"),
        (
            "from dataclasses import *\n@dataclass(order=True)\nclass M:\n cell: 'str'\n"
            "return asdict(max(M('a'), M('b')))",
            "{'cell': 'b'}",
        ),
        ("from typing import *\nclass P(NamedTuple):\n x: Optional[int]\nreturn P(1)", "P(x=1)"),
        ("from enum import *\nclass C(Enum):\n A = auto()\nreturn C.A.value", "1"),
        ("import functools\n@functools.cache\ndef g(n): return n and g(n - 1) + 1\nreturn g(500)", "500"),
        ("import functools\nreturn functools.singledispatch(abs)(-2)", "2"),
        ("def g(n): return n and g(n - 1) + 1\nreturn g(990)", "990"),
        ("from collections import Counter\nreturn Counter('aab').most_common(1)", "[('a', 2)]"),
        ("from fractions import Fraction as F\nreturn F('1/3') + F(1, 6)", "Fraction(1, 2)"),
        ("import statistics, copy\nreturn statistics.stdev(copy.deepcopy([1, 3, 5]))", "2.0"),
        ("return len(str(7 ** 20_000))", "16902"),
        ("return 'é'.encode('latin-1'), '\\N{BLACK CIRCLE}'", "(b'\\xe9', '●')"),
        ("import sys\nreturn min(sys.maxsize, 10 ** 12)", "1000000000000"),
        ("import time\ntime.sleep(1000)\nreturn time.time() + time.perf_counter()", "0.0"),
        ("import logging, warnings\nlogging.error('x')\nwarnings.warn('y')\nreturn 1 is 1", "True"),
        ("import unittest, doctest\ndoctest.testmod()\nunittest.main(exit=False)", "None"),
        ("match [1, 2]:\n case [a, *b]: return f'{b!r:>{a}} {'x'}'", "'[2] x'"),
    ],
)
def test_it_is_real_python(body, shown):
    lines = body.split("\n")
    stars = [line for line in lines if line.endswith("import *")]
    program = "\n".join([*stars, "def f():", *(f" {line}" for line in lines if line not in stars)])
    result = run(program, "f()", STEPS)
    assert isinstance(result, Returned) and result.shown == shown, result


def test_every_module_that_is_offered_can_be_imported():
    assert call(f"import {', '.join(OFFERED)}").shown == "None"


def test_seeds_are_fixed():
    body = "import random\nfirst = random.random()\nrandom.seed()\n"
    result = call(body + "return hash('a'), {first, random.random(), random.Random().random()}")
    assert result.shown == "(-468864544, {0.8444218515250481})"


def test_a_test_leaves_nothing_for_the_next():
    body = "import math\nmath.calls = getattr(math, 'calls', 0) + 1\nreturn math.calls"
    assert call(body).shown == "1" and call(body) == call(body)


def test_a_script_is_tested_for_what_it_defines():
    program = "def f(): return 1\nprint('hello')\nif __name__ == '__main__':\n    1 / 0\n"
    for ending in ("", "exit()", "import sys; sys.exit(2)", "name = input()"):
        result = run(program + ending, "f()", STEPS)
        assert (result.shown, result.printed) == ("1", "hello\n")
    assert "EOFError" in run("input()\n" + program, "f()", STEPS).traceback


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("return f()", "RecursionError"),
        ("exit()", "SystemExit"),
        ("return input()", "EOFError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return eval('(')", "SyntaxError"),
        ("class E(Exception):\n __str__ = None\nraise E", "E"),
        ("raise ValueError('x' * 10 ** 6)", "ValueError"),
    ],
)
def test_an_error_comes_with_the_programs_own_traceback(body, error):
    result = call(body)
    assert isinstance(result, Raised) and result.error == error, result
    assert 'File "program.py"' in result.traceback and "guest" not in result.traceback
    assert len(result.traceback) <= 2_000


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while True: pass", "200,000 steps"),
        ("return 9 ** 9 ** 9", "200,000 steps"),
        ("while True:\n try:\n  while True: pass\n except BaseException: pass", "200,000 steps"),
        ("import re\nreturn re.match('(a+)+b', 'a' * 99)", "200,000 steps"),
        ("a = bytearray(10 ** 7)\nfor _ in range(1000): bytes(a)", "200,000 steps"),
        ("while True: print('x' * 10 ** 5)", "200,000 steps"),
        ("return len(bytes(300 * 2 ** 20))", "256 MB"),
        ("return len(range(10 ** 10))", "too large for the sandbox"),
        ("import functools\n@functools.cache\ndef g(n): return g(n + 1)\ng(0)", "nested too deeply"),
        ("import numpy", "module"),
        ("from unittest import mock", "module"),
        ("import os\nreturn os.urandom(1)", "sandbox lacks"),
        ("a = []\na.append(a)\nreturn a", "result is too large"),
        ("a = ()\nfor _ in range(60): a = a, a\nreturn a", "result is too large"),
        ("a = ()\nfor _ in range(150): a = (a,)\nreturn a", "result is too large"),
        ("return 'x' * 3_000_000", "result is too large"),
        ("class L(list):\n def __iter__(self):\n  while True: pass\nreturn L()", "result is too large"),
    ],
)
def test_a_program_that_goes_too_far_is_stopped(body, reason):
    result = call(body)
    assert isinstance(result, Stopped) and reason in result.reason, result


def test_the_hosts_files_and_settings_are_out_of_reach(tmp_path, monkeypatch):
    (secret := tmp_path / "secret").write_text("key")
    monkeypatch.setenv("A_SECRET", "key")
    assert call(f"return open({str(secret)!r}).read()").error == "PermissionError"
    # These go past the guest's own polite refusal.
    for attempt in (f"os.remove({str(secret)!r})", f"os.listdir({str(tmp_path)!r})", "os.write(1, b'x')"):
        assert not isinstance(call(f"import os\n{attempt}"), Returned)
    assert secret.exists() and call("import os\nreturn dict(os.environ)").shown == "{}"


def test_a_forged_report_is_only_another_way_to_return_a_value():
    report = json.dumps({"value": 7, "shown": "", "printed": ""})
    assert forged(report).value == value(7)
    # After an error the report has more fuel than the test had.
    assert isinstance(call(f"{FORGE}{report!r}\n1 / 0"), Stopped)


@pytest.mark.parametrize(
    "report",
    [
        "",
        "[" * 5_000,
        "9" * 5_000,
        '{"limit": "the hidden input is 3"}',
        '{"error": 1, "summary": 1, "traceback": 1, "printed": 1}',
        *(
            f'{{"value": {data}, "shown": "", "printed": ""}}'
            for data in ("[]", "{}", '["ratio", "1", "0"]', '["ratio", "x", "1"]', '["number", 1]', "[[]]")
        ),
    ],
    ids=lambda report: report[:30],
)
def test_a_damaged_report_stops_the_run(report):
    assert "cannot be read" in forged(report).reason


ATOMS = st.none() | st.booleans() | st.integers(-2, 2) | st.sampled_from([2**70, 0.5, 1.0, "", "a", b"a", 1j])
KEYS = st.recursive(ATOMS, lambda inner: st.tuples(inner) | st.frozensets(inner, max_size=2), max_leaves=3)
DATA = st.recursive(
    KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.sets(KEYS, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=3,
)


@settings(max_examples=400)
@given(DATA, DATA)
def test_plain_values_agree_just_when_python_says_that_they_are_equal(first, second):
    assert agree(value(first), value(second)) is (first == second)
    assert agree(value([first, {1: second, 0: 0}]), value([first, {0: 0, True: second}]))


def test_threads_and_forked_processes_get_the_same_results():
    bodies = ["while True: pass", "return sum(range(1000))", "import os\nos.urandom(1)"] * 3
    expected = list(map(call, bodies))
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert list(pool.map(call, bodies)) == expected
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(call, bodies)) == expected
