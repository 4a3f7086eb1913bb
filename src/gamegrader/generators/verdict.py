"""What a checker says about one readable answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from gamegrader.generators.documents import Block, Document
from gamegrader.generators.notation import SetOf
from gamegrader.generators.notation.base import Value


@dataclass(frozen=True)
class Verdict:
    score: Fraction
    code: str
    """A stable name for the outcome, such as `added-piles`, that reports can count."""
    hint: Document = ()
    """Shown while attempts remain: it refutes at most one thing, and does not lead to the key."""
    feedback: Document = ()
    """Shown in place of the hint to staff, and to a student with no attempt left."""

    def __post_init__(self) -> None:
        if not (isinstance(self.score, Fraction | int) and 0 <= self.score <= 1):
            raise ValueError(f"a score is a Fraction from 0 to 1, not {self.score!r}")

    def explained(self, *working: Block) -> "Verdict":
        """This verdict with `working` added to its feedback, which starts as the hint if there is none."""
        return replace(self, feedback=[*(self.feedback or self.hint), *working])


RIGHT = Verdict(Fraction(1), "right")
FOLLOW_THROUGH = Verdict(
    Fraction(1), "follow-through", ["That follows from your earlier answer, so it earns its marks."]
)
COMMON_CODES = frozenset([RIGHT.code, FOLLOW_THROUGH.code, "incomplete", "too-few-places"])


def wrong(code: str, *hint: Block, feedback: Document = ()) -> Verdict:
    return Verdict(Fraction(0), code, hint, feedback)


def too_few_places(verdict: Verdict, is_exact: bool) -> Verdict:
    """For an answer that is wrong only in being rounded too far."""
    advice = (
        "Give it exactly." if is_exact else "Give a fraction, or three places or more that are not all zeros."
    )
    hint = [f"That is rounded too far. {advice}"]
    return Verdict(verdict.score, "too-few-places", hint, [*hint, *verdict.feedback])


def mark_set(
    notation: SetOf[Value],
    given: frozenset[Value],
    key: frozenset[Value],
    refute: Callable[[Value], Verdict],
    candidates: int,
) -> Verdict:
    """Partial credit for a set chosen from `candidates` possible elements. Listing them all earns none.

    The score is the overlap of the two sets as a share of their union, scaled by the share of the wrong
    candidates that were left out.
    """
    if given == key:
        return RIGHT
    extra, missing = notation.ordered(given - key), key - given
    avoided = 1 - Fraction(len(extra), max(candidates - len(key), len(extra), 1))
    score = Fraction(len(given & key), len(given | key)) * avoided
    summary = [
        f"{title}: `{notation.write(elements)}`."
        for title, elements in (("Should not be listed", given - key), ("Missing", missing))
        if elements
    ]
    if not extra:
        return Verdict(score, "incomplete", ["That is not the right list."], summary)
    return replace(refute(extra[0]).explained(*summary), score=score)


def table_score(slips: int, entries: int, guessed: Fraction = Fraction(1, 2)) -> Fraction:
    """Partial credit for a table of entries. `guessed` is the share of slips that earns nothing.

    Up to half of that share, each slip costs one entry. From there the score falls evenly to 0, since the
    entries that a guess gets right by chance must not pay.
    """
    share, knee = Fraction(slips, entries), guessed / 2
    return 1 - share if share <= knee else max(Fraction(0), (1 - knee) * (guessed - share) / knee)
