"""Marks the equilibrium and the payoffs of `matrix.nash`, and names the mistakes in them."""

from fractions import Fraction

from sympy import Rational

from gamegrader.generators import FOLLOW_THROUGH, RIGHT, NamedMistake, Verdict
from gamegrader.generators.games.matrix.explanations.nash import conclusion
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_sums
from gamegrader.generators.games.matrix.notation import Mixes, Pair, is_distribution
from gamegrader.generators.games.matrix.position import BAD_MIX
from gamegrader.generators.notation import Rounded, bounds, face_value
from gamegrader.solvers import matrix as games
from gamegrader.solvers.bimatrix import Game, equalising_mix
from gamegrader.solvers.matrix import OTHER

_NEARLY_PURE = Rational(19, 20)
_SIMPLE_DENOMINATOR = 100


class Mistake(NamedMistake):
    NOT_A_DISTRIBUTION = BAD_MIX
    PLAYERS_SWAPPED = "Gave each player the other's strategy, or the other's payoff."
    SELF_INDIFFERENT = "Levelled each player's own payoffs with their mix, and not the opponent's."
    AS_ZERO_SUM = "Treated the row player's payoffs as a zero-sum game."
    PROBABILITIES_REVERSED = "Gave p for 1 - p, and q for 1 - q."
    UNSTABLE_CELL = "Gave a row and a column from which a player would switch."
    ONE_STRATEGY_WRONG = "Gave an equilibrium strategy for only one of the players."
    NOT_AN_EQUILIBRIUM = "Gave some other pair of strategies."
    ONE_PAYOFF_WRONG = "Gave one payoff that is right and one that is not."
    WRONG_PAYOFFS = "Gave two wrong payoffs."


def mark_equilibrium(game: Game, given: Mixes, _: Mixes) -> Verdict:
    if is_equilibrium(game, given):
        return RIGHT
    if not all(map(is_distribution, given)):
        return Mistake.NOT_A_DISTRIBUTION()
    # The hint leaves out the cause, which would turn this answer into the key.
    return _diagnose(game, given, reason_to_switch(game, given)).explained(conclusion(game))


def is_equilibrium(game: Game, given: Mixes) -> bool:
    """Whether one exact equilibrium rounds to both strategies."""
    row, column = (list(map(bounds, mix)) for mix in given)
    return any(all(family.sides_within(row, column)) for family in game.families)


def reason_to_switch(game: Game, given: Mixes) -> str:
    """The switch that would gain a player most, in words."""
    mixes, reasons = [tuple(map(face_value, mix)) for mix in given], []
    for side, mix, other in zip(OTHER, mixes, mixes[::-1], strict=True):
        earned = games.payoffs_against(game.matrix(side), side, other)
        best, poor = earned.index(max(earned)), min(games.support(mix), key=earned.__getitem__, default=0)
        sums = payoff_sums(game.matrix(side), side, other)
        reason = f"Against your {OTHER[side]} strategy, the {side} player would drop {side} {poor + 1}."
        reasons.append(((earned[best] - earned[poor]) * mix[poor], f"{reason} {sums[poor]}. {sums[best]}."))
    gain, reason = max(reasons)
    return reason if gain > 0 else "No equilibrium rounds to those numbers."


def _diagnose(game: Game, given: Mixes, hint: str) -> Verdict:
    (row, column), ranges = given, [list(map(bounds, mix)) for mix in given]
    if len(row) == len(column) and is_equilibrium(game, (column, row)):
        cause = "You have each player's strategy in the other's place."
        return Mistake.PLAYERS_SWAPPED(hint).explained(cause)
    if is_self_indifferent(game, given):
        cause = "Each of your mixes levels its own player's payoffs. It must level the opponent's."
        return Mistake.SELF_INDIFFERENT(hint).explained(cause)
    if all(map(games.has_optimal_strategy_within, (game.row, games.seen_by(game.row, "column")), ranges)):
        cause = "That would be right if the column player wanted the row player's payoff low."
        return Mistake.AS_ZERO_SUM(hint).explained(cause)
    if len(row) == len(column) == 2 and is_equilibrium(game, (row[::-1], column[::-1])):
        return Mistake.PROBABILITIES_REVERSED(hint).explained("Each of your lists is in reverse order.")
    if all(max(map(face_value, mix)) == 1 for mix in given):
        return Mistake.UNSTABLE_CELL(hint)
    is_half_right = any(any(family.sides_within(*ranges)) for family in game.families)
    return Mistake.ONE_STRATEGY_WRONG(hint) if is_half_right else Mistake.NOT_AN_EQUILIBRIUM(hint)


def is_self_indifferent(game: Game, given: Mixes) -> bool:
    """Whether each mix makes its own player's payoff the same against all that the other plays."""
    rows, columns = (games.support(tuple(map(face_value, mix))) for mix in given)
    return len(rows) == len(columns) > 1 and given == (
        equalising_mix(game.row, rows, columns),
        equalising_mix(games.transposed(game.column), columns, rows),
    )


def is_even(mix: games.Strategy) -> bool:
    """Whether all the choices that it plays are equally likely."""
    return len(set(filter(None, mix))) <= 1


def mark_payoffs(game: Game, given: Pair, _: Pair, earlier: Mixes | None) -> Verdict:
    matches = _matches(game, given)
    if any(map(all, matches)):
        return RIGHT
    if earlier and (_is_worked_out(earlier) or is_equilibrium(game, earlier)):
        matches.insert(0, _follow_from(game, given, earlier))
        if all(matches[0]):
            return FOLLOW_THROUGH
    best = max(matches, key=sum)
    mistake = Mistake.ONE_PAYOFF_WRONG if any(best) else Mistake.WRONG_PAYOFFS
    if any(map(all, _matches(game, given[::-1]))):
        mistake = Mistake.PLAYERS_SWAPPED
    elif any(best) and face_value(given[0]) == -face_value(given[1]):
        mistake = Mistake.AS_ZERO_SUM
    hint = f"The {'column' if best[0] else 'row'} player's payoff is not right."
    return mistake(hint, score=Fraction(sum(best), 2)).explained(conclusion(game))


def _matches(game: Game, given: Pair) -> list[list[bool]]:
    """For each family of equilibria, which of the two payoffs it can give."""
    return [list(map(_is_within, given, family.payoffs())) for family in game.families]


def _is_within(number: Rational | Rounded, span: games.Interval) -> bool:
    (low, high), (least, greatest) = bounds(number), span
    grouped = number.or_exactly if isinstance(number, Rounded) else None
    return bool((low <= greatest and least <= high) or (grouped and least <= grouped <= greatest))


def _is_worked_out(given: Mixes) -> bool:
    """Whether wrong strategies earn follow-through. Pure or even ones could be made up to save the work."""
    mixes = [tuple(map(face_value, mix)) for mix in given]
    both_mix = all(map(is_distribution, given)) and all(max(mix) <= _NEARLY_PURE for mix in mixes)
    return both_mix and not all(map(is_even, mixes))


def _follow_from(game: Game, given: Pair, earlier: Mixes) -> list[bool]:
    """Which payoffs follow from the student's strategies, as typed or as the fractions that they round.

    The payoff of any one choice that is played counts too: in an equilibrium that is the quick way.
    """
    accepted: list[list[Rational]] = [[], []]
    for number in (face_value, _simple_fraction):
        mixes = [tuple(map(number, mix)) for mix in earlier]
        for payoffs, side, mix, other in zip(accepted, OTHER, mixes, mixes[::-1], strict=True):
            earned = games.payoffs_against(game.matrix(side), side, other)
            payoffs += [games.average(mix, earned), *(earned[i] for i in games.support(mix))]
    return [
        any(typed == payoff for payoff in payoffs) for typed, payoffs in zip(given, accepted, strict=True)
    ]


def _simple_fraction(number: Rational | Rounded) -> Rational:
    simple = face_value(number).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if number == simple else face_value(number)
