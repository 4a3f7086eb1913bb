"""Marks the parts of `matrix.check-saddle`, and names the mistakes in them."""

from sympy import Rational

from gamegrader.generators import RIGHT, MistakenAnswers, NamedMistake, Verdict, diagnose
from gamegrader.generators.games.matrix.explanations.payoffs import payoff_list
from gamegrader.generators.games.matrix.notation import Mix, is_distribution
from gamegrader.generators.games.matrix.position import BAD_MIX
from gamegrader.generators.notation import Rounded, bounds, face_value
from gamegrader.solvers.matrix import OTHER, StrategyPair, argmax, has_mix_within, payoff, pure


class Mistake(NamedMistake):
    SIGN_SWAPPED = "Gave the payoff from the column player's side."
    PLAYERS_SWAPPED = "Weighted the rows by the column player's probabilities, or the reverse."
    DIAGONAL_ONLY = "Paired each row only with the column of the same number."
    BEST_RESPONSE_PAYOFF = "Gave the payoff after one player switches to a best response."
    IGNORED_PROBABILITIES = "Counted all the entries equally."
    WRONG_PAYOFF = "Gave some other payoff."
    MISSED_SADDLE = "Said no, though neither player can improve."
    UNPLAYED_UNCHECKED = "Said yes, though a row or column that is not played does better."
    ONE_PLAYER_CHECKED = "Said yes, though one of the players can improve."
    BOTH_CAN_IMPROVE = "Said yes, though both players can improve."
    NOT_A_DISTRIBUTION = BAD_MIX
    REPEATED_STRATEGY = "Repeated the row player's strategy, which is not a best response."
    MINIMISED = "Chose the row that pays least."
    LARGEST_ENTRY = "Chose the row that holds the largest entry."
    NOT_BEST_RESPONSE = "Played some other row that is not best."


def refute_payoff(pair: StrategyPair, given: Rational | Rounded, key: Rational) -> Verdict:
    return diagnose(given, _mistaken_payoffs(pair), Mistake.WRONG_PAYOFF)(
        f"That is too {'high' if face_value(given) > key else 'low'}. "
        "An entry counts with the probability of its row times that of its column."
    )


def _mistaken_payoffs(pair: StrategyPair) -> MistakenAnswers[Mistake]:
    matrix, row, column = pair
    yield Mistake.SIGN_SWAPPED, -payoff(matrix, row, column)
    if len(row) == len(column):
        yield Mistake.PLAYERS_SWAPPED, payoff(matrix, column, row)
        yield Mistake.DIAGONAL_ONLY, sum(row[i] * column[i] * matrix[i][i] for i in range(len(row)))
    yield Mistake.BEST_RESPONSE_PAYOFF, max(pair.payoffs("row"))
    yield Mistake.BEST_RESPONSE_PAYOFF, min(pair.payoffs("column"))
    yield Mistake.IGNORED_PROBABILITIES, sum(map(sum, matrix)) / (len(row) * len(column))


def refute_saddle(pair: StrategyPair) -> Verdict:
    mistake = (Mistake.MISSED_SADDLE, Mistake.ONE_PLAYER_CHECKED, Mistake.BOTH_CAN_IMPROVE)[
        len(pair.improvers())
    ]
    if pair.improvers() and all(map(pair.is_indifferent, OTHER)):
        mistake = Mistake.UNPLAYED_UNCHECKED
    return mistake("Compare the payoff with what every row and every column would give.")


def mark_response(pair: StrategyPair, given: Mix, _: Mix) -> Verdict:
    best, rows = pair.best("row"), len(pair.row)
    if has_mix_within([pure(i, rows) for i in best], list(map(bounds, given))):
        return RIGHT
    if not is_distribution(given):
        return Mistake.NOT_A_DISTRIBUTION()
    poor = 1 + max((i for i in range(rows) if i not in best), key=lambda i: face_value(given[i]))
    rule = f"A best response plays only rows that pay most, and row {poor} is not one of them:"
    mistake = diagnose(given, _mistaken_responses(pair), Mistake.NOT_BEST_RESPONSE)
    shown = rule, payoff_list(pair.matrix, "row", pair.column)
    return mistake(f"Another row does better than row {poor}.", feedback=shown)


def _mistaken_responses(pair: StrategyPair) -> MistakenAnswers[Mistake]:
    yield Mistake.REPEATED_STRATEGY, pair.row
    row_scores = {
        Mistake.MINIMISED: [-amount for amount in pair.payoffs("row")],
        Mistake.IGNORED_PROBABILITIES: list(map(sum, pair.matrix)),
        Mistake.LARGEST_ENTRY: list(map(max, pair.matrix)),
    }
    for mistake, scores in row_scores.items():
        yield from ((mistake, pure(i, len(scores))) for i in argmax(scores))
