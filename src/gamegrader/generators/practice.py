"""Games against the solver. One starts from a generated instance, and is kept as the moves since."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from gamegrader.generators.documents import Figure
from gamegrader.generators.notation import Notation


class PracticeGame(ABC):
    """A game against the solver. The student moves first, and whoever moves last wins, barring a draw.

    The web process calls every method but `best`, so only that one may search.
    """

    title: ClassVar[str]
    problem: ClassVar[str]
    """The name of the problem type that draws the start."""
    options: ClassVar[Sequence[dict[str, Any]]] = ({},)
    """That type's options. The next are tried if every start could lead to a graded position."""

    def __init__(self, start: dict[str, Any], moves: Sequence[str]) -> None:
        self.start, self.moves = start, moves

    @abstractmethod
    def rules(self) -> str: ...

    @abstractmethod
    def figure(self) -> Figure: ...

    @abstractmethod
    def notation(self) -> Notation[Any]: ...

    @abstractmethod
    def legal(self) -> list[str]:
        """The moves that may be made, as the notation writes them. There are none once the game is over."""

    @abstractmethod
    def best(self) -> str:
        """The solver's move."""

    @abstractmethod
    def may_reach(self, position: dict[str, Any]) -> bool:
        """Whether play could reach this graded instance. Such a start is not used, as it would show a key.

        With few starts, answer the same for all of them: the missing ones would give the instance away.
        """

    def is_drawn(self) -> bool:
        return False
