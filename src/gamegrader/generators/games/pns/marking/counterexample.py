"""Marks the graph of `pns.counterexample`: whether it is a game, fits the bounds and has the property."""

from graphlib import CycleError

from gamegrader.generators import RIGHT, NamedMistake, Verdict
from gamegrader.generators.games.pns.explanations import analysis, picture
from gamegrader.generators.games.pns.graph_notation import Edges, roots
from gamegrader.solvers.trees import proof_counterexamples as graphs
from gamegrader.solvers.trees.dag import FIRST, SECOND, Dag
from gamegrader.solvers.trees.proof_counterexamples import Bounds, Property
from gamegrader.solvers.trees.proof_numbers import descent_leaves, numbers
from gamegrader.solvers.trees.proof_sets import count_minimal, minimum_sets

MOST_NODES = 40
MEASURES = {
    "leaves": "the number of leaves",
    "height": "the number of edges on the longest path",
    "proof": "the root's $p$, by the recurrence,",
    "disproof": "the root's $d$, by the recurrence,",
}


class Mistake(NamedMistake):
    CYCLE = "The graph has a cycle."
    SEVERAL_ROOTS = "More than one node has no parent."
    NOT_A_TREE = "A tree was asked for, and a node has two parents."
    OUT_OF_TURN = "A node is reached with each of the players to move."
    OUTSIDE_BOUNDS = "The graph does not have the required size or root numbers."
    TOO_FEW_SETS = "The tree has no more minimum disproof sets than nodes."
    COUNTED_PROOF_SETS = "The tree has that many minimum proof sets, not disproof sets."
    COUNTED_MINIMAL_SETS = "There are enough disproof sets only if larger, minimal ones are counted."
    NOTHING_SHARED = "Gave a tree, where the recurrence is exact, for a DAG."
    HARMLESS_SHARING = "Nodes are shared, but the root's numbers are still right."
    DEPENDS_ON_TIES = "The descent misses only if its ties are broken in some ways."
    DESCENT_SUCCEEDS = "The descent always ends at a most-proving leaf."


def spell_range(nodes: range) -> str:
    if len(nodes) == 1:
        return f"**{nodes[0]}**"
    return f"**{'at most' if nodes[0] <= 2 else f'from {nodes[0]} to'} {nodes[-1]}**"


def mark_graph(wanted: Property, bounds: Bounds, edges: Edges) -> Verdict:
    try:
        dag = Dag.from_edges(edges)
    except CycleError as error:
        return Mistake.CYCLE(f"Your graph has a cycle: `{'->'.join(error.args[1])}`.")
    if len(tops := roots(edges)) > 1:
        return Mistake.SEVERAL_ROOTS(
            f"There must be one root, but `{tops[0]}` and `{tops[1]}` have no parent."
        )
    if len(dag) not in bounds.nodes:
        hint = f"The number of nodes must be {spell_range(bounds.nodes)}, and yours is {len(dag)}."
        return Mistake.OUTSIDE_BOUNDS(hint, *(picture(dag) if len(dag) <= MOST_NODES else ()))
    shared = [node for node in dag if len(dag.parents(node)) > 1]
    if shared and wanted == "many-disproof-sets":
        return Mistake.NOT_A_TREE(f"That is not a tree: `{shared[0]}` has more than one parent.")
    if node := dag.out_of_turn():
        return Mistake.OUT_OF_TURN(f"One path reaches `{node}` with Max to move, and another with Min.")
    for name, title in MEASURES.items():
        required, actual = getattr(bounds, name), getattr(graphs.shape_of(dag), name)
        if required not in (None, actual):
            hint = f"{title[0].upper()}{title[1:]} must be {required}, and yours is {actual}."
            return Mistake.OUTSIDE_BOUNDS(hint, *picture(dag))
    if graphs.has_property(wanted, dag):
        return RIGHT
    mistake, why = _diagnose(wanted, dag)
    return mistake(f"That is not a counterexample. {why}", *analysis(wanted, dag))


def _diagnose(wanted: Property, dag: Dag) -> tuple[Mistake, str]:
    """The mistake in a graph that lacks the property, and the reason to give."""
    if wanted == "many-disproof-sets":
        if minimum_sets(dag, FIRST)[dag.root].number > len(dag):
            why = "It has that many minimum proof sets, but disproof sets are Min's."
            return Mistake.COUNTED_PROOF_SETS, why
        if count_minimal(dag, SECOND) > len(dag):
            return Mistake.COUNTED_MINIMAL_SETS, "Only the disproof sets with the fewest leaves count."
        return Mistake.TOO_FEW_SETS, "It has too few minimum disproof sets."
    if len(dag.edges) < len(dag):
        why = "It is a tree, and on a tree the recurrence and the descent are always right."
        return Mistake.NOTHING_SHARED, why
    if wanted == "wrong-number":
        return Mistake.HARMLESS_SHARING, "It shares a node, but the root's numbers still come out right."
    if not graphs.most_proving(dag).issuperset(descent_leaves(dag, numbers(dag))):
        why = "With its ties broken another way, the descent ends at a most-proving leaf."
        return Mistake.DEPENDS_ON_TIES, why
    despite = "The root's numbers are wrong, but the" if graphs.has_property("wrong-number", dag) else "The"
    return Mistake.DESCENT_SUCCEEDS, f"{despite} descent ends at a most-proving leaf."
