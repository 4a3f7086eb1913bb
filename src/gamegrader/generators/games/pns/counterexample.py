"""The problem type `pns.counterexample`."""

from random import Random
from typing import Annotated, Self

from pydantic import Field, ValidationInfo, field_validator

from gamegrader.generators import Part, Problem, part
from gamegrader.generators.documents import Document
from gamegrader.generators.games.pns.explanations import worked_solution
from gamegrader.generators.games.pns.graph_notation import Edges, OwnGraph, letters
from gamegrader.generators.games.pns.marking import counterexample as marking
from gamegrader.generators.games.pns.marking.counterexample import MEASURES, MOST_NODES
from gamegrader.generators.games.pns.position import RECURRENCE, SETS
from gamegrader.solvers.trees import proof_counterexamples as graphs
from gamegrader.solvers.trees.dag import Dag
from gamegrader.solvers.trees.proof_counterexamples import Bounds, Property
from gamegrader.solvers.trees.proof_sets import MOST_LEAVES

_LARGEST_PRODUCT = 20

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


class PnsCounterexample(Problem):
    """Build a tree or DAG, of a required shape, on which proof numbers mislead.

    The student types edges, lists of children or nested brackets, with their own names. Any graph that meets
    the bounds and has the property is right, as judged by its true minimum sets; there is no partial credit.
    The check tries every set of a DAG's leaves, so a DAG with over 20 leaves that meets the bounds goes to
    staff. Generated bounds fix the leaves, the height and the root's (p, d), and allow 2 to 7 more nodes than
    a known answer has. An instructor's bounds are refused if the solver finds no counterexample within them,
    though its search can miss one.
    """

    name = "pns.counterexample"
    title = "When proof numbers mislead"
    has_few_instances = True
    mistakes = marking.Mistake.meanings()

    property: Property = Field("wrong-number", description="What the graph must show.")
    max_nodes: Size = Field(20, description="The most nodes, leaves included.")
    min_nodes: Size = Field(2, description="The fewest nodes.")
    leaves: Size | None = Field(None, le=MOST_LEAVES, examples=[6], description="Exactly this many leaves.")
    height: Size | None = Field(None, examples=[4], description="The edges on the longest path, exactly.")
    proof: Size | None = Field(None, examples=[2], description="The root's p by the recurrence.")
    disproof: Size | None = Field(None, examples=[3], description="The root's d by the recurrence.")

    class Options(Problem.Options):
        property: Property = Field("wrong-number", description="What the graph must show.")
        nodes: int = Field(20, ge=14, le=30, description="Some right answer has at most this many nodes.")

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
        if proof * disproof > _LARGEST_PRODUCT:
            return None
        if not (examples := list(graphs.small_examples(options.property, proof, disproof))):
            return None
        dag = graphs.lengthened(rng.choice(examples), rng.randint(3, 7))
        if len(dag) > options.nodes or not graphs.has_property(options.property, dag):
            return None
        shape = graphs.shape_of(dag)._asdict()
        return cls(property=options.property, max_nodes=shape.pop("nodes") + rng.randint(2, 7), **shape)

    def statement(self) -> Document:
        graph = (
            "The root has no parent, and every other node has one."
            if self._is_tree()
            else "In a **DAG** (directed acyclic graph) a node may have several parents. It must have one "
            "root, no cycle, and at each node one player to move: the paths from the root to a node are all "
            "odd in length, or all even. A shared leaf is one leaf, and an edge given twice is one edge."
        )
        bounds = self._bounds()._asdict()
        needs = [f"the number of nodes, leaves included, is {marking.spell_range(bounds['nodes'])}"]
        needs += [f"{title} is **{bounds[name]}**" for name, title in MEASURES.items() if bounds[name]]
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
            lambda: self._example().edges,
            lambda given, _: marking.mark_graph(self.property, self._bounds(), given),
        )

    def solution(self) -> Document:
        return worked_solution(self.property, self._example())

    def difficulty(self) -> int:
        """The nodes to place, and the numbers to reach."""
        return self.max_nodes + (self.proof or 0) + (self.disproof or 0)

    def _is_tree(self) -> bool:
        return self.property == "many-disproof-sets"

    def _bounds(self) -> Bounds:
        nodes = range(self.min_nodes, self.max_nodes + 1)
        return Bounds(nodes, self.leaves, self.height, self.proof, self.disproof)

    def _example(self) -> Dag:
        dag = graphs.find(self.property, self._bounds())
        names = dict(zip(sorted(dag, key=dag.depths.__getitem__), letters(), strict=False))
        return Dag({name: [names[child] for child in dag[node]] for node, name in names.items()})
