"""Answers about a partisan game: who wins, and where a domino goes."""

from gamegrader.generators.notation import SetOf, Word

_WINS = (
    "{}",
    "{} wins",
    "{} win",
    "{} always wins",
    "{} wins whoever starts",
    "win for {}",
    "win for the {}",
    "{} player",
    "{} player wins",
)


def _said(letter: str, *players: str) -> tuple[str, ...]:
    return letter, f"{letter}-position", *(form.format(player) for player in players for form in _WINS)


WINNER = Word(
    {
        "left": _said("l", "left", "blue", "vertical"),
        "right": _said("r", "right", "red", "horizontal"),
        "first": _said("n", "first", "1st", "next"),
        "second": _said("p", "second", "2nd", "previous"),
    }
)
WHO_WINS = (
    "Who wins with best play: **left** or **right**, whoever starts, or else whoever moves **first** or "
    "**second**?"
)


class Domino(SetOf[str]):
    form = "the two squares of a domino, as in a1 a2, or “none”"
    syntax = 'value: (none / listed(item.entries, "-|/|+|to")) -> frozenset'
    read_plain = SetOf.read_plain
