"""How students get proof numbers wrong: by another method throughout, or at one node."""

from collections.abc import Sequence
from typing import NamedTuple

from gamegrader.generators import Verdict, wrong
from gamegrader.generators.games.pns.position import spell
from gamegrader.solvers.trees.proof_numbers import Dag, Numbers, Pair, Rule, depths, negamax, numbers


class Method(NamedTuple):
    code: str
    hint: str
    rule: Rule = negamax
    swaps_at: tuple[int, ...] = ()
    """The parities of the depths at which it writes (d, p)."""

    def table(self, dag: Dag, known: Numbers | None = None) -> dict[str, Pair]:
        depth, pairs = depths(dag), numbers(dag, known, self.rule)
        return {n: pair.swapped() if depth[n] % 2 in self.swaps_at else pair for n, pair in pairs.items()}


METHODS = (
    Method("p-and-d-swapped", "Check which of p and d is the least, and which the sum.", swaps_at=(0, 1)),
    Method(
        "root-side-numbers", "Each pair is for the player who moves at that node, not for Max.", swaps_at=(1,)
    ),
    Method(
        "not-negated",
        "The players alternate: what proves a child for its mover disproves it for the parent's.",
        lambda children: negamax([child.swapped() for child in children]),
    ),
    Method(
        "greatest-for-least",
        "A player needs only one winning move, and so takes the cheapest.",
        lambda children: Pair(max(c.disproof for c in children), sum(c.proof for c in children)),
    ),
)


def method_behind(dag: Dag, given: Numbers) -> Method | None:
    """The mistaken method that gives every one of these pairs, unless they are right."""
    if given.items() <= numbers(dag).items():
        return None
    return next((method for method in METHODS if given.items() <= method.table(dag).items()), None)


def slips(dag: Dag, given: Numbers, true: Numbers) -> list[str]:
    """From the bottom up, the nodes whose pairs are not right and do not follow from their children's."""
    return [
        node
        for node in reversed(list(dag))
        if given[node] != true[node]
        and not (dag[node] and given[node] == negamax([given[child] for child in dag[node]]))
    ]


def believed(dag: Dag, given: Numbers | None) -> Numbers | None:
    """An earlier answer to carry on from. It must have been worked out: a slip in four nodes at most."""
    true = numbers(dag)
    pairs = true | dict(given or {})
    allowed = max(sum(map(bool, dag.values())) // 4, 1)
    is_possible = all(min(pair) > 0 for pair in pairs.values())
    return pairs if is_possible and 0 < len(slips(dag, pairs, true)) <= allowed else None


def refute(node: str, pair: Pair, children: Sequence[Pair]) -> Verdict:
    if not children:
        return wrong("wrong-leaf-numbers", f"Leaf {node} does not have {spell(pair)}.")
    (proofs, disproofs), right = zip(*children, strict=True), negamax(children)
    claim = f"{node} is not {spell(pair)}."
    if pair == right.swapped():
        return wrong("p-and-d-swapped", f"{claim} {METHODS[0].hint}")
    if pair.proof in (right.proof, sum(disproofs)) and pair.disproof in (right.disproof, min(proofs)):
        return wrong("min-and-sum-swapped", f"{claim} A win needs one move, but a loss needs them all.")
    return wrong("wrong-pair", f"{claim} Work it out again from its children.")
