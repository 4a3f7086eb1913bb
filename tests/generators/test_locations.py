from fractions import Fraction
from inspect import getfile, getsourcelines

import pytest

from gamegrader.generators import RIGHT
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.grader.authoring import json_lines, selftest
from tests.generators.test_conformance import Double, HasFewAnswers, SaysNothing


class CrashesInMarking(Double):
    def judge(self, given, key):
        return RIGHT if given == key else {}[given]


class CrashesInItsStatement(Double):
    def statement(self):
        return [str(Fraction(1, 0))]


def place(definition, lines_down=0):
    return f"{getfile(definition)}, line {getsourcelines(definition)[1] + lines_down}: "


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        (SaysNothing, place(Double.ask_double) + "a wrong answer"),
        (HasFewAnswers, place(HasFewAnswers) + "the lazy student"),
        (CrashesInMarking, place(CrashesInMarking.judge, 1) + "KeyError"),
        (CrashesInItsStatement, place(CrashesInItsStatement.statement, 1) + "ZeroDivisionError"),
    ],
)
def test_selftest_names_the_file_and_line_of_a_fault(kind, fault):
    assert fault in selftest.run(Sampler(kind), 6, 6).as_text("title")


def test_a_json_line_names_the_file_and_line_of_a_crash():
    result = json_lines.attempt(lambda data: CrashesInItsStatement(**data).statement(), {"number": 1})
    assert "ZeroDivisionError" in result["error"]
    assert place(CrashesInItsStatement.statement, 1) in result["error"]
