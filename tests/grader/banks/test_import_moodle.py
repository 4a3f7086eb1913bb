"""Moodle XML and GIFT: each kind of question earns the marks that Moodle gives, or is reported."""

from decimal import Decimal
from fractions import Fraction

import pytest

from gamegrader.grader.banks.importing.calculated import shown, value_of
from tests.grader.banks.imports import Result, answer, moodle, question, text


def one(kind, *more, **fields):
    return Result(moodle(question(kind, *more, **fields)))


def datasets(**columns):
    def definition(name, values):
        items = "".join(
            f"<dataset_item><number>{n}</number><value>{value}</value></dataset_item>"
            for n, value in enumerate(values, 1)
        )
        inner = f"<name>{text(name)}</name><dataset_items>{items}</dataset_items>"
        return f"<dataset_definition>{inner}</dataset_definition>"

    return (
        f"<dataset_definitions>{''.join(definition(*each) for each in columns.items())}</dataset_definitions>"
    )


def test_a_choice_keeps_its_points_order_and_feedback():
    bank = one(
        "multichoice",
        "<defaultgrade>2.5000000</defaultgrade><shuffleanswers>0</shuffleanswers>",
        f"<generalfeedback>{text('Steal it.')}</generalfeedback>",
        f"<correctfeedback>{text('Your answer is correct.')}</correctfeedback>",
        f"<hint>{text('No draws.')}</hint>",
        answer("Second", 0, "A stone never hurts.") + answer("First"),
    )
    assert bank.scores("A", "B") == [0, 1]
    assert (bank.questions[0]["points"], bank.instance["shuffle"]) == (Decimal("2.5"), False)
    assert (
        bank.instance["explanation"] == "Steal it.\n\nHint: No draws.\n\nFor “Second”: A stone never hurts."
    )
    assert (bank.differences, bank.values["attempts"], bank.questions[0]["title"]) == ("", 1, "Task")


def test_a_name_with_the_answer_is_no_title():
    assert "title" not in one("shortanswer", answer("Bouton"), name="The bouton one").questions[0]


@pytest.mark.parametrize(
    "answers", [answer("true", 0) + answer("false"), answer("false") + answer("true", 0), answer("false")]
)
def test_true_or_false_in_any_order(answers):
    assert one("truefalse", answers).scores("A", "B") == [0, 1]


@pytest.mark.parametrize(
    ("key", "tolerance", "right", "wrong"),
    [
        ("3.14", "0.005", ["3.135", "3.145"], ["3.1349", "3.1451"]),
        ("0.333", "0", ["0.333", "0.3330"], ["1/3", "0.3331"]),
        ("0.333", "0.0001", ["0.3331"], ["1/3", "0.3332"]),
        ("-1,5e3", "", ["-1500"], ["1500"]),
        (str(2**100), "0", [str(2**100)], [str(2**100 + 1)]),
    ],
)
def test_a_number_has_exactly_its_tolerance(key, tolerance, right, wrong):
    bank = one("numerical", answer(key, tolerance=tolerance), answer("*", 0, "No."))
    assert bank.scores(*right, *wrong) == [1] * len(right) + [0] * len(wrong)


def test_a_key_to_twelve_digits_beside_its_roundings():
    bank = one("numerical", answer("0.333"), answer("0.333333333333", tolerance="5e-13"))
    assert bank.scores("0.333", "1/3", "0.3331") == [1, 1, 0]
    assert "share its widest tolerance" in bank.differences


def test_what_is_said_of_typed_answers_is_so():
    assert one("numerical", answer("5")).scores("2+3", "10/2", "500%", "5 moves") == [1, 1, 1, 1]
    words = one("shortanswer", answer("café au lait"), answer(r"A\*"))
    assert words.scores("it is cafe-au, lait", "a*", "a", "tea") == [1, 1, 0, 0]


UNIT = "<units><unit><multiplier>1</multiplier><unit_name>m</unit_name></unit></units>"
SEVERAL = "<single>false</single>"


@pytest.mark.parametrize(
    ("kind", "more", "reason"),
    [
        ("shortanswer", answer("nim*"), "wildcard"),
        ("shortanswer", "<usecase>1</usecase>" + answer("NaCl"), "Letter case"),
        ("shortanswer", answer("*m", 0) + answer("nim"), "earlier answer"),
        ("shortanswer", answer("café") + answer("cafe", 50), "wrong answer would be marked right"),
        ("numerical", answer("5", 50, tolerance=2) + answer("6"), "earlier answer"),
        ("numerical", answer("5", tolerance=2) + answer("60", tolerance=1), "different tolerances"),
        ("numerical", answer("1.6e-19", tolerance="1e-21"), "12 places"),
        ("numerical", answer("5") + UNIT + "<unitgradingtype>1</unitgradingtype>", "unit is marked"),
        ("numerical", answer("*"), "Any number"),
        ("numerical", answer("five"), "should be a number"),
        ("numerical", answer("5") + "<defaultgrade>-1</defaultgrade>", "does not fit"),
        ("multichoice", answer("a", 50) + answer("b", 0), "No answer"),
        ("multichoice", answer("<u>re</u>cord") + answer("re<u>cord</u>", 0), "read the same"),
        ("multichoice", answer("a") * 27, "2 to 26"),
        ("calculated", answer("{a}"), "no values"),
        ("calculated", answer("1/{a}") + datasets(a=[1, 0]), "has no value"),
        ("calculated", answer("system({a})") + datasets(a=[1]), "cannot work out"),
        ("calculated", answer("{a}^2") + datasets(a=[1]), "cannot work out"),
        ("essay", "<hidden>1</hidden>", "hidden"),
        ("stack", "", "kind of question"),
    ],
)
def test_what_cannot_be_marked_is_left_out_with_its_reason(kind, more, reason):
    bank = Result(moodle(question(kind, more, name="Hard"), question("essay")))
    assert reason in bank.left_out
    assert [each["id"] for each in bank.questions] == ["q2"]
    assert "#     q1 “Hard”" in bank.source


@pytest.mark.parametrize(
    ("kind", "more", "difference"),
    [
        ("multichoice", answer("a") + answer("b", 50), "partial credit"),
        ("multichoice", answer("a") + answer("b", -25), "took points away"),
        ("multichoice", SEVERAL + answer("a", 50) + answer("b", 50) + answer("c", -50), "partly right set"),
        ("multichoice", SEVERAL + answer("a") + answer("b", 0), "cost nothing"),
        ("multichoice", SEVERAL + answer("a") + answer("b"), "were enough"),
        ("numerical", answer("5") + answer("5", 50, tolerance=1), "partial credit"),
        (
            "multichoice",
            answer('<span style="text-decoration: overline">a</span>') + answer("b", 0),
            "lining",
        ),
        ("numerical", answer("5") + UNIT, "Units"),
        ("ordering", "<selectcount>2</selectcount>" + answer("a") + answer("b") + answer("c"), "only some"),
        ("essay", f"<graderinfo>{text('Look for parity.')}</graderinfo>", "notes for markers"),
        ("essay", "<defaultgrade>0.3333333</defaultgrade>", "rounded"),
    ],
)
def test_a_difference_is_in_the_report_and_above_its_question(kind, more, difference):
    bank = one(kind, more)
    assert difference in bank.differences
    assert any(line.startswith("# Differs:") and difference in line for line in bank.source.split("\n"))


def test_cloze_weights_tolerances_and_escapes():
    stem = (
        r"{2:NUMERICAL:=1,5:0.1#Good} \(\frac{1}{2}\) {:SA:=a\}b~=c &amp; d} {3:MCS:no~=y&lt;1#Yes~%0%maybe}"
        "{2:MR:=x~=y~z}"
    )
    bank = one("cloze", stem=stem)
    assert bank.questions[0]["points"] == 8
    assert bank.instance["text"] == r"[blank 1] \(\frac{1}{2}\) [blank 2] [blank 3][blank 4]"
    assert bank.score("1.6", "a}b", "B", "A B") == 1
    assert bank.score("1.61", "c & d", "B", "C") == Fraction(4, 8)
    assert [part.get("shuffle") for part in bank.instance["parts"]] == [None, None, True, False]
    assert "cost nothing" not in bank.differences


def test_a_box_with_a_long_weight_is_not_shown_with_its_key():
    assert "Bouton" not in one("cloze", stem="{1:SA:=Nim} {10000:SA:=Bouton}").source


def test_parts_with_different_tolerances_are_split_and_keep_their_points():
    bank = one("cloze", stem="{1:NM:=10:1} {1:SA:=nim} {3:NM:=20}")
    assert [each["points"] for each in bank.questions] == [2, 3]
    assert bank.score("11", "nim") == 1
    assert bank.scores("20", "20.5", question=1) == [1, 0]


def test_matching_gives_each_pair_a_share():
    pairs = ("Nim", "impartial"), ("Hex", "partisan"), ("Go", "partisan"), ("", "solitaire")
    bank = one(
        "matching", *(f"<subquestion>{text(a)}<answer>{text(b)}</answer></subquestion>" for a, b in pairs)
    )
    assert bank.instance["parts"][0]["choices"] == ["impartial", "partisan", "solitaire"]
    assert (bank.score("A", "B", "C"), bank.differences) == (Fraction(2, 3), "")


def test_missing_words_offer_their_own_group():
    options = ("max", 1), ("min", 1), ("alpha", 2), ("beta", 2)
    listed = (f"<selectoption>{text(word)}<group>{group}</group></selectoption>" for word, group in options)
    bank = one("gapselect", *listed, stem="[[2]] lowers [[4]].")
    assert bank.instance["parts"][1]["choices"] == ["alpha", "beta"]
    assert bank.score("B", "B") == 1


def test_ordering():
    bank = one("ordering", "<selecttype>ALL</selecttype>", *map(answer, ("Select", "Expand", "Play")))
    assert bank.scores("A B C", "C B A") == [1, 0]


def test_a_calculated_question_has_a_version_for_each_set_of_values():
    key = answer("{a} - pow({b}, 2)", tolerance="0.5", tolerancetype=2)
    bank = one("calculated", key, datasets(a=["1.50", 7], b=[-2, 1]), stem="{a}, {b}, {={a}*2} and {c}")
    assert [each["text"] for each in bank.questions[0]["versions"]] == [
        "1.5, -2, 3 and {c}",
        "7, 1, 14 and {c}",
    ]
    assert bank.scores("-3", "-2", "-1.99") == [1, 1, 0]
    assert bank.scores("6.5", "-2.5", version=1) == [1, 0]


def test_a_relative_tolerance_is_exact_for_each_set_of_values():
    bank = one("calculatedsimple", answer("{a}*10", tolerance="0.01", tolerancetype=1), datasets(a=[10, -50]))
    assert bank.values["pool"] == [{"id": "pool1", "pick": 1, "questions": ["q1-1", "q1-2"]}]
    assert bank.scores("99", "101", "98.99", "101.01") == [1, 1, 0, 0]
    assert bank.scores("-505", "-505.01", question=1) == [1, 0]


@pytest.mark.parametrize(
    ("formula", "tolerance", "right", "wrong"),
    [
        ("pow({a}, 31)", "0.5", 3**31, 3**31 + 100),
        ("pow({a}, 35)", "0", 3**35, 3**35 + 10**4),
        ("1/{a}", "0", "0.3333333333333333", "0.333"),
        ("0.1*{a}", "0", "0.3", "0.3000000000001"),
    ],
)
def test_a_long_calculated_key_takes_the_true_answer(formula, tolerance, right, wrong):
    bank = one("calculated", answer(formula, tolerance=tolerance, tolerancetype=2), datasets(a=[3]))
    assert bank.scores(str(right), str(wrong)) == [1, 0]


def test_a_geometric_tolerance():
    bank = one("calculated", answer("{a}", tolerance="1", tolerancetype=3), datasets(a=[10]))
    assert bank.scores("5", "20", "4.99", "20.01") == [1, 1, 0, 0]


def test_calculated_choices_are_rounded_as_their_answer_says():
    places = answer("{={a}/3} m", correctanswerformat=1, correctanswerlength=2)
    figures = answer("{={a}*617}", 0, correctanswerformat=2, correctanswerlength=2)
    assert one("calculatedmulti", places, figures, datasets(a=[2])).instance["choices"] == ["0.67 m", "1200"]


@pytest.mark.parametrize(
    ("formula", "value"),
    [("-2**2", "-4"), ("{a}**2", "9"), ("-7 % 3", "-1"), ("round(2.5)", "3"), ("round(1.005, 2)", "1.01"),
     ("0.1+0.2", "0.3"), ("log(8, 2) + PI()*0", "3"), ("8/4/2", "1"), ("0*{a}", "0")],
)  # fmt: skip
def test_formulas_mean_what_they_do_in_php(formula, value):
    assert shown(value_of(formula, {"a": "-3"})) == value


def test_passages_go_above_the_next_question():
    passages = [question("description", stem=words) for words in ("Welcome.", "Now Hex.", "The end.")]
    assert (
        "too long" in Result(moodle(question("description", stem="a" * 60_000), question("essay"))).left_out
    )
    bank = Result(moodle(passages[0], question("essay"), passages[1], question("essay"), passages[2]))
    assert (bank.values["intro"], bank.questions[1]["prompt"]) == ("Welcome.", "Now Hex.")
    assert "no question follows" in bank.left_out


GIFT = r"""// A comment
$CATEGORY: $course$/top/Games

::Sum\: one::[markdown]Is **\(\frac\{1\}\{2\}\)** \= 0.5? {T#Look again.#Yes.####Halves.}

Hex has {~some =no#Right. ~%50%few} draws.

Who solved Nim? {=Bouton =%100%C. L. Bouton}

Pi? {#3.14:0.005}

A pile? {#=1..5#Fine ~#Too far}

Impartial? {~%50%Nim ~%50%Kayles ~%-100%Go}

Match. {=Nim -> piles =Hex -> cells}

Why? {}

Order. {>3 ALL VERTICAL
Select
Expand
Play
}

What is \frac{1}{2}? {=half}
"""


def test_every_kind_of_gift_question():
    bank = Result(GIFT)
    assert (bank.questions[0]["title"], bank.instance["text"]) == (
        "Sum: one",
        r"Is **\(\frac{1}{2}\)** = 0.5?",
    )
    assert bank.instance["explanation"] == "Halves.\n\nFor “True”: Yes.\n\nFor “False”: Look again."
    assert bank.questions[1]["instance"]["text"] == r"Hex has \_\_\_\_\_ draws."
    right_and_wrong = (
        ("A", "B"),
        ("B", "C"),
        ("c. l. bouton", "Nash"),
        ("3.145", "3.15"),
        ("5", "5.1"),
        ("A B", "C"),
    )
    for number, answers in enumerate(right_and_wrong):
        assert bank.scores(*answers, question=number) == [1, 0]
    assert (bank.score("A", "A", question=6), bank.score("A B C", question=8)) == (Fraction(1, 2), 1)
    assert bank.questions[7]["problem"] == "general.essay"
    assert "braces" in bank.left_out
    assert "q10 (Games, line 26)" in bank.source


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_gift_as_windows_saves_it(encoding):
    assert Result("Où? {T}\r\n \r\nÇa? {F}".encode(encoding)).questions[1]["instance"]["text"] == "Ça?"


def test_a_large_bank_goes_on_in_another_assignment():
    bank = "".join(f"Why {number}? {{}}\n\n" for number in range(200)) + "Read this.\n\nLast? {}"
    first, second = Result(bank), Result(bank, start=201)
    assert len(first.questions) == 200
    assert "the other 2, import the file again, starting at question 201" in first.source
    assert (second.values["slug"], second.values["intro"]) == ("bank-from-201", "Read this.")
    assert [each["id"] for each in second.questions] == ["q202"]
