from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from gamegrader.generators.conformance.lazy_students import lazy_scores
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.documents import to_text
from gamegrader.generators.documents.graphs import Graph
from gamegrader.generators.games.pns.counterexample import TASKS, PnsCounterexample
from gamegrader.generators.games.pns.numbers import PnsNumbers
from gamegrader.generators.games.pns.proof_sets import PnsProofSets
from gamegrader.generators.marking import model_answer, value_read
from gamegrader.solvers import OverBudget
from tests.generators.judging import assert_sound, drawn, judge

x = None
# A -> B, C;  B -> D, 3, E;  C -> F, G, H
TREE = [[[x, x], x, [x, x, x]], [[x, x], [x, x, x], [x, x]]]
NUMBERS, SETS = PnsNumbers(tree=TREE), PnsProofSets(tree=TREE)
TRUE = {
    "A": (3, 3),
    "B": (1, 3),
    "C": (2, 3),
    "D": (1, 2),
    "E": (1, 3),
    "F": (1, 2),
    "G": (1, 3),
    "H": (1, 2),
}


def table(entry="{n}=({p},{d})", between=", ", **changed):
    return between.join(entry.format(n=n, p=p, d=d) for n, (p, d) in (TRUE | changed).items())


@pytest.mark.parametrize("between", [", ", "; ", "\n", " "])
@pytest.mark.parametrize(
    "entry",
    [
        *("{n}=({p},{d})", "{n}: ({p}, {d})", "{n}({p},{d})", "{n} [{p} {d}]", "{n}={p}/{d}", "{n}: {p},{d}"),
        *("{n} {p} {d}", "{n}\t{p}\t{d}", "{n}: p={p}, d={d}", "{n}=(pn={p}, dn={d})", "{n}: d={d}, p={p}"),
        *("p({n})={p}, d({n})={d}", "node {n} is ({p};{d})", "{n} → ⟨{p},{d}⟩", "({p},{d})"),
    ],
)
def test_spellings_of_the_numbers(entry, between):
    assert judge(NUMBERS, "numbers", table(entry, between)).status == "correct"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("D, F and H = (1,2); B=E=G=(1,3); C=(2,3); A=(3,3)", "correct"),
        (table() + ", 3=(1,1)", "correct"),
        (table() + ", 3=(1,2)", "partial"),
        ("Node p d\n" + table("{n} {p} {d}", "\n"), "correct"),
        (table("{n} (p,d)=({p},{d})").replace("A", "A (Max)"), "correct"),
        ("A=(3,3)", "unreadable"),
        (table(A=(3, "x")), "unreadable"),
        (table(A=("inf", -1)), "partial"),
    ],
)
def test_grouped_extra_and_missing_numbers(text, status):
    assert judge(NUMBERS, "numbers", text).status == status


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (table("{n}=({d},{p})"), "p-and-d-swapped"),
        (table(B=(3, 1), C=(3, 2)), "root-side-numbers"),
        (table(A=(1, 13), B=(1, 6), C=(1, 7)), "not-negated"),
        (table(A=(3, 6), B=(3, 3), C=(3, 3)), "greatest-for-least"),
        (table(A=(6, 3)), "min-and-sum-swapped"),
        (table(A=(4, 3)), "wrong-pair"),
        (table() + ", 3=(0,1)", "wrong-leaf-numbers"),
    ],
)
def test_mistakes_in_the_numbers(text, code):
    assert judge(NUMBERS, "numbers", text).code == code


SLIP = table(F=(1, 1), C=(1, 3), A=(3, 2))


def test_one_slip_carried_on_costs_one_entry():
    assert judge(NUMBERS, "numbers", SLIP).score == Fraction(7, 8)
    assert judge(NUMBERS, "most_proving", "3, 7, 8", numbers=SLIP).code == "follow-through"
    assert judge(NUMBERS, "most_proving", "3 7 8 12 13", numbers=SLIP).code == "right"
    update = "3=(inf,0), B=(0,inf), A=(3,1)"
    assert judge(NUMBERS, "after_loss", update, numbers=SLIP).code == "follow-through"
    assert judge(NUMBERS, "after_loss", update).status == "partial"
    assert judge(NUMBERS, "after_loss", "leaf 3: B=(0,inf), A=(3,2)", numbers=SLIP).code == "right"


def test_made_up_answers_earn_no_follow_through():
    made_up = table("{n}=(1,1)")
    assert judge(NUMBERS, "most_proving", "1-13", numbers=made_up).score == 0
    assert judge(NUMBERS, "after_win", "leaf 4: E=(1,2)", numbers=made_up, most_proving="4").score < 1


def test_a_wrong_method_or_leaf_costs_once():
    swapped = table("{n}=({d},{p})")
    assert judge(NUMBERS, "after_expansion", "3: B=(3,2), A=(4,3)", numbers=swapped).code == "follow-through"
    assert judge(NUMBERS, "after_win", "leaf 4: E=(1,2)", most_proving="3 4 7 8").code == "follow-through"
    assert judge(NUMBERS, "after_win", "leaf 4: E=(1,2)").score == Fraction(1, 2)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *(
            (text, "right")
            for text in ("{13,12,8,7,3}", "Leaves 3, 7-8 and 12 to 13.", "#3 #7 #8 L12 leaf 13")
        ),
        ("3", "leftmost-only"),
        ("1-6", "followed-least-p"),
        ("3, 7", "incomplete"),
        ("3, 4", "not-most-proving"),
        ("3, 99", "not-most-proving"),
        ("A, 3", "unreadable"),
        ("8-7", "unreadable"),
    ],
)
def test_most_proving(text, code):
    assert judge(NUMBERS, "most_proving", text).code == code


@pytest.mark.parametrize(
    "text",
    [
        "3=(0,inf), B=(2,2), A=(2,4)",
        "Leaf 3: A=(2,4), B=(2,2)",
        "3; B (2,2); A (2,4)",
        "I pick leaf 3. B becomes (2,2) and A becomes (2,4).",
        "leaf 3 = (0,∞)\nB: (1,3) → (2,2)\nA: (3,3) → (2,4)",
        "leaf 3: 3=(0,oo), B=(2,2), A=(2,4)",
        "3: p=0, d=infinity; B: p=2, d=2; A: p=2, d=4",
        "3: 0/inf, B: 2/2, A: 2/4",
        "B=(2,2), A=(2,4)",
        "I chose leaf 3 (win): B=(2,2), A=(2,4), C unchanged",
        "L3: 3 -> (0,inf), B -> (2,2), A -> (2,4), and nothing else changes",
        "leaf 3 becomes (0,inf), B becomes (2,2), A becomes (2,4), C stays (2,3)",
        table(A=(2, 4), B=(2, 2)) + ", 3=(0,inf), 4=(1,1)",
        "leaf 12: H=(1,1), C=(1,3), A=(3,2)",
    ],
)
def test_any_pick_is_right_however_it_is_written(text):
    assert judge(NUMBERS, "after_win", text).code == "right"


@pytest.mark.parametrize(
    "text",
    ["7=(1,3)", "leaf 7", "7: nothing else changes", "7=(1,3), no other node changes", "3: B=(2,3), A=(3,4)"],
)
def test_an_expansion_may_change_only_the_leaf(text):
    assert judge(NUMBERS, "after_expansion", text).code == "right"


@pytest.mark.parametrize(
    ("text", "code", "score"),
    [
        ("3=(0,inf), B=(2,2)", "stopped-early", Fraction(1, 2)),
        ("3=(0,inf)", "stopped-early", 0),
        ("leaf 3: B=(0,inf), A=(3,2)", "result-for-other-player", Fraction(1, 2)),
        ("leaf 3: B=(2,2), A=(2,4), G=(1,2)", "changed-without-cause", Fraction(2, 3)),
        ("leaf 3: B=(4,2), A=(2,6)", "wrong-pair", Fraction(1, 2)),
        ("3=(0,inf), 7=(0,inf)", "several-leaves", 0),
        ("leaf 1: none", "not-most-proving", 0),
        ("leaf 30: A=(1,1)", "unreadable", 0),
    ],
)
def test_mistakes_in_an_update(text, code, score):
    outcome = judge(NUMBERS, "after_win", text)
    assert (outcome.code, outcome.score) == (code, score)


@pytest.mark.parametrize(
    ("name", "text", "code", "score"),
    [
        ("proof_set", "2, 3, 6", "right", 1),
        ("proof_set", "8 9 13", "right", 1),
        ("proof_set", "1, 2, 3, 6", "spare-leaf", Fraction(1, 2)),
        ("proof_set", "1-13", "spare-leaf", 0),
        ("proof_set", "1, 4", "line-escapes", 0),
        ("proof_set", "none", "line-escapes", 0),
        ("proof_set", "3, 7, 8", "sets-swapped", 0),
        ("proof_set", "{2,3,6} or {8,9,13}", "unreadable", 0),
        ("proof_set", "3, 14", "no-such-leaf", 0),
        ("disproof_set", "{3, 12, 13}", "right", 1),
        ("disproof_set", "1, 2, 7, 8", "minimal-not-minimum", Fraction(1, 2)),
        ("proof_count", "18", "right", 1),
        ("proof_count", "2", "counts-swapped", 0),
        ("proof_count", "3", "size-for-count", 0),
        ("proof_count", "13", "added-choices", 0),
        ("proof_count", "6", "ignored-ties", 0),
        ("proof_count", "17", "wrong-count", 0),
        ("disproof_count", "9", "counted-minimal-sets", 0),
    ],
)
def test_proof_sets(name, text, code, score):
    outcome = judge(SETS, name, text)
    assert (outcome.code, outcome.score) == (code, score)


def test_the_escaping_line_is_shown_only_when_attempts_are_over():
    outcome = judge(SETS, "proof_set", "1, 4")
    assert "A → B → 3" in to_text(outcome.feedback)
    assert "3" not in to_text(outcome.hint)


@pytest.mark.parametrize("tree", [[], [[]], [1], [True], [{}], "x", [x] * 500, [[[[[[[[[[[[[x]]]]]]]]]]]]]])
def test_illegal_trees_are_refused(tree):
    with pytest.raises(ValidationError) as refusal:
        PnsNumbers(tree=tree)
    assert refusal.value.errors()[0]["loc"] == ("tree",)


@pytest.mark.parametrize("kind", [PnsNumbers, PnsProofSets])
def test_extreme_trees_are_sound(kind):
    written = [kind(tree=tree) for tree in ([x], [[x]], [[x] * 3] * 49)]
    for problem in [*written, *drawn(kind, 1, inner=26, width=5, depth=8), *drawn(kind, 2, inner=8)]:
        assert_sound(problem)


@pytest.mark.parametrize("kind", [PnsNumbers, PnsProofSets])
@pytest.mark.parametrize("options", [{}, {"inner": 8, "depth": 3}, {"inner": 10, "width": 5, "depth": 8}])
def test_generated_trees_have_no_forced_moves(kind, options):
    assert all(len(children) != 1 for p in drawn(kind, 3, **options) for children in p.dag.values())


def test_generated_trees_do_not_share_their_answers():
    sampler = Sampler(PnsNumbers)
    assert max(lazy_scores(sampler.samples(20), sampler.weights).values()) <= Fraction(1, 4)


def test_answers_of_a_line_for_each_node_get_a_tall_box():
    assert NUMBERS.ask("numbers").notation.multiline and WRONG.ask("graph").notation.multiline


def test_the_two_types_share_a_tree():
    assert PnsProofSets.sharing(NUMBERS.model_dump()) == SETS
    assert PnsNumbers.sharing(SETS.model_dump()) == NUMBERS


def test_options_without_room_are_refused():
    with pytest.raises(ValidationError, match="room for 16 inner nodes"):
        PnsNumbers.Options(inner=26, depth=3)


MANY, WRONG, MISSED = (PnsCounterexample(property=wanted, max_nodes=30) for wanted in TASKS)


@pytest.mark.parametrize(
    "text",
    [
        "A->B, A->C, B->D, C->D",
        "A→B A→C B→D C→D",
        "A->B->D; A->C->D",
        "A-B,A-C,B-D,C-D",
        "A -> B, C\nB -> D\nC -> D",
        "A -> {B, C} -> D",
        "A->B,C; B,C->D",
        "A: B C; B: D; C: D; D:",
        "A: B, C, B: D, C: D",
        "A: B C. B: D. C: D. D: -",
        "{'A': ['B', 'C'], 'B': ['D'], 'C': ['D'], 'D': []}",
        "E = {(A,B), (A,C), (B,D), (C,D)}",
        "Edges: (A->B), (A->C), (B->D) and (C->D).",
        "- A to B\n- A to C\n- B to D\n- C to D",
        "A(B(D), C(D))",
        "A->B, a->C, B->D, c->d",
    ],
)
def test_spellings_of_a_dag(text):
    outcome = judge(WRONG, "graph", text)
    assert (outcome.status, sorted(value_read(outcome.read_as).split(", "))) == (
        "correct",
        ["A->B", "A->C", "B->D", "C->D"],
    )


@pytest.mark.parametrize(
    "text",
    ["root->left, root->right, left->x_1, right->x_1", "A->a, A->B, a->b, B->b", "1->2, 1->2', 2->3, 2'->3"],
)
def test_students_choose_the_names(text):
    assert judge(WRONG, "graph", text).status == "correct"


@pytest.mark.parametrize(
    "text",
    [
        "[[x,x,x],[x,x,x,x]]",
        "tree = [[null, null, null], [null, null, null, null]]",
        "((1 2 3) (4 5 6 7))",
        "[[[],[],[]], [[],[],[],[]]]",
        "((***)(****))",
        "[[1,2],[3,4],[5,6],[7,8]]",
        "[[x,x],[x,x],[x,x],[x,x]]",
        "A(B(x,x,x), C(x,x,x,x))",
        "A: B C\nB: 1 2 3\nC: 4 5 6 7",
        "(A,B) (A,C) (B,1) (B,2) (B,3) (C,4) (C,5) (C,6) (C,7)",
    ],
)
def test_spellings_of_a_tree(text):
    assert judge(MANY, "graph", text).status == "correct"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        *((WRONG, text) for text in ("A->B,C->D", "A->B, A->C, B, C->D", "A->B (2,1)", "A", "->", "A(B")),
        *((WRONG, text) for text in ("A->B is the root", "A->B\nleaves: B", "[[a],[a]]", "A has B and C")),
        *((WRONG, text) for text in ("A: BC; B: D; C: D", "A: B C; B: D E; C: D; D: leaf; E: leaf")),
        (MANY, "A: B C; B: x x x; C: x x x x"),
        *((MANY, text) for text in ("(A (B 1 2 3) (C 4 5 6 7))", "(A, (B, 1, 2, 3), (C, 4, 5, 6, 7))")),
    ],
)
def test_doubtful_graphs_are_unreadable(problem, text):
    assert judge(problem, "graph", text).status == "unreadable"


@given(st.lists(st.sampled_from([*"AB1 ,;:=()[]{}\n'*-/", "->", "inf", "leaf ", "p=", "d="])).map("".join))
def test_no_text_crashes_a_checker(text):
    for problem, name in (MANY, "graph"), (WRONG, "graph"), *((NUMBERS, name) for name in NUMBERS.weights):
        assert judge(problem, name, text).status != "review"


@pytest.mark.parametrize(
    ("problem", "text", "code"),
    [
        (WRONG, "A->B->C->B", "cycle"),
        (WRONG, "A->B, C->B", "several-roots"),
        (WRONG, "A->B->C, A->C", "out-of-turn"),
        (WRONG, "A->B, A->C", "nothing-shared"),
        (WRONG, "A: B C; B: D E; C: D E; D: F; E: G", "right"),
        (WRONG, "A: B C; B: D E; C: D F; D: G H", "harmless-sharing"),
        (WRONG, "A: " + " ".join(map(str, range(900))), "outside-bounds"),
        (WRONG, "A: B C; B: D; C: D " + " ".join(map(str, range(20))), "over-budget"),
        (PnsCounterexample(leaves=2), "A: B C; B: D; C: D", "outside-bounds"),
        (MANY, "A: B C; B: D; C: D", "not-a-tree"),
        (MANY, "[[x,x,x],[x,x,x]]", "too-few-sets"),
        (MANY, "[[[x,x,x,x],[x,x,x,x]]]", "counted-proof-sets"),
        (MANY, "[[x,[x,x],[x,x]], [x,[x,x],[x,x]], [x,[x,x],[x,x]]]", "counted-minimal-sets"),
        (MISSED, "A: B C; B: D E F; C: G H; D,E,F -> I", "right"),
        (MISSED, "A: B C; B: D E; C: G H; D,E -> I", "depends-on-ties"),
        (MISSED, "A: B C; B: D; C: D", "descent-succeeds"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_why_a_graph_is_no_counterexample(problem, text, code):
    assert judge(problem, "graph", text).code == code


def test_feedback_draws_the_students_own_graph():
    hint = judge(MISSED, "graph", "top: l r; l: end; r: end").hint
    assert next(block for block in hint if isinstance(block, Graph)).notes["top"] == "(1,2)"


@pytest.mark.parametrize("wanted", TASKS)
def test_each_property_generates_sound_and_personal_instances(wanted):
    sampler = Sampler(PnsCounterexample, {"property": wanted})
    samples = sampler.samples(10)
    for sample in samples:
        assert_sound(sample.problem)
    assert max(lazy_scores(samples, sampler.weights).values()) <= Fraction(1, 4)
    for nodes in 14, 30:
        assert_sound(*drawn(PnsCounterexample, 1, property=wanted, nodes=nodes))


@pytest.mark.parametrize("wanted", TASKS)
def test_generated_bounds_are_met_by_the_plain_method_with_nodes_to_spare(wanted):
    for problem in drawn(PnsCounterexample, 10, property=wanted):
        edges = [edge.split("->") for edge in model_answer(problem, "graph").split(", ")]
        assert sum(tail == "A" for tail, _ in edges) == problem.disproof > 1
        assert len({node for edge in edges for node in edge}) + 2 <= problem.max_nodes


def test_bounds_without_a_counterexample_are_refused():
    with pytest.raises(OverBudget, match="allow more nodes"):
        model_answer(PnsCounterexample(property="many-disproof-sets", max_nodes=9), "graph")


@pytest.mark.parametrize(
    "fields", [{"min_nodes": 21}, {"max_nodes": 41}, {"leaves": 21}, {"proof": True}, {"property": "other"}]
)
def test_illegal_bounds_are_refused(fields):
    with pytest.raises(ValidationError) as refusal:
        PnsCounterexample(**fields)
    assert refusal.value.errors()[0]["loc"] == tuple(fields)
