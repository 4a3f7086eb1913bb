"""The verdict on a match: the share won, and the first lost game replayed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gamegrader.generators import RIGHT, Verdict
from gamegrader.generators.code import cell_text, output_block
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.player.figures import Move, Replay, written
from gamegrader.generators.games.player.game import DRAW, Game
from gamegrader.generators.games.player.match import FUNCTION, Record, Turn, play_match
from gamegrader.generators.games.player.mistakes import Mistake
from gamegrader.generators.sandbox import Raised, Returned, Session, Stopped

FEWEST_FOR_A_PATTERN = 4
"""In fewer lost games, a misreading of the question could explain every move by chance."""


def call_text(argument: Any) -> str:
    """The call as Python's prompt would show it. A board has a line for each row."""
    opening = f">>> {FUNCTION}("
    return f"{opening}{argument})".replace("], [", "],\n" + "...".ljust(len(opening) + 1) + "[")


def replay(game: Game[Any], start: str, moves: Sequence[Move], **marks: Any) -> Replay:
    return game.figure(start).model_copy(update={"play": tuple(map(written, moves)), **marks})


@dataclass(frozen=True)
class Judge:
    game: Game[Any]
    program: str
    steps: int

    def verdict(self, starts: tuple[str, ...]) -> Verdict:
        """A hint shows one game, and not its number, which would tell how many were won."""
        records = play_match(self.game, self.program, starts, self.steps)
        if not (lost := [record for record in records if record.fault]):
            return RIGHT
        faults = [record.fault for record in lost if record.fault]
        mistake, account = self._account(lost[0], faults[0])
        if confusion := self._confusion(faults):
            mistake, account = confusion, [*account, confusion.hint]
        won = len(records) - len(lost)
        feedback = [f"Games won: **{won} of {len(records)}**.", *account]
        if len(lost) > 1 and any(fault.move for fault in faults):
            feedback += ["Where each win was lost:", self._table(faults)]
        return mistake(*account, feedback=feedback, score=Fraction(won, len(records)))

    def _account(self, record: Record, fault: Turn) -> tuple[Mistake, Document]:
        if isinstance(fault.result, Raised) and fault.result.is_missing_function:
            advice = f"Begin one with `def {FUNCTION}(position):`, at the left margin."
            return Mistake.NO_FUNCTION, [f"Your program has no function called `{FUNCTION}`. {advice}"]
        if fault is record.forfeit:
            mistake, reason = self._forfeit(fault)
            opening = f"Your program forfeited this game on move {fault.number}. {reason}"
            return mistake, [opening, replay(self.game, record.start, record.moves), self._transcript(fault)]
        return self._throw(record, fault)

    def _throw(self, record: Record, fault: Turn) -> tuple[Mistake, Document]:
        game, position, move = self.game, fault.position, fault.move
        assert move and isinstance(fault.result, Returned)
        after, better = game.play(position, move), game.quickest_win(position)
        mistake = Mistake.THROWS_THE_WIN
        if game.wins_at_once(position):
            mistake = Mistake.MISSES_A_WIN
        elif game.wins_at_once(after):
            mistake = Mistake.IGNORES_A_THREAT
        replies = record.moves[fault.number :]
        ending = "hold a draw" if game.value(after) == DRAW else "force a win"
        refutation = (
            f"The solver answered `{written(replies[0])}`, and could then {ending}." if replies else ""
        )
        sentences = [
            f"Your program {'only drew' if record.is_drawn else 'lost'} this game.",
            f"**Move {fault.number} threw the win away:** {_returner(fault.result)} returned "
            f"`{written(move)}`, which {game.in_words(move)}.",
            mistake.hint or refutation,
            f"`{written(better)}` would have kept the win.",
        ]
        figure = replay(game, record.start, record.moves, thrown=fault.number, better=written(better))
        account: list[Block] = [" ".join(filter(None, sentences)), figure, self._transcript(fault)]
        if fault.result.changed_arguments:
            account.append("That call also changed `position`. If it tries moves there, does it undo each?")
        if last := record.forfeit:
            cause = (
                f"stopped with an error{_on_line(last.result.line)}"
                if isinstance(last.result, Raised)
                else "gave no legal move"
            )
            account.append(f"The game ended on move {last.number}, when your program {cause}.")
        return mistake, account

    def _forfeit(self, turn: Turn) -> tuple[Mistake, str]:
        """Why there is no legal move. The program's own text is left to the transcript."""
        result, game = turn.result, self.game
        if isinstance(result, Stopped):
            line = Session(self.program, self.steps).busiest_line(FUNCTION, game.argument(turn.position))
            busiest = f" Line {line} ran most often." if line else ""
            return Mistake.OUT_OF_STEPS, (
                f"It used up the game's {self.steps:,} steps.{busiest} "
                "Look for a loop that never ends, or a search that solves the same positions again and again."
            )
        if isinstance(result, Raised):
            return Mistake.RUN_TIME_ERROR, f"It stopped with an error{_on_line(result.line)}."
        who = _returner(result).capitalize()
        if turn.move:
            return (
                Mistake.ILLEGAL_MOVE,
                f"{who} returned an illegal move. {game.why_illegal(turn.position, turn.move)}",
            )
        form = (
            "one whole number"
            if len(game.numbers) == 1
            else f"`({', '.join(game.numbers)})`, two whole numbers"
        )
        has_none = result.value.kind == "None"
        if has_none and result.printed.strip():
            return Mistake.PRINTS_THE_MOVE, (
                f"`{FUNCTION}` printed something, but ended{_on_line(result.line)} with no result. "
                f"Only what it returns counts: return {form}."
            )
        if result.changed_arguments:
            return Mistake.CHANGES_THE_POSITION, (
                f"`{FUNCTION}` changed `position`, which is only a copy, and ended{_on_line(result.line)} "
                f"with no move. Return {form}."
            )
        if has_none:
            return Mistake.RETURNS_NOTHING, (
                f"`{FUNCTION}` ended{_on_line(result.line)} with no result, though there is a winning move. "
                "Is a `return` missing, or does it overlook that move?"
            )
        return Mistake.WRONG_TYPE, f"{who} returned something that is not a move. Return {form}."

    def _confusion(self, faults: Sequence[Turn]) -> Mistake | None:
        """A misreading of the question that explains every wrong move."""
        tried = {(fault.position, fault.move) for fault in faults if fault.move}
        if len(tried) < FEWEST_FOR_A_PATTERN or len({move for _, move in tried}) == 1:
            return None
        found = [set(self.game.confusions(position, move)) for position, move in tried]
        return next((mistake for mistake in Mistake if all(mistake in each for each in found)), None)

    def _transcript(self, turn: Turn) -> str:
        lines = [call_text(self.game.argument(turn.position))]
        if not isinstance(result := turn.result, Stopped):
            ending = cell_text(result.shown) if isinstance(result, Returned) else result.traceback
            lines += [_first_lines(result.printed), ending]
        return output_block("\n".join(filter(None, lines)))

    def _table(self, faults: Sequence[Turn]) -> Table:
        rows = [
            [self._position(fault), _outcome(fault), written(self.game.quickest_win(fault.position))]
            for fault in faults
        ]
        return Table(header=["Position", "Your program", "A winning move"], rows=rows)

    def _position(self, turn: Turn) -> str:
        match argument := self.game.argument(turn.position):
            case [[*_], *_]:
                return "/".join(map("".join, argument))
        return str(argument)


def _returner(result: Returned) -> str:
    return f"line {result.line}" if result.line else f"`{FUNCTION}`"


def _on_line(line: int | None) -> str:
    return f" on line {line}" if line else ""


def _first_lines(printed: str, most: int = 10) -> str:
    """Few enough to leave room for the result."""
    kept = "\n".join(printed[:500].split("\n")[:most]).rstrip()
    return kept if kept == printed.rstrip() else f"{kept}\n…"


def _outcome(turn: Turn) -> str:
    match turn.result:
        case Returned(shown=text) | Raised(summary=text):
            return cell_text(text)
    return "out of steps"
