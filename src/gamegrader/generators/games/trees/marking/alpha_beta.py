"""Marks the windows and the pruned leaves of `tree.alpha-beta`, and names the mistakes in them."""

from dataclasses import replace

from gamegrader.generators import RIGHT, NamedMistake, Verdict, mark_set, table_score
from gamegrader.generators.games.trees.label_notation import Bounds
from gamegrader.generators.games.trees.position import SEE_ROOT
from gamegrader.generators.notation import SetOf
from gamegrader.solvers.trees.minimax import AlphaBeta, Variant, Window
from gamegrader.solvers.trees.nodes import Tree


class Mistake(NamedMistake):
    MISSED_DEEP_CUT_OFF = (
        "Compared a node only with its parent's bound, and so missed a cut-off.",
        "A bound holds all the way down from the node that found it, not just one level.",
    )
    BOUNDS_NOT_INHERITED = (
        "Passed each child only the bound that its parent found.",
        "A node passes on both of its bounds, the one that it was given too.",
    )
    CUT_ONLY_WHEN_GREATER = (
        "Cut when α > β, but not when α = β.",
        "Read again exactly when a node stops searching its children.",
    )
    RIGHT_TO_LEFT = "Searched the children from right to left.", "You searched from right to left."
    MAX_MIN_SWAPPED = "Minimised at MAX's nodes and maximised at MIN's.", SEE_ROOT
    NEGAMAX_WINDOWS = "Negated and swapped the bounds at MIN's nodes."
    BOUNDS_REVERSED = "Wrote windows as (β, α)."
    WINDOW_ON_LEAVING = "Gave windows as the nodes' own children left them, not as passed in."
    UNVISITED_NODE = "Gave a window for a node that the search never reaches."
    WRONG_WINDOW = "A window that is not the one passed."
    LEAF_VALUES_LISTED = "Listed the values of leaves in place of their numbers."
    EVALUATED_LEAVES_LISTED = "Listed the leaves that are evaluated."
    CUT_TOO_EARLY = "Counted the child that causes a cut-off as pruned."
    LEAF_IS_EVALUATED = "Listed a leaf that the search evaluates."
    WRONG_VALUE = "Not the value of the root."


VARIANTS = {
    Mistake.MISSED_DEEP_CUT_OFF: Variant(shallow=True),
    Mistake.CUT_ONLY_WHEN_GREATER: Variant(strict=True),
    Mistake.RIGHT_TO_LEFT: Variant(right_to_left=True),
    Mistake.MAX_MIN_SWAPPED: Variant(swapped=True),
}


def windows_passed(search: AlphaBeta) -> dict[str, Bounds]:
    return {node.name: visit.windows[0].bounds() for node, visit in search.visits.items()}


def leaves_pruned(search: AlphaBeta) -> frozenset[int]:
    return frozenset(int(leaf.name) for leaf in search.pruned)


def mark_windows(tree: Tree, given: dict[str, Bounds], key: dict[str, Bounds]) -> Verdict:
    # The statement gives the root's window.
    given = {"A": key["A"]} | given
    if not (slips := [name for name in tree.named if given.get(name) != key.get(name)]):
        return RIGHT
    score, shown = table_score(len(slips), len(given | key)), f"The entries to correct: {', '.join(slips)}."
    if verdict := _diagnose_windows(tree, given, key):
        return replace(verdict, score=score).explained(shown)
    # The first slip in the order of the search may be the cause of the others.
    order = (node.name for node in tree.root.depth_first())
    if not (first := next((name for name in order if name in slips and name in given), None)):
        return Verdict(score, "incomplete", ["That is not the right list."], [shown])
    # To say that a node is never visited would give away its leaves.
    mistake = Mistake.WRONG_WINDOW if first in key else Mistake.UNVISITED_NODE
    return mistake(f"Your entry for {first} is not right.", feedback=[shown], score=score)


def refute_pruned(tree: Tree, notation: SetOf[int], given: frozenset[int], key: frozenset[int]) -> Verdict:
    def refute(leaf: int) -> Verdict:
        return Mistake.LEAF_IS_EVALUATED(f"The search does not skip leaf #{leaf}.")

    verdict = mark_set(notation, given, key, refute, len(tree.leaves))
    cause = _diagnose_pruned(tree, given, key)
    return replace(cause, score=verdict.score).explained(*verdict.feedback) if cause else verdict


def _diagnose_windows(tree: Tree, given: dict[str, Bounds], key: dict[str, Bounds]) -> Verdict | None:
    search = AlphaBeta(tree)
    for mistake, variant in VARIANTS.items():
        if given == windows_passed(other := AlphaBeta(tree, variant)):
            if variant.shallow and other.pruned == search.pruned:
                return Mistake.BOUNDS_NOT_INHERITED()
            return mistake()
    if given.keys() != key.keys():
        return None
    if given == {name: (a, b) if tree.named[name].maximises else (-b, -a) for name, (a, b) in key.items()}:
        hint = "You negated the windows where MIN moves. Give every window from MAX's side."
        return Mistake.NEGAMAX_WINDOWS(hint)
    if all(given[name] == key[name][::-1] for name in key if name != "A"):
        return Mistake.BOUNDS_REVERSED("You put β first. A window is (α, β).")
    # One such window may be a slip. Courses differ on whether the child that cuts updates it first.
    is_held = all(given[n.name] in map(Window.bounds, visit.windows) for n, visit in search.visits.items())
    if is_held and sum(given[name] != key[name] for name in key) > 1:
        hint = "Give the window that a node is passed, before its own children change it."
        return Mistake.WINDOW_ON_LEAVING(hint)
    return None


def _diagnose_pruned(tree: Tree, given: frozenset[int], key: frozenset[int]) -> Verdict | None:
    search, numbers = AlphaBeta(tree), frozenset(range(1, len(tree.leaves) + 1))
    if given and (given == {leaf.content for leaf in search.pruned} or given - numbers):
        hint = "You seem to have listed values. Give the leaves' numbers, counted from the left."
        return Mistake.LEAF_VALUES_LISTED(hint)
    for mistake, variant in VARIANTS.items():
        # An empty list is more likely to come from no search at all.
        if given == leaves_pruned(AlphaBeta(tree, variant)) and (given or variant.strict or variant.shallow):
            return mistake()
    if key and given == numbers - key:
        hint = "List the leaves that the search skips, not those that it evaluates."
        return Mistake.EVALUATED_LEAVES_LISTED(hint)
    causes = {int(leaf.name) for child in search.cuts().values() for leaf in child.leaves()}
    if key < given <= key | causes:
        hint = "The search has to evaluate a child before that child's value can cause a cut-off."
        return Mistake.CUT_TOO_EARLY(hint)
    return None
