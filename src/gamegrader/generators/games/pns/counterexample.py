from graphlib import CycleError
from random import Random
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import RIGHT, Part, Problem, Verdict, part, wrong
from gamegrader.generators.documents import Document
from gamegrader.generators.games.pns.evidence import findings, picture, shortfall
from gamegrader.generators.games.pns.graph_notation import Edges, OwnGraph, letters, roots
from gamegrader.generators.games.pns.position import RECURRENCE, SETS
from gamegrader.solvers.trees import proof_dags
from gamegrader.solvers.trees.proof_counterexamples import (
    HOLDS,
    Bounds,
    Property,
    find,
    lengthened,
    seeds,
    shape_of,
)
from gamegrader.solvers.trees.proof_numbers import Dag, depths

MOST_NODES = 40
MOST_FAN_EDGES = 20

Size = Annotated[int, Field(ge=1, le=MOST_NODES, strict=True)]

TASKS: dict[Property, str] = {
    "many-disproof-sets": "Build a **tree** that has more minimum disproof sets than it has nodes.",
    "wrong-number": "Build a **DAG** on which the recurrence is wrong at the root: its $p$ is not the "
    "size of a minimum proof set, or its $d$ is not the size of a minimum disproof set, or both.",
    "missed-most-proving": "A leaf is **most-proving** if it is in some minimum proof set and also in some "
    "minimum disproof set. The **descent** goes from the root to a leaf, each time to a child with the least "
    "$d$ by the recurrence. Build a **DAG** on which the descent ends at a leaf that is not most-proving, "
    "however its ties are broken.",
}
IDEAS: dict[Property, str] = {
    "many-disproof-sets": "Min must answer each of Max's moves, and chooses an answer to each independently. "
    "So the choices multiply, while the nodes only add: spread the leaves evenly over the moves.",
    "wrong-number": "The recurrence adds up the children's numbers as if they had no leaf in common. Put one "
    "leaf under two of the root's children, and the root's $d$ counts it twice.",
    "missed-most-proving": "Replace the leaves of one move by more than $p$ nodes that all lead to the same "
    "leaf. That move needs one leaf, but the recurrence counts it once for each way there, so the descent "
    "prefers a move that really needs more.",
}
MEASURES = {
    "leaves": "the number of leaves",
    "height": "the number of edges on the longest path",
    "proof": "the root's $p$, by the recurrence,",
    "disproof": "the root's $d$, by the recurrence,",
}


class PnsCounterexample(Problem):
    """Build a tree or DAG, of a required shape, on which proof numbers mislead.

    The student types edges, lists of children or nested brackets, with their own names. Any graph that meets
    the bounds and has the property is right, as judged by its true minimum sets; there is no partial credit.
    Every set of a DAG's leaves is tried, so one within the bounds that has over 20 leaves goes to staff.
    Generated bounds fix the leaves, the height and the root's pair, and leave a few nodes to spare.
    Bounds within which the solver finds no counterexample are refused, though its search is not exhaustive.
    """

    name = "pns.counterexample"
    has_few_instances = True
    mistakes = {
        "cycle": "The graph has a cycle.",
        "several-roots": "More than one node has no parent.",
        "not-a-tree": "A tree was asked for, and a node has two parents.",
        "out-of-turn": "A node is reached with each of the players to move.",
        "outside-bounds": "The graph does not have the required size or root numbers.",
        "too-few-sets": "The tree has no more minimum disproof sets than nodes.",
        "counted-proof-sets": "The tree has that many minimum proof sets, not disproof sets.",
        "counted-minimal-sets": "There are enough disproof sets only if larger, minimal ones are counted.",
        "nothing-shared": "Gave a tree, where the recurrence is exact, for a DAG.",
        "harmless-sharing": "Nodes are shared, but the root's numbers are still right.",
        "depends-on-ties": "The descent misses only if its ties are broken in some ways.",
        "descent-succeeds": "The descent always ends at a most-proving leaf.",
    }

    property: Property = Field("wrong-number", description="What the graph must show.")
    max_nodes: Size = Field(20, description="The most nodes, leaves included.")
    min_nodes: Size = Field(2, description="The fewest nodes.")
    leaves: Size | None = Field(
        None, le=proof_dags.MOST_LEAVES, examples=[6], description="Exactly this many leaves."
    )
    height: Size | None = Field(
        None, examples=[4], description="Exactly this many edges on the longest path."
    )
    proof: Size | None = Field(None, examples=[2], description="The root's p by the recurrence.")
    disproof: Size | None = Field(None, examples=[3], description="The root's d by the recurrence.")

    class Options(Problem.Options):
        property: Property = Field("wrong-number", description="What the graph must show.")
        nodes: int = Field(20, ge=14, le=30, description="The most nodes needed; a few more are allowed.")

    @field_validator("min_nodes")
    @classmethod
    def check_range(cls, fewest: int, info: ValidationInfo) -> int:
        if fewest > info.data.get("max_nodes", MOST_NODES):
            raise ValueError("it must not be more than max_nodes")
        return fewest

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        """Bounds that the method of the solution meets directly, with nodes to spare for other methods."""
        proof, disproof = rng.randint(2, 6), rng.randint(2, 6)
        if proof * disproof > MOST_FAN_EDGES or not (plain := list(seeds(options.property, proof, disproof))):
            return None
        dag = lengthened(rng.choice(plain), rng.randint(3, 7))
        if len(dag) > options.nodes or not HOLDS[options.property](dag):
            return None
        shape = shape_of(dag)._asdict()
        return cls(property=options.property, max_nodes=shape.pop("nodes") + rng.randint(2, 7), **shape)

    def statement(self) -> Document:
        graph = (
            "The root has no parent, and every other node has one."
            if self._is_tree()
            else "In a **DAG** (directed acyclic graph) a node may have several parents. It must have one "
            "root, no cycle, and at each node one player to move: the paths from the root to a node are all "
            "odd in length, or all even. A shared leaf is one leaf, and an edge given twice is one edge."
        )
        needs = [f"the number of nodes, leaves included, is {self._node_range()}"]
        needs += [
            f"{title} is **{wanted}**" for name, title in MEASURES.items() if (wanted := getattr(self, name))
        ]
        return [
            "Max moves at the root of a game, and the players alternate along its edges. A node may have a "
            f"single child. A leaf has no children, and its result is unknown. {graph}",
            SETS,
            f"The **recurrence**: {RECURRENCE[0].lower()}{RECURRENCE[1:]}",
            f"{TASKS[self.property]} In yours:",
            "\n".join(f"- {need}" for need in needs),
        ]

    @part("graph")
    def ask_graph(self) -> Part[Edges]:
        return Part(
            f"Give your {'tree' if self._is_tree() else 'DAG'}, with any names for its nodes.",
            OwnGraph(tree=self._is_tree()),
            lambda: tuple(proof_dags.edges_of(self._example())),
            lambda given, key: self._mark(given),
        )

    def solution(self) -> Document:
        dag = self._example()
        return [
            "A root with $d$ children, the narrowest of which has $p$ leaves, has the pair $(p, d)$. "
            f"{IDEAS[self.property]}",
            "Then fit the shape. A chain of single children below a leaf lengthens a path and changes no "
            "pair. More leaves under a move that is not the narrowest leave the root's pair as it is, and a "
            "new root above the old one swaps $p$ and $d$. One answer:",
            f"`{OwnGraph().write(tuple(proof_dags.edges_of(dag)))}`",
            *findings(self.property, dag),
        ]

    def difficulty(self) -> int:
        """The nodes to place, and the numbers to reach."""
        return self.max_nodes + (self.proof or 0) + (self.disproof or 0)

    def _is_tree(self) -> bool:
        return self.property == "many-disproof-sets"

    def _bounds(self) -> Bounds:
        nodes = range(self.min_nodes, self.max_nodes + 1)
        return Bounds(nodes, self.leaves, self.height, self.proof, self.disproof)

    def _node_range(self) -> str:
        if self.min_nodes == self.max_nodes:
            return f"**{self.max_nodes}**"
        return f"**{'at most' if self.min_nodes <= 2 else f'from {self.min_nodes} to'} {self.max_nodes}**"

    def _example(self) -> Dag:
        dag = find(self.property, self._bounds())
        names = dict(zip(sorted(dag, key=depths(dag).__getitem__), letters(), strict=False))
        return {name: [names[child] for child in dag[node]] for node, name in names.items()}

    def _mark(self, edges: Edges) -> Verdict:
        try:
            dag = proof_dags.from_edges(edges)
        except CycleError as error:
            return wrong("cycle", f"Your graph has a cycle: `{'->'.join(error.args[1])}`.")
        if len(tops := roots(edges)) > 1:
            return wrong(
                "several-roots", f"There must be one root, but `{tops[0]}` and `{tops[1]}` have no parent."
            )
        if len(dag) not in self._bounds().nodes:
            hint = f"The number of nodes must be {self._node_range()}, and yours is {len(dag)}."
            return wrong("outside-bounds", hint, *(picture(dag) if len(dag) <= MOST_NODES else ()))
        shared = [node for node, above in proof_dags.parents(dag).items() if len(above) > 1]
        if shared and self._is_tree():
            return wrong("not-a-tree", f"That is not a tree: `{shared[0]}` has more than one parent.")
        if node := proof_dags.out_of_turn(dag):
            return wrong("out-of-turn", f"One path reaches `{node}` with Max to move, and another with Min.")
        shape = shape_of(dag)
        for name, title in MEASURES.items():
            wanted, has = getattr(self, name), getattr(shape, name)
            if wanted not in (None, has):
                hint = f"{title[0].upper()}{title[1:]} must be {wanted}, and yours is {has}."
                return wrong("outside-bounds", hint, *picture(dag))
        if HOLDS[self.property](dag):
            return RIGHT
        code, why = shortfall(self.property, dag)
        return wrong(code, f"That is not a counterexample. {why}", *findings(self.property, dag))
