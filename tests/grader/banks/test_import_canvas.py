"""Canvas's QTI: each kind of question earns the marks that Canvas gives, or is reported."""

from fractions import Fraction
from html import escape

import pytest

from tests.grader.banks.imports import Result, picture, zipped

SPACE = 'xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"'


def material(words, kind="plain"):
    return f'<material><mattext texttype="text/{kind}">{escape(words)}</mattext></material>'


def item(kind, boxes="", conditions="", more="", stem="Which?", ident="i"):
    about = "".join(
        f"<qtimetadatafield><fieldlabel>{name}</fieldlabel><fieldentry>{value}</fieldentry></qtimetadatafield>"
        for name, value in (("question_type", f"{kind}_question"), ("points_possible", "2.0"))
    )
    return (
        f'<item ident="{ident}" title="Question">'
        f"<itemmetadata><qtimetadata>{about}</qtimetadata></itemmetadata>"
        f"<presentation>{material(stem, 'html')}{boxes}</presentation>"
        f"<resprocessing>{conditions}</resprocessing>{more}</item>"
    )


def box(*options, name="", ident="r"):
    labels = "".join(f'<response_label ident="{each}">{material(each)}</response_label>' for each in options)
    inner = f"{name and material(name)}<render_choice>{labels}</render_choice>"
    return f'<response_lid ident="{ident}">{inner}</response_lid>'


def equal(value, ident="r"):
    return f'<varequal respident="{ident}">{value}</varequal>'


def when(condition, score=100, feedback=""):
    action = "Set" if score == 100 else "Add"
    result = (
        f'<displayfeedback linkrefid="{feedback}"/>'
        if feedback
        else f'<setvar action="{action}">{score}</setvar>'
    )
    return f"<respcondition><conditionvar>{condition}</conditionvar>{result}</respcondition>"


def quiz(*items):
    inner = f'<assessment ident="z" title="Week 1"><section>{"".join(items)}</section></assessment>'
    return f"<questestinterop {SPACE}>{inner}</questestinterop>"


def group(pick, *items, bank=""):
    selection = (
        f"{bank and f'<sourcebank_ref>{bank}</sourcebank_ref>'}<selection_number>{pick}</selection_number>"
    )
    points = "<selection_extension><points_per_item>5</points_per_item></selection_extension>"
    rule = f"<selection_ordering><selection>{selection}{points}</selection></selection_ordering>"
    return f'<section title="Drawn">{rule}{"".join(items)}</section>'


def choice(stem="Which?", ident="i"):
    return item("multiple_choice", box("Hex", "Nim"), when(equal("Nim")), stem=stem, ident=ident)


def test_a_choice_with_feedback_a_picture_and_an_equation():
    stem = (
        '<img src="%24IMS-CC-FILEBASE%24/Uploaded%20Media/a.gif?canvas_download=1" alt="Board">'
        '<img class="equation_image" src="/equation_images/x" data-equation-content="x&lt;2^n">'
    )
    feedback = f'<itemfeedback ident="1_fb"><flow_mat>{material("Partisan.")}</flow_mat></itemfeedback>'
    asked = item(
        "multiple_choice",
        box("Hex", "Nim"),
        when(equal("Hex"), feedback="1_fb") + when(equal("Nim")),
        feedback,
        stem,
    )
    settings = (
        '<quiz identifier="z"><description>Hello.</description><shuffle_answers>true</shuffle_answers></quiz>'
    )
    members = {"z/z.xml": quiz(asked), "z/assessment_meta.xml": settings}
    bank = Result(zipped(members | {"web_resources/Uploaded Media/a.gif": picture("GIF")}))
    ((name, data),) = bank.files.items()
    assert data.startswith(b"\x89PNG")
    assert bank.instance["text"] == rf"![Board]({name})\(x<2^n\)"
    assert (bank.instance["explanation"], bank.instance["shuffle"]) == ("For “Hex”: Partisan.", True)
    assert (bank.values["title"], bank.values["intro"], bank.questions[0]["points"]) == (
        "Week 1",
        "Hello.",
        2,
    )
    assert bank.scores("A", "B") == [0, 1]
    assert "not in the file" in Result(zipped(members)).left_out


def test_multiple_answers():
    key = when(f"<and>{equal('Nim')}<not>{equal('Go')}</not>{equal('Kayles')}</and>")
    bank = Result(quiz(item("multiple_answers", box("Nim", "Go", "Kayles"), key)))
    assert bank.scores("A C", "B") == [1, 0]
    assert bank.differences == "A partly right set of ticks earns a different share of the points."


def test_a_star_is_no_wildcard():
    bank = Result(quiz(item("short_answer", "", when(equal("A*") + equal("A star")))))
    assert bank.scores("a*", "a star", "alpha") == [1, 1, 0]


def test_numbers():
    margin = f"<or>{equal('1.5')}<and><vargte>1.4</vargte><varlte>1.6</varlte></and></or>"
    digits = f"<or>{equal('1.2')}<and><vargt>1.15</vargt><varlte>1.25</varlte></and></or>"
    bank = Result(quiz(*(item("numerical", "", when(each)) for each in (margin, equal("7.0"), digits))))
    assert bank.scores("1.4", "1.6", "1.61") == [1, 1, 0]
    assert bank.scores("7", "7.001", question=1) == [1, 0]
    assert "significant digits" in bank.differences


def test_a_key_that_relied_on_canvas_s_rounding_is_reported():
    thirds, half = (Result(quiz(item("numerical", "", when(equal(key))))) for key in ("0.3333", "0.5"))
    assert "four places" in thirds.differences and "four places" not in half.differences


def test_a_formula_question_is_marked_by_its_stored_answers():
    sets = "".join(f'<var_set><var name="x">{x}</var><answer>{x * 10}</answer></var_set>' for x in (2, -4))
    more = f"<calculated><answer_tolerance>5%</answer_tolerance><var_sets>{sets}</var_sets></calculated>"
    bank = Result(quiz(item("calculated", more=more, stem="Ten times [x], in a[i]?")))
    assert bank.instance["text"] == "Ten times 2, in a[i]?"
    assert bank.scores("21", "21.1") + bank.scores("-42", "-42.1", question=1) == [1, 0, 1, 0]


def test_blanks_dropdowns_and_matching():
    boxes = box("red", "blue", name="b", ident="b") + box("red", "blue", name="a", ident="a")
    key = when(equal("red", "b"), "50.00") + when(equal("blue", "a"), "50.00")
    kinds = "fill_in_multiple_blanks", "multiple_dropdowns", "matching"
    bank = Result(quiz(*(item(kind, boxes, key, stem="[a] then [b]") for kind in kinds)))
    assert bank.instance["text"] == "[blank 1] then [blank 2]"
    assert (bank.score("red", "blue"), bank.score("red", "green")) == (1, Fraction(1, 2))
    assert (bank.score("B", "A", question=1), bank.score("B", "B", question=1)) == (1, Fraction(1, 2))
    assert (bank.score("A", "B", question=2), bank.score("B", "A", question=2)) == (1, 0)


def test_ordering_follows_the_key():
    bank = Result(quiz(item("ordering", box("two", "one"), when(equal("one") + equal("two")))))
    assert bank.instance["lines"] == ["one", "two"]


def test_groups_become_versions_or_pools():
    alike = [choice(f"Which of {number}?") for number in range(3)]
    bank = Result(quiz(group(1, *alike), group(2, *alike, item("hot_spot")), group(1, bank="elsewhere")))
    assert [(each["id"], each["points"]) for each in bank.questions] == [
        ("q1", 5),
        ("q4", 5),
        ("q5", 5),
        ("q6", 5),
    ]
    assert len(bank.questions[0]["versions"]) == 3
    assert bank.values["pool"] == [{"id": "pool4", "pick": 2, "questions": ["q4", "q5", "q6"]}]
    assert "group lacks" in bank.differences
    assert "bank that is not in the file" in bank.left_out


def bank_of(name, *items):
    return f'<questestinterop><objectbank ident="{name}">{"".join(items)}</objectbank></questestinterop>'


def test_an_export_of_quizzes_keeps_them_beside_their_banks():
    members = {
        "z/z.xml": quiz(choice("Own"), group(1, bank="b")),
        "non_cc_assessments/b.xml.qti": bank_of("b", choice("One", "1"), choice("Two", "2")),
    }
    own, drawn = Result(zipped(members)).questions
    assert (own["instance"]["text"], len(drawn["versions"]), drawn["points"]) == ("Own", 2, 5)


@pytest.mark.parametrize("kind", ["survey", "graded_survey"])
def test_a_survey_s_answers_are_not_marked_wrong(kind):
    settings = f'<quiz identifier="z"><quiz_type>{kind}</quiz_type></quiz>'
    bank = Result(zipped({"z/z.xml": quiz(choice()), "z/assessment_meta.xml": settings}))
    assert "survey" in bank.left_out and not bank.questions


def test_a_course_export_has_each_question_once():
    members = {
        "z/assessment_qti.xml": quiz(choice("The lesser copy")),
        "non_cc_assessments/z.xml.qti": quiz(group(1, bank="b")),
        "non_cc_assessments/b.xml.qti": bank_of("b", choice("One", "1"), choice("Two", "2")),
        "non_cc_assessments/c.xml.qti": bank_of("c", choice("Spare", "3")),
    }
    drawn, spare = Result(zipped(members)).questions
    assert [each["text"] for each in (*drawn["versions"], spare["instance"])] == ["One", "Two", "Spare"]
