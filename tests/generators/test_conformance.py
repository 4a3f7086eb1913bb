from dataclasses import replace
from fractions import Fraction
from random import Random
from types import MappingProxyType

import pytest

from gamegrader.generators import RIGHT, Guessable, Part, Problem, part, wrong
from gamegrader.generators.conformance.checks import faults
from gamegrader.generators.notation import Count
from gamegrader.generators.registry import problem_types


@pytest.mark.parametrize("name", problem_types())
@pytest.mark.slow
def test_every_type_conforms(name):
    # Each answer to code.player is twenty games.
    assert faults(problem_types()[name], 25 if name == "code.player" else 100) == []


class Double(Problem):
    """Double a number."""

    name = "test.double"
    number: int

    @classmethod
    def draw(cls, rng, options):
        return cls(number=rng.randrange(100, 1000))

    def statement(self):
        return [f"Take {self.number}."]

    def solution(self):
        return [f"It is {2 * self.number}."]

    def difficulty(self):
        return 1

    def judge(self, given, key):
        return RIGHT if given == key else wrong("wrong", "Half of that is another number.")

    @part("double")
    def ask_double(self):
        return Part("Double it.", Count(), lambda: 2 * self.number, self.judge)


class AcceptsAnything(Double):
    def judge(self, given, key):
        return RIGHT


class RejectsEverything(Double):
    def judge(self, given, key):
        return wrong("wrong", "No.")


class SaysNothing(Double):
    def judge(self, given, key):
        return RIGHT if given == key else wrong("wrong")


class HintsTheKey(Double):
    def judge(self, given, key):
        return RIGHT if given == key else wrong("wrong", f"It is {key}.")


class PrintsTheKey(Double):
    def statement(self):
        return [f"Take half of {2 * self.number}."]


class HasFewAnswers(Double):
    @classmethod
    def draw(cls, rng, options):
        return cls(number=rng.choice((100, 200)))


class UnderstatesIt(HasFewAnswers):
    guessable = Guessable(Fraction(3, 10), "There are two instances.")


class UsesAnUndeclaredCode(Double):
    mistakes = MappingProxyType({"halved": "Half for double."})


class Pin(Count):
    def widget(self, statement):
        return {"kind": "pick", "mode": "one", "spots": {"pin": (0, 0)}}


class ClicksWriteNonsense(Double):
    def ask(self, name):
        return replace(super().ask(name), notation=Pin())


class IgnoresItsSeed(Double):
    @classmethod
    def draw(cls, rng, options):
        return cls(number=Random().randrange(100, 10**6))


class DrawsFromASet(Double):
    @classmethod
    def draw(cls, rng, options):
        return cls(number=int(rng.choice(list({str(number) for number in range(100, 1000)}))))


def test_a_sound_type_from_outside_conforms():
    assert faults(Double, 30) == []


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        (ClicksWriteNonsense, "writes “pin”, which its notation cannot read"),
        (AcceptsAnything, "damaged answer gets full marks"),
        (RejectsEverything, "model answer to double is wrong"),
        (SaysNothing, "not told why"),
        (HintsTheKey, "guesses and reads feedback"),
        (PrintsTheKey, "holds the key"),
        (HasFewAnswers, "the lazy student"),
        (UnderstatesIt, "declares 30%"),
        (UsesAnUndeclaredCode, "“wrong” of double is not among"),
        (IgnoresItsSeed, "another process"),
        (DrawsFromASet, "another process"),
    ],
)
def test_each_kind_of_fault_is_found(kind, fault):
    assert fault in "\n".join(faults(kind, 30))
