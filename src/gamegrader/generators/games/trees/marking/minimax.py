"""Marks the values and the move of `tree.minimax`, and names the mistakes in them."""

from sympy import Rational

from gamegrader.generators import RIGHT, NamedMistake, Verdict, diagnose
from gamegrader.generators.documents import GameTree
from gamegrader.generators.games.trees.position import SEE_ROOT, TreePosition, player, title
from gamegrader.generators.notation import face_value
from gamegrader.solvers.trees import minimax
from gamegrader.solvers.trees.nodes import Tree

Values = dict[str, Rational]


class Mistake(NamedMistake):
    MAX_MIN_SWAPPED = "Minimised at MAX's nodes and maximised at MIN's.", SEE_ROOT
    MAX_AT_EVERY_LEVEL = (
        "Took the greatest child everywhere, or headed for the greatest leaf.",
        "You took the greatest value at every level, but MIN does not help MAX.",
    )
    MIN_AT_EVERY_LEVEL = (
        "Took the least child everywhere.",
        "You took the least value at every level, but MAX does not help MIN.",
    )
    NEGAMAX_VALUES = (
        "Gave each value for the player to move, not for MAX.",
        "You negated the values where MIN moves. Give every value for MAX.",
    )
    SIGN_IGNORED = (
        "Compared negative values by their size.",
        "You ignored the signs. Of two negative values, the one nearer 0 is greater.",
    )
    WRONG_VALUE = "A value that does not follow from the node's children."
    NOT_A_MOVE = "Named a node that is not a child of the root."
    WORSE_MOVE = "A move that does not keep the root's value."


def inner_values(tree: Tree, choices: tuple[minimax.Choice, minimax.Choice] = (max, min)) -> Values:
    values = minimax.values(tree, choices)
    return {node.name: Rational(values[node.name]) for node in tree.inner}


def face_values(given: Values) -> Values:
    """Rounded numbers cannot be compared or added."""
    return {name: face_value(value) for name, value in given.items()}


def best_moves(tree: Tree, values: Values) -> list[str]:
    return [node.name for node in minimax.best_children(tree.root, face_values(values))]


def is_worked_out(tree: Tree, given: Values) -> bool:
    """Whether the values were worked out. Made-up ones, such as all zeros, fail next to the leaves."""
    lowest = [node for node in tree.inner if not any(child.children for child in node.children)]
    return 2 * sum(given[node.name] == minimax.backed_up(node, face_values(given)) for node in lowest) >= len(
        lowest
    )


def slips(tree: Tree, given: Values, key: Values) -> list[str]:
    """The nodes that lose marks, deepest first."""
    untrue = [node for node in reversed(tree.inner) if given[node.name] != key[node.name]]
    if is_worked_out(tree, given):
        untrue = [node for node in untrue if given[node.name] != minimax.backed_up(node, face_values(given))]
    return [node.name for node in untrue]


def refute_values(position: TreePosition, given: Values, key: Values, nodes: list[str]) -> Verdict:
    tree = position.nodes
    mistaken = {
        Mistake.MAX_MIN_SWAPPED: inner_values(tree, (min, max)),
        Mistake.MAX_AT_EVERY_LEVEL: inner_values(tree, (max, max)),
        Mistake.MIN_AT_EVERY_LEVEL: inner_values(tree, (min, min)),
        Mistake.NEGAMAX_VALUES: {
            node.name: key[node.name] * (1 if node.maximises else -1) for node in tree.inner
        },
        Mistake.SIGN_IGNORED: inner_values(tree, (lambda v: max(v, key=abs), lambda v: min(v, key=abs))),
    }
    shown = f"The values to correct first: {', '.join(nodes)}.", best_play_figure(position)
    if mistake := diagnose(given, mistaken, None):
        return mistake().explained(*shown)
    return Mistake.WRONG_VALUE(f"Your value for {nodes[0]} is not right.", feedback=shown)


def mark_move(position: TreePosition, given: str, _: str) -> Verdict:
    tree = position.nodes
    node, true, mover = tree.named[given], minimax.values(tree), player(tree.root)
    if node.parent is not tree.root:
        return Mistake.NOT_A_MOVE(f"{mover} cannot move from A to {title(node)}.")
    if given in best_moves(tree, true):
        return RIGHT
    choice, greed = (
        (max, Mistake.MAX_AT_EVERY_LEVEL) if tree.root.maximises else (min, Mistake.MIN_AT_EVERY_LEVEL)
    )
    mistake = (
        greed if [given] == best_moves(tree, inner_values(tree, (choice, choice))) else Mistake.WORSE_MOVE
    )
    worth = f"The move to {title(node)} is worth {true[given]}, and {mover} can get {true['A']}."
    return mistake(f"{mover} can do better than {title(node)}.", feedback=[worth, best_play_figure(position)])


def best_play_figure(position: TreePosition) -> GameTree:
    values, line = inner_values(position.nodes), [position.nodes.root]
    while line[-1].children:
        line.append(minimax.best_children(line[-1], values)[0])
    notes = {name: f"= {value}" for name, value in values.items()}
    return position.figure(notes=notes, marked=[node.name for node in line])
