"""Which parts go out, and that a platform's rule gives their answers no more than gamegrader does."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest
from sympy import Rational

from gamegrader.generators import RIGHT, Part, Problem, by_entry, by_key, part, registry, wrong
from gamegrader.generators.conformance.samples import Sample, Sampler
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Count, Labelled, OrNone, Precision, SetOf, Word
from gamegrader.grader.banks.exporting import canvas, moodle
from gamegrader.grader.banks.exporting.boxes import Unfit
from gamegrader.grader.banks.exporting.forms import forms_of

MOODLE, CANVAS = moodle.RULES, canvas.RULES
NO = wrong("no", "No.")
LETTERS = Word.among("ABCDEFG")


def sample(problem, **precision):
    keys = {name: model_answer(problem, name) for name in problem.part_weights()}
    return Sample(problem, keys, Precision(**precision))


def written(kind, precision=None, **fields):
    return sample(registry.problem_type(f"general.{kind}")(text="?", **fields), **precision or {})


def number(answer, precision=None, **fields):
    return written("short", precision, notation="number", answer=answer, **fields)


def choice(answer, count, **fields):
    return written("choice", choices=list("stuvwxyz")[:count], answer=answer, **fields)


def box_of(variant, rules=MOODLE, name="answer"):
    [form] = forms_of([variant], name, rules)
    [(_, box)] = form.boxes
    return box


def accepts(box, text):
    return any(low <= Decimal(text) <= high for low, high in box.ranges)


@pytest.mark.parametrize(
    ("variant", "right", "not_right"),
    [
        (number("2/3"), "0.667 0.6667 0.66666667 0.6666666666666666", "0.67 0.666 0.6668 0.6665 1"),
        (number("-1/16"), "-0.0625 -0.062 -0.063", "-0.06 -0.0626 0.0625"),
        (number("1/4096"), "0.0002 0.000244140625", "0 0.001"),
        (number("5"), "5", "5.0001 4.9999"),
        (number("0"), "0", "0.0001"),
        (number("0.333"), "0.333 0.33333 0.3326", "0.334 0.33"),
        (number(["1/2", "7"]), "0.5 7", "3"),
        (number("1/8", {"exact": True}), "0.125", "0.13 0.1251"),
        (number("1/3", {"tolerance": Rational(1, 100)}), "0.33 0.3234 0.3433", "0.3233 0.3434"),
        (number("2", {"tolerance": Rational(1, 10)}), "1.9 2.1", "1.8999 2.1001"),
        (number(["3", "10"], {"tolerance": Rational(2)}), "1 5 8 12", "5.001 6 7 7.999 12.001"),
        (number(["1", "2.01"], {"tolerance": Rational(1, 2)}), "0.5 1.5 1.51 2.51", "1.505"),
        (number(["1", "2"], {"tolerance": Rational(1)}), "0 1.5 3", "3.001"),
        (number(["100", "401"], factor=2), "50 200 200.5 802", "200.25"),
        (number("3000", factor=10), "300 30000 4567.8", "299.99 30001"),
        (written("formula", answer="sqrt(2)"), "1.414 1.41421 1.4142135623730951", "1.41 1.4143"),
    ],
)
def test_a_number_box_takes_the_decimals_that_we_take(variant, right, not_right):
    box = box_of(variant)
    for text in [*right.split(), *not_right.split()]:
        ours = variant.mark("answer", {"answer": text}).score == 1
        assert accepts(box, text) == ours == (text in right.split()), text


@pytest.mark.parametrize(
    ("variant", "rules", "reason"),
    [
        (number("1/3", {"exact": True}), MOODLE, "must be given exactly"),
        (number("1/32", {"exact": True}), CANVAS, "rounds what is typed to 4 places"),
        (number("1/100000"), CANVAS, "rounds what is typed to 4 places"),
        (number("inf"), MOODLE, "infinite"),
        (number("12345678901234"), MOODLE, "more than the 12 digits"),
        (written("short", answer="Bouton"), MOODLE, "cannot read its answer"),
        (choice("A B C D E", 6, multiple=True), CANVAS, "would give more than gamegrader"),
    ],
)
def test_what_a_platform_would_mark_otherwise_stays(variant, rules, reason):
    with pytest.raises(Unfit, match=reason):
        forms_of([variant], "answer", rules)


def test_one_unfit_variant_keeps_the_part_out_of_all():
    halves, thirds = (number(key, {"exact": True}) for key in ("1/2", "1/3"))
    assert forms_of([halves], "answer", MOODLE)
    with pytest.raises(Unfit):
        forms_of([halves, thirds], "answer", MOODLE)


def test_the_form_of_a_set_does_not_hint_at_its_size():
    one, three = choice("A", 4, multiple=True), choice("A B C", 4, multiple=True)
    assert forms_of([one], "answer", CANVAS)[0].kind == "tick boxes"
    first, second = (form.boxes[0][1].percents for form in forms_of([one, three], "answer", CANVAS))
    assert list(first) == list(second) and len(first) == 16
    assert [option for option, percent in second.items() if percent] == ["A, B, C"]


@pytest.mark.parametrize(
    ("rules", "key"),
    [(MOODLE, ""), (MOODLE, "B"), (MOODLE, "A C F"), (MOODLE, "A B C D E F"), (CANVAS, "C"), (CANVAS, "B G")],
)
def test_no_set_of_ticks_earns_more_than_here_and_only_the_key_earns_all(rules, key):
    box = box_of(variant := choice(key, 7, multiple=True), rules)
    assert box.options == [*"ABCDEFG", "none"]
    for ticks in (ticks for size in range(1, 8) for ticks in combinations("ABCDEFG", size)):
        theirs = sum(Fraction(1, len(box.right)) if t in box.right else -box.costs[t] for t in ticks)
        ours = variant.mark("answer", {"answer": ", ".join(ticks)}).score
        assert theirs <= ours and (theirs == 1) == (ours == 1), ticks


def test_every_right_choice_is_right_there():
    assert box_of(choice("A C", 3), CANVAS).percents == {"A": 100, "B": 0, "C": 100}


class Novel(Problem):
    """A plug-in's type, of which the exporter knows nothing."""

    def statement(self):
        return ["?"]

    solution = statement

    @part("nearly")
    def ask_nearly(self):
        scores = {"A": RIGHT, "B": type(NO)(Fraction(2, 3), "near")}
        return Part("", Word.among("ABC"), lambda: "A", lambda given, _: scores.get(given, NO))

    @part("even")
    def ask_even(self):
        return Part("", Count(), lambda: Rational(100), by_key(NO, is_right=lambda given, _: given % 2 == 0))

    @part("least")
    def ask_least(self):
        return Part("", Count(), lambda: Rational(100), by_key(NO, is_right=lambda given, key: given >= key))

    @part("gap")
    def ask_gap(self):
        mark = by_key(NO, is_right=lambda given, _: 0 <= given <= 12 and given != 7)
        return Part("", Count(), lambda: Rational(3), mark)

    @part("maybe")
    def ask_maybe(self):
        return Part("", OrNone(Count()), lambda: Rational(3), by_key(NO))

    @part("pair")
    def ask_pair(self):
        return Part("", SetOf(LETTERS), lambda: frozenset("AB"), by_key(NO))

    @part("any")
    def ask_any(self):
        mark = by_key(NO, is_right=lambda given, _: given in ({"A"}, {"F"}))
        return Part("", SetOf(LETTERS), lambda: frozenset("A"), mark)

    @part("table")
    def ask_table(self, guessed=Fraction(1, 2)):
        key = dict(zip("WXYZ", map(Rational, (4, -1, 0, 9)), strict=True))
        return Part("", Labelled(Count(), list(key)), lambda: key, by_entry(lambda *_: NO, guessed=guessed))

    @part("shares")
    def ask_shares(self):
        return self.ask_table(guessed=None)

    @part("own")
    def ask_own(self):
        return Part("", Count(), lambda: Rational(1), lambda given, key, even: RIGHT, follows=("even",))

    @part("double")
    def ask_double(self):
        rule = {"follows": ("even",), "follow_through": lambda given, even: given == 2 * even}
        return Part("", Count(), lambda: Rational(200), by_key(NO), **rule)


NOVEL = sample(Novel())


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("even", "other right answers"),
        ("least", "other right answers"),
        ("gap", "other right answers"),
        ("maybe", "cannot read its answer"),
        ("pair", "more than gamegrader for part of the right set"),
        ("any", "more than one set is right"),
        ("table", "more than gamegrader for a partly right table"),
        ("own", "the student's own answer to even"),
    ],
)
def test_a_plugin_s_marker_decides_what_stays(name, reason):
    with pytest.raises(Unfit, match=reason):
        forms_of([NOVEL], name, MOODLE)


def test_a_plugin_s_parts_go_out_with_their_differences():
    def form(name, rules=MOODLE):
        return forms_of([NOVEL], name, rules)[0]

    assert box_of(NOVEL, MOODLE, "nearly").percents == {"A": 100, "B": 66, "C": 0}
    assert box_of(NOVEL, CANVAS, "nearly").percents == {"A": 100, "B": 0, "C": 0}
    assert form("nearly", CANVAS).differences == ["Canvas gives no partial credit."]
    assert form("double").differences == ["Moodle gives nothing for following through from even."]
    assert {label: box.key for label, box in form("shares").boxes} == {"W": 4, "X": -1, "Y": 0, "Z": 9}


def test_a_nim_sum_is_right_in_binary_there_too():
    variant = sample(registry.problem_type("nim.winning-moves")(piles=[3, 5]))
    assert box_of(variant, name="nimsum").ranges == [(6, 6), (110, 110)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["impartial.classic", "matrix.nash", "hex.fastest-win"])
def test_a_move_or_a_strategy_stays(name):
    sampler = Sampler(registry.problem_type(name))
    with pytest.raises(Unfit):
        forms_of(sampler.samples(1), list(sampler.weights)[-1], MOODLE)
