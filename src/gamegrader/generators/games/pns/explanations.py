"""The working of `pns.counterexample`: how to build one, and what a graph's true minimum sets are."""

from gamegrader.generators.documents import MOST_EDGES, MOST_NODES, Document, Graph
from gamegrader.generators.games.pns.graph_notation import OwnGraph
from gamegrader.generators.games.pns.position import listed, spell
from gamegrader.solvers.trees.dag import FIRST, SECOND, Dag
from gamegrader.solvers.trees.proof_counterexamples import Property, most_proving, true_numbers
from gamegrader.solvers.trees.proof_numbers import best_children, descent, descent_leaves, numbers
from gamegrader.solvers.trees.proof_sets import minimum_dag_sets, minimum_sets

_IDEAS: dict[Property, str] = {
    "many-disproof-sets": "Min must answer each of Max's moves, and chooses an answer to each independently. "
    "So the choices multiply, while the nodes only add: spread the leaves evenly over the moves.",
    "wrong-number": "The recurrence adds up the children's numbers as if they had no leaf in common. Put one "
    "leaf under two of the root's children, and the root's $d$ counts it twice.",
    "missed-most-proving": "Replace the leaves of one move by more than $p$ nodes that all lead to the same "
    "leaf. That move needs one leaf, but the recurrence counts it once for each way there, so the descent "
    "prefers a move that really needs more.",
}


def worked_solution(wanted: Property, dag: Dag) -> Document:
    return [
        "A root with $d$ children, the narrowest of which has $p$ leaves, has the pair $(p, d)$. "
        f"{_IDEAS[wanted]}",
        "Then fit the shape. A chain of single children below a leaf lengthens a path and changes no "
        "pair. More leaves under a move that is not the narrowest leave the root's pair as it is, and a "
        "new root above the old one swaps $p$ and $d$. One answer:",
        f"`{OwnGraph().write(dag.edges)}`",
        *analysis(wanted, dag),
    ]


def picture(dag: Dag, with_descent: bool = False) -> Document:
    """The graph with the recurrence's numbers, if it is small enough to draw."""
    pairs, edges = numbers(dag), list(dag.edges)
    if len(dag) > MOST_NODES or len(edges) > MOST_EDGES:
        return []
    met = descent(dag, pairs) if with_descent else []
    bold = [(node, child) for node in met for child in best_children(dag, pairs, node)]
    return [Graph(edges=edges, notes={node: spell(pairs[node]) for node in dag}, bold=bold)]


def analysis(wanted: Property, dag: Dag) -> Document:
    """All that decides whether the graph has the property, whether or not it does."""
    pairs, root = numbers(dag), dag.root
    if wanted == "many-disproof-sets":
        sets = minimum_sets(dag, SECOND)
        factors = " × ".join(str(sets[child].number) for child in dag[root])
        product = f" = {sets[root].number}" if len(dag[root]) > 1 else ""
        return [
            f"A minimum disproof set joins one for each child of the root, so there are {factors}"
            f"{product} of them. The tree has {len(dag)} nodes.",
            *picture(dag),
        ]
    proof, disproof = minimum_dag_sets(dag, FIRST), minimum_dag_sets(dag, SECOND)
    if wanted == "wrong-number":
        return [
            f"The recurrence gives the root {spell(pairs[root])}. A minimum proof set is "
            f"`{listed(proof.example)}` and a minimum disproof set is `{listed(disproof.example)}`, "
            f"so the true numbers are {spell(true_numbers(dag))}.",
            *picture(dag),
        ]
    return [
        f"The leaves in some minimum proof set are `{listed(proof.members)}`, and those in some minimum "
        f"disproof set are `{listed(disproof.members)}`. Most-proving, being in both: "
        f"`{listed(most_proving(dag))}`. The descent, along the bold edges, can end at "
        f"`{listed(descent_leaves(dag, pairs))}`.",
        *picture(dag, with_descent=True),
    ]
