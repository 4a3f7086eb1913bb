"""Marks the sets and the counts of `pns.proof-sets`, and names the mistakes in them."""

from fractions import Fraction

from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Verdict, diagnose
from gamegrader.generators.games.pns.position import PLAYERS, PnsPosition, listed
from gamegrader.solvers.trees.dag import FIRST, Dag
from gamegrader.solvers.trees.proof_sets import count_minimal, escaping_line, is_proof_set, minimum_sets

KINDS = "proof set", "disproof set"


class Mistake(NamedMistake):
    NO_SUCH_LEAF = "Listed a leaf that the tree does not have."
    LINE_ESCAPES = "The opponent can steer the game to a leaf outside the set."
    SETS_SWAPPED = "Gave a disproof set for a proof set, or the reverse."
    SPARE_LEAF = "The set settles the root, but still does without one of its leaves."
    MINIMAL_NOT_MINIMUM = "The set settles the root and has no leaf to spare, but another is smaller."
    COUNTED_MINIMAL_SETS = "Counted every set with no leaf to spare, not only the smallest."
    COUNTS_SWAPPED = "Counted the other player's sets."
    SIZE_FOR_COUNT = "Gave the size of a minimum set instead of how many there are."
    ADDED_CHOICES = "Added independent choices instead of multiplying them."
    IGNORED_TIES = "Counted the sets of only one of several equally cheap moves."
    WRONG_COUNT = "Another count, for no recognised reason."


def mark_proof_set(position: PnsPosition, player: int, given: frozenset[int], key: frozenset[int]) -> Verdict:
    dag, leaves = position.dag, set(map(str, given))
    if strays := leaves - set(dag):
        return Mistake.NO_SUCH_LEAF(f"There is no leaf {min(strays)}.")
    if not is_proof_set(dag, player, leaves):
        return _refute_set(position, player, leaves)
    if len(given) == len(key):
        return RIGHT
    mistake, why = Mistake.MINIMAL_NOT_MINIMUM, "It has no leaf to spare, but other moves cost less."
    if spare := [leaf for leaf in given if is_proof_set(dag, player, leaves - {str(leaf)})]:
        mistake, why = Mistake.SPARE_LEAF, f"It does not need leaf {min(spare)}."
    hint, minimum = f"That is a {KINDS[player]}, but not a minimum one.", list(map(str, key))
    shown = f"{hint} {why} A minimum one is {listed(minimum)}.", position.figure(marked=minimum)
    is_near = len(given) == len(key) + 1 and len(given) < len(dag.leaves)
    return mistake(hint, feedback=shown, score=Fraction(1, 2) if is_near else Fraction(0))


def _refute_set(position: PnsPosition, player: int, leaves: set[str]) -> Verdict:
    line, mover, opponent = escaping_line(position.dag, player, leaves), PLAYERS[player], PLAYERS[1 - player]
    denial = f"That is not a {KINDS[player]}."
    # The end of the line would name a missing leaf, so the hint stops at the opponent's first turn.
    start = f"If {mover} moves to {line[1]}, say, " if player == FIRST and len(line) > 2 else ""
    hint = f"{denial} {start}{opponent} can steer the game to a leaf outside your set."
    mistake = Mistake.LINE_ESCAPES
    if is_proof_set(position.dag, 1 - player, leaves):
        mistake, denial = Mistake.SETS_SWAPPED, f"{denial} It is a {KINDS[1 - player]}."
    why = (
        f"{denial} Whatever {mover} does, {opponent} can avoid your leaves: for example {' → '.join(line)}, "
        f"and leaf {line[-1]} may be a win for {opponent}."
    )
    return mistake(hint, feedback=[why, position.figure(dict.fromkeys(leaves, "yours"), line)])


def refute_count(dag: Dag, player: int, given: Rational, key: Rational) -> Verdict:
    sets = minimum_sets(dag, player)
    cheapest_move = min(dag["A"], key=lambda move: sets[move].size)
    mistaken = {
        Mistake.COUNTED_MINIMAL_SETS: count_minimal(dag, player),
        Mistake.COUNTS_SWAPPED: minimum_sets(dag, 1 - player)["A"].number,
        Mistake.SIZE_FOR_COUNT: sets["A"].size,
        Mistake.ADDED_CHOICES: minimum_sets(dag, player, sum)["A"].number,
        Mistake.IGNORED_TIES: sets[cheapest_move].number if player == FIRST else 1,
    }
    mistake = diagnose(given, mistaken, Mistake.WRONG_COUNT)
    why = "" if mistake is Mistake.WRONG_COUNT else f" A likely cause: {mistake.meaning.lower()}"
    # To name the mistake in the hint would confirm the answer to another part.
    return mistake("That is not how many there are.", feedback=[f"There are {key}, not {given}.{why}"])
