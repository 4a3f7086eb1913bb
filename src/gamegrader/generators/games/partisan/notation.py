"""Answers about a partisan game: who wins, and where a domino goes."""

from gamegrader.generators.notation import SetOf, Word

_WINS = (
    "{}",
    "{} wins",
    "{} win",
    "{} always wins",
    "win for {}",
    "win for the {}",
    "{} player",
    "{} player wins",
)


_BY_SIDE = tuple(
    f"{{}}{wins}{comma} {start}"
    for wins in ("", " wins")
    for comma in ("", ",")
    for start in ("whoever starts", "no matter who starts", "regardless of who starts")
)
_BY_TURN = "whoever moves {}", "whoever moves {} wins"


def _said(letter: str, forms: tuple[str, ...], *players: str) -> tuple[str, ...]:
    phrases = (form.format(player) for player in players for form in (*_WINS, *forms))
    return letter, f"{letter}-position", *phrases


WINNER = Word(
    {
        "left": _said("l", _BY_SIDE, "left", "blue", "vertical"),
        "right": _said("r", _BY_SIDE, "right", "red", "horizontal"),
        "first": _said("n", _BY_TURN, "first", "1st", "next"),
        "second": _said("p", _BY_TURN, "second", "2nd", "previous"),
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
