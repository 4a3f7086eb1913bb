from fractions import Fraction

import pytest
from pydantic import ValidationError

from gamegrader.generators.documents import to_text
from gamegrader.generators.games.hex.connections import HexConnections
from gamegrader.generators.games.hex.figure import HexBoard
from gamegrader.generators.games.hex.mustplay import HexMustplay
from gamegrader.generators.games.hex.proof_tree import HexProofTree
from gamegrader.generators.marking import mark, model_answer
from gamegrader.solvers import FaultyInstance
from tests.generators.judging import assert_sound, drawn, judge

EMPTY = HexProofTree(size=3)
TOP, BOTTOM = "(b1 c1, * b1)", "(a3 b3, * a3)"
BRIDGES = f"b2 (b1 c1 {BOTTOM}, c1 b1 {BOTTOM}, a3 b3 {TOP}, * a3 {TOP})"
BRIDGED = HexProofTree(size=3, black=["b1"], white=["a1", "c1"])


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (HexProofTree, {}),
        (HexProofTree, {"size": 3, "depth": 2, "give_first_move": True}),
        (HexProofTree, {"size": 5, "depth": 4, "empty": 9}),
        (HexConnections, {}),
        (HexConnections, {"size": 5, "pairs": 3}),
        (HexMustplay, {}),
        (HexMustplay, {"size": 4}),
    ],
)
def test_drawn_instances_are_sound(kind, options):
    for problem in drawn(kind, 3, **options):
        assert_sound(problem)


@pytest.mark.parametrize(
    "text",
    [
        "b2 (a3 b3, * a3)",
        "b2 (b3 a3, else b3)",
        "b2\n  a3 b3\n  a2/c2/b3/c3: a3",
        "b2 (a3 b3, a1 a3, * a3)",
        "b2 (a3 b3 c3 c2, * a3)",
        "b2 (a3 b3, c3 a2 (a3 b3, * a3), * a3)",
    ],
)
def test_any_tree_that_wins_is_right(text):
    assert judge(BRIDGED, "tree", text).status == "correct"


@pytest.mark.parametrize(
    ("text", "code", "play"),
    [
        ("b2", "stops-early", ["b2", "a3"]),
        ("b2 (a3 b3, b3 a3)", "missing-reply", ["b2", "a2"]),
        ("b2 (* a3, a3)", "occupied-cell", ["b2", "a3"]),
        ("b2 (a3 b3, b3)", "missing-reply", ["b2", "a2"]),
        ("b2 a3 b3 c3 c2", "missing-reply", ["b2", "a2"]),
        ("b2 * a3", "occupied-cell", ["b2", "a3"]),
        ("c3 * a2", "losing-move", ["c3", "b2", "a2", "a3"]),
    ],
)
def test_a_tree_that_fails_is_shown_the_line_that_beats_it(text, code, play):
    outcome = judge(BRIDGED, "tree", text)
    assert (outcome.code, outcome.score) == (code, 0)
    assert [list(block.play) for block in outcome.hint if isinstance(block, HexBoard)] == [play]


def test_every_other_reply_must_work_for_each_of_them():
    assert judge(EMPTY, "tree", BRIDGES).status == "correct"
    assert judge(EMPTY, "tree", f"b2 (b1 c1 {BOTTOM}, a3 b3 {TOP}, * a3 {TOP})").status == "wrong"


@pytest.mark.parametrize("text", ["b2 (a3 b3 * a3)", "b2 a3 b3 * a3", "b2 (a3->b3 b3->a3 a2->a3)"])
def test_replies_without_commas_are_unreadable_and_not_wrong(text):
    assert "Put commas between the replies to b2" in to_text(judge(BRIDGED, "tree", text).hint)


@pytest.mark.parametrize("text", ["b2, a3", "* b2", "b2 (a3, b3)", "b2 (a2, c2: a3)", "b2 a3 (b3, c3)", "d4"])
def test_a_tree_of_another_shape_is_unreadable(text):
    assert judge(BRIDGED, "tree", text).status == "unreadable"


@pytest.mark.parametrize(
    ("name", "text", "tree", "code"),
    [
        ("nodes", "12", "", "right"),
        ("nodes", "11", "", "root-left-out"),
        ("nodes", "6", "b2 (a3 b3, * a3)", "not-expanded"),
        ("nodes", "18", "b2 (a3 b3, c3 a2 (a3 b3, * a3), * a3)", "not-smallest"),
        ("nodes", "40", "", "wrong-count"),
        ("size", "18", "b2 (a3 b3, c3 a2 (a3 b3, * a3), * a3)", "right"),
        ("size", "12", "b2 (a3 b3, c3 a2 (a3 b3, * a3), * a3)", "not-expanded"),
        ("size", "12", "b2 (a3 b3 c3 c2, * a3)", "right"),
        ("size", "14", "b2 (a3 b3 c3 c2, * a3)", "right"),
        ("size", "6", "b2 (a3 b3, b3 a3)", "follow-through"),
        ("size", "2", "b2", "wrong-count"),
    ],
)
def test_counts(name, text, tree, code):
    assert judge(BRIDGED, name, text, tree=tree).code == code


def test_a_given_first_move_binds_the_tree_and_the_count():
    corner = HexProofTree(size=3, first_move="A3")
    assert judge(corner, "tree", BRIDGES).code == "other-first-move"
    assert int(model_answer(corner, "nodes")) > int(model_answer(EMPTY, "nodes")) == 2 + 8 * (2 + 6 * 2)
    assert_sound(corner)


def test_a_lost_position_has_no_tree():
    lost = HexProofTree(size=3, white=["b2"])
    assert [model_answer(lost, name) for name in lost.weights] == ["none", "0", "0"]
    assert judge(lost, "tree", "impossible").status == "correct"
    assert judge(lost, "tree", "No proof tree exists.").status == "correct"
    assert judge(EMPTY, "tree", "none").code == "tree-exists"
    assert_sound(lost)
    assert_sound(HexProofTree(size=1))


def test_a_lost_position_is_explained_by_the_opponents_strategy():
    solution = HexProofTree(size=3, white=["b2"]).solution()
    assert "After a2, White plays **a3** and holds the pair c1/c2." in solution
    shown = [(list(block.play), list(block.marked)) for block in solution if isinstance(block, HexBoard)]
    assert (["a2", "a3"], ["c1", "c2"]) in shown
    assert "cannot force a win with a1." in to_text(HexProofTree(size=3, first_move="a1").solution())


def test_a_tree_too_large_to_count_goes_to_staff():
    line = " * ".join(f"{col}{row}" for row in (1, 3) for col in "abcdef")
    assert mark(HexProofTree(size=6), "size", {"size": "5", "tree": line}, key="2").code == "over-budget"


LINKS = HexConnections(
    size=4, white=["b2", "c2"], pairs=[("b3", "c4"), ("a4", "c4"), ("a1", "d1"), ("a3", "c3")]
)


@pytest.mark.parametrize(
    "text",
    [
        "full, semi, none, semi",
        "F S N S",
        "fsns",
        "fully connected; semi-connected; not connected; semi connection",
        "1. full\n2. semi\n3. none\n4. semi",
        "4=semi, 3=none, 2=semi, 1=full",
        "a1-d1: none, (c4, b3) full, a4 and c4 is semi, a3/c3 = semi",
        "Pair 1 (b3, c4): full\nPair 2 (a4, c4): semi\nPair 3: none\nPair 4: semi",
    ],
)
def test_kinds_are_read(text):
    assert judge(LINKS, "kinds", text).read_as == "full, semi, none, semi"


@pytest.mark.parametrize(
    "text",
    ["full, semi", "1: full, 1: semi", "1: full, 2: semi, 3: none", "a1-a2: full", "not full, s, n, s"],
)
def test_unclear_kinds_are_unreadable(text):
    assert judge(LINKS, "kinds", text).status == "unreadable"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("semi, semi, none, semi", "full-as-semi"),
        ("full, none, none, semi", "missed-connection"),
        ("full, full, none, semi", "used-borders"),
        ("full, semi, full, semi", "used-borders"),
        ("full, semi, semi, semi", "no-connection"),
    ],
)
def test_mistakes_about_connections(text, code):
    assert model_answer(LINKS, "kinds") == "full, semi, none, semi"
    outcome = judge(LINKS, "kinds", text)
    assert (outcome.code, outcome.score) == (code, Fraction(3, 4))


def test_one_route_is_no_full_connection():
    problem = HexConnections(size=3, player="white", black=["b1", "b3"], pairs=[("a2", "c2")])
    assert judge(problem, "kinds", "full").code == "semi-as-full"
    assert "plays **b2**" in problem.solution()[1]


THREATS = [{"move": "b2", "carrier": ["c1", "c2"]}, {"move": "c1", "carrier": ["c1", "b1", "b2"]}]
THREATENED = HexMustplay(size=3, white=["a2"], threats=THREATS)


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("mustplay", "b2 c1", "right"),
        ("mustplay", "none", "moves-left-out"),
        ("mustplay", "b1 c1 b2 c2", "took-union"),
        ("mustplay", "b2 c1 c2", "outside-carrier"),
        ("mustplay", "b2", "incomplete"),
        ("moves", "b3", "outside-carrier"),
    ],
)
def test_mistakes_about_threats(name, text, code):
    assert judge(THREATENED, name, text).code == code


def test_the_whole_region_earns_nothing_as_the_winning_moves():
    for problem in drawn(HexMustplay, 3):
        region, winners = (set(model_answer(problem, name).split(", ")) for name in ("mustplay", "moves"))
        outcome = judge(problem, "moves", " ".join(region))
        assert (outcome.code, outcome.score) == ("whole-region", 0)
        assert to_text(outcome.feedback).count("Should not be listed") == 1
        assert judge(problem, "moves", min(region - winners)).code == "losing-move"
        assert judge(problem, "moves", problem.black[0]).code == "occupied-cell"


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (HexProofTree, {"first_move": "b2"}, "b2 already has a stone"),
        (HexProofTree, {"first_move": "d1"}, "off the 3×3 board"),
        (HexProofTree, {"black": ["a1", "a2", "a3"]}, "already over"),
        (HexConnections, {"pairs": [("a1", "b2")]}, "b2 has a stone of White's"),
        (HexConnections, {"pairs": [("a1", "a1")]}, "with itself"),
        (HexConnections, {"pairs": [("a1", "a3"), ("a3", "a1")]}, "twice"),
        (HexConnections, {"pairs": [("a1", "a4")]}, "off the 3×3 board"),
        (HexMustplay, {"threats": [{"move": "a1", "carrier": ["b2"]}]}, "b2 already has a stone"),
        (HexMustplay, {"threats": []}, "at least 1"),
    ],
)
def test_illegal_instances_are_refused(kind, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        kind(size=3, white=["b2"], **fields)


def test_a_false_threat_has_no_key():
    problem = HexMustplay(size=3, threats=[{"move": "b2", "carrier": ["a2", "c1", "c2"]}])
    for name in problem.weights:
        with pytest.raises(FaultyInstance, match="threat 1: b2 does not win for White"):
            model_answer(problem, name)
