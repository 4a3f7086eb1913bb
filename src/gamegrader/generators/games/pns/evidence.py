"""What a graph's true minimum sets are, beside what the recurrence says of it."""

from gamegrader.generators.documents import MOST_EDGES, MOST_NODES, Document, Graph
from gamegrader.generators.games.pns.position import listed, notes, spell
from gamegrader.solvers.trees.proof_counterexamples import (
    Property,
    has_wrong_number,
    most_proving,
    true_numbers,
)
from gamegrader.solvers.trees.proof_dags import edges_of, minimum
from gamegrader.solvers.trees.proof_numbers import (
    Dag,
    best_children,
    descent,
    descent_leaves,
    numbers,
    root_of,
)
from gamegrader.solvers.trees.proof_sets import FIRST, SECOND, count_irredundant, smallest


def picture(dag: Dag, with_descent: bool = False) -> Document:
    """The graph with the recurrence's numbers, if it is small enough to draw."""
    pairs, edges = numbers(dag), edges_of(dag)
    if len(dag) > MOST_NODES or len(edges) > MOST_EDGES:
        return []
    met = descent(dag, pairs) if with_descent else []
    bold = [(node, child) for node in met for child in best_children(dag, pairs, node)]
    return [Graph(edges=edges, notes=notes(pairs, dag), bold=bold)]


def findings(wanted: Property, dag: Dag) -> Document:
    """All that decides whether the graph has the property, whether or not it does."""
    pairs, root = numbers(dag), root_of(dag)
    if wanted == "many-disproof-sets":
        sets = smallest(dag, SECOND)
        factors = " × ".join(str(sets[child].number) for child in dag[root])
        product = f" = {sets[root].number}" if len(dag[root]) > 1 else ""
        return [
            f"A minimum disproof set joins one for each child of the root, so there are {factors}"
            f"{product} of them. The tree has {len(dag)} nodes.",
            *picture(dag),
        ]
    proof, disproof = minimum(dag, FIRST), minimum(dag, SECOND)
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


def shortfall(wanted: Property, dag: Dag) -> tuple[str, str]:
    """The code and the reason for a graph that lacks the property."""
    if wanted == "many-disproof-sets":
        if smallest(dag, FIRST)[root_of(dag)].number > len(dag):
            return "counted-proof-sets", "It has that many minimum proof sets, but disproof sets are Min's."
        if count_irredundant(dag, SECOND) > len(dag):
            return "counted-minimal-sets", "Only the disproof sets with the fewest leaves count."
        return "too-few-sets", "It has too few minimum disproof sets."
    if len(edges_of(dag)) < len(dag):
        return (
            "nothing-shared",
            "It is a tree, and on a tree the recurrence and the descent are always right.",
        )
    if wanted == "wrong-number":
        return "harmless-sharing", "It shares a node, but the root's numbers still come out right."
    if not most_proving(dag).issuperset(descent_leaves(dag, numbers(dag))):
        return "depends-on-ties", "With its ties broken another way, the descent ends at a most-proving leaf."
    despite = "The root's numbers are wrong, but the" if has_wrong_number(dag) else "The"
    return "descent-succeeds", f"{despite} descent ends at a most-proving leaf."
