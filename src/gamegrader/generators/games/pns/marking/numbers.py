"""Marks the numbers and the most-proving leaves of `pns.numbers`, and names the mistakes in them."""

from dataclasses import replace

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, NamedMistake, Verdict, mark_set
from gamegrader.generators.games.pns.position import PnsPosition, listed, spell
from gamegrader.generators.notation import Count, SetOf
from gamegrader.solvers.trees.dag import SECOND, Dag
from gamegrader.solvers.trees.nodes import Tree
from gamegrader.solvers.trees.proof_numbers import UNKNOWN, Numbers, Pair, descent_leaves, negamax, numbers


class Mistake(NamedMistake):
    P_AND_D_SWAPPED = (
        "Wrote (d, p), which is also what taking the sum for p and the least for d gives.",
        "Check which of p and d is the least, and which the sum.",
    )
    MIN_AND_SUM_SWAPPED = "Added where the least is taken, or took the least where they are added."
    ROOT_SIDE_NUMBERS = (
        "Gave AND/OR numbers, all from the root's side, instead of negamax ones.",
        "Each pair is for the player who moves at that node, not for Max.",
    )
    NOT_NEGATED = (
        "Took p from the children's p and d from their d, as if one player moved throughout.",
        "The players alternate: what proves a child for its mover disproves it for the parent's.",
    )
    GREATEST_FOR_LEAST = (
        "Took the greatest d of the children.",
        "A player needs only one winning move, and so takes the cheapest.",
    )
    WRONG_PAIR = "A pair does not follow from its children's, for no recognised reason."
    WRONG_LEAF_NUMBERS = "Gave a leaf the wrong pair."
    LEFTMOST_ONLY = "Gave only the leftmost most-proving leaf."
    FOLLOWED_LEAST_P = "Descended to the child with the least p instead of the least d."
    NOT_MOST_PROVING = "Listed or picked a leaf that is not most-proving."
    SEVERAL_LEAVES = "Changed more than one leaf in an update."
    RESULT_FOR_OTHER_PLAYER = "Updated for a loss where the leaf is won, or the reverse."
    STOPPED_EARLY = "Left out ancestors whose numbers change."
    CHANGED_WITHOUT_CAUSE = "Changed a node none of whose children changed."


def mistaken_numbers(dag: Dag, known: Numbers | None = None) -> dict[Mistake, Numbers]:
    """The numbers that each wrong method gives, if it is used throughout."""
    true = numbers(dag, known)
    return {
        Mistake.P_AND_D_SWAPPED: {node: pair.swapped() for node, pair in true.items()},
        Mistake.ROOT_SIDE_NUMBERS: {n: p.swapped() if dag.mover(n) == SECOND else p for n, p in true.items()},
        Mistake.NOT_NEGATED: numbers(dag, known, lambda pairs: negamax([pair.swapped() for pair in pairs])),
        Mistake.GREATEST_FOR_LEAST: numbers(
            dag, known, lambda pairs: Pair(max(d for _, d in pairs), sum(p for p, _ in pairs))
        ),
    }


def wrong_method(position: PnsPosition, given: Numbers) -> Mistake | None:
    """The wrong method that gives every one of these pairs, unless they are right."""
    tables = mistaken_numbers(position.dag)
    methods = (mistake for mistake, pairs in tables.items() if given.items() <= pairs.items())
    return None if given.items() <= position.pairs.items() else next(methods, None)


def follows_from_children(dag: Dag, pairs: Numbers, node: str) -> bool:
    return bool(dag[node]) and pairs[node] == negamax([pairs[child] for child in dag[node]])


def slips(dag: Dag, given: Numbers, key: Numbers) -> list[str]:
    """From the bottom up, the nodes whose pairs are not right and do not follow from their children's."""
    true = dict.fromkeys(dag, UNKNOWN) | key
    pairs = true | given
    untrue = [node for node in reversed(dag) if pairs[node] != true[node]]
    return [node for node in untrue if not follows_from_children(dag, pairs, node)]


def numbers_to_follow(position: PnsPosition, given: Numbers | None) -> Numbers | None:
    """The student's wrong numbers, if they have few enough slips for later parts to be worked from them."""
    pairs, allowed = position.pairs | (given or {}), max(len(position.dag.inner) // 4, 1)
    is_possible = all(min(pair) > 0 for pair in pairs.values())
    return pairs if is_possible and 0 < len(slips(position.dag, pairs, position.pairs)) <= allowed else None


def refute_numbers(position: PnsPosition, given: Numbers, _: Numbers, nodes: list[str]) -> Verdict:
    pairs, first = position.pairs | given, nodes[0]
    verdict = refute_pair(position.dag, pairs, first)
    if mistake := wrong_method(position, given):
        verdict = mistake(f"{first} is not {spell(pairs[first])}. {mistake.hint}")
    caption = f"The right numbers, with each slip marked ({listed(nodes)}):"
    return verdict.explained(caption, position.numbers_figure(nodes))


def refute_pair(dag: Dag, pairs: Numbers, node: str) -> Verdict:
    pair, children = pairs[node], [pairs[child] for child in dag[node]]
    if not children:
        return Mistake.WRONG_LEAF_NUMBERS(f"Leaf {node} does not have {spell(pair)}.")
    (proofs, disproofs), right = zip(*children, strict=True), negamax(children)
    denial = f"{node} is not {spell(pair)}."
    if pair == right.swapped():
        return Mistake.P_AND_D_SWAPPED(f"{denial} {Mistake.P_AND_D_SWAPPED.hint}")
    if pair.proof in (right.proof, sum(disproofs)) and pair.disproof in (right.disproof, min(proofs)):
        return Mistake.MIN_AND_SUM_SWAPPED(f"{denial} A win needs one move, but a loss needs them all.")
    return Mistake.WRONG_PAIR(f"{denial} Work it out again from its children.")


def leaves_reached(dag: Dag, pairs: Numbers) -> frozenset[int]:
    return frozenset(map(int, descent_leaves(dag, pairs)))


def leaves_by_least_p(position: PnsPosition) -> frozenset[int]:
    return leaves_reached(position.dag, {node: pair.swapped() for node, pair in position.pairs.items()})


def mark_most_proving(
    position: PnsPosition, given: frozenset[int], key: frozenset[int], earlier: Numbers | None
) -> Verdict:
    def refute(leaf: int) -> Verdict:
        if str(leaf) not in position.dag:
            return Mistake.NOT_MOST_PROVING(f"There is no leaf {leaf}.")
        hint, path = f"Leaf {leaf} is not most-proving.", Tree(position.tree).named[str(leaf)].path()
        turn = next(node.name for node in path if node.name not in position.descent)
        why = f"{hint} The way to it is through {turn}, and a sibling of {turn} has a smaller d."
        return Mistake.NOT_MOST_PROVING(hint, feedback=[why, position.numbers_figure(position.descent)])

    if given == key:
        return RIGHT
    if (pairs := numbers_to_follow(position, earlier)) and given == leaves_reached(position.dag, pairs):
        return FOLLOW_THROUGH
    verdict = mark_set(SetOf(Count()), given, key, refute, len(position.leaves))
    if given == {min(key)}:
        why = "Where children tie for the least d, each of them leads to most-proving leaves."
        return replace(verdict, code=Mistake.LEFTMOST_ONLY.code, feedback=[why, *verdict.feedback])
    if given == leaves_by_least_p(position):
        why = "The descent goes to a child with the least d, not the least p."
        return replace(verdict, code=Mistake.FOLLOWED_LEAST_P.code, feedback=[why, *verdict.feedback])
    return verdict
