"""Reading the answers on a straightened page. Whatever is not plain goes to a person, with the reason."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamegrader.generators.notation import Shading
from gamegrader.generators.notation.shading import Unclear
from gamegrader.grader.paper import page_codes
from gamegrader.grader.paper.bubbles import RADIUS, WIDTH
from gamegrader.grader.scanning.pages import PIXELS
from gamegrader.grader.scanning.shapes import DISTANCE, INSIDE, REACH, STROKE, TRACE, State, state_of
from gamegrader.grader.scanning.straightening import Ink

Reading = dict[str, str]
"""The `text` that was read, which is empty for a blank, or else a `doubt`."""
Mask = NDArray[np.bool_]

WRITTEN = "It is written in a box."
_MISPLACED = "Part of it is hidden, or too blurred to read."
_STRAY = "Something is crossed out, or written beside the bubbles."
_FAINT = "A mark is faint or partial, or badly erased."
_MAY_BE_LOST = "A mark may be missing, since this scan loses faint pencil."

# In pixels: how far the paper may have curled, and the width over which that counts as even.
SLIP, TILE = 12, 170
# In millimetres: half the width of a bubble's outline, and how far a mark may spill from its centre.
RING, SPILL = 0.3, 2.75
ERASED = 0.3
"""A smudge is an erasure if it has this share of the darkness of the answer's real marks, or less."""
# In square millimetres, the least ink that is more than dust.
LEAST_WRITING, LEAST_STRAY, LEAST_CROSSING = 0.6, 2.0, 0.45

_ON_RING = abs(DISTANCE - RADIUS) <= RING
_STROKES = State.TICKED, State.CROSSED
_MARKS = State.SHADED, *_STROKES


class Bubble(NamedTuple):
    state: State
    darkness: float
    is_seen: bool
    is_solid: bool
    """Whether its mark is black, and not the specks that a copier makes of one that it nearly loses."""
    window: tuple[slice, slice]


def read_page(seen: Ink, printed: Ink, areas: Mapping[str, Any]) -> dict[str, Reading]:
    """`areas` are those of this page, by column."""
    looked = {column: _Area(seen, printed, area) for column, area in areas.items()}
    marks = [b for area in looked.values() for group in area.bubbles for b in group if b.state != State.EMPTY]
    meant = [bubble.darkness for bubble in marks if bubble.state in _MARKS]
    left, top, width, height = (round(n * PIXELS) for n in page_codes.grey_patch(len(seen) / PIXELS))
    loses_faint = seen[top + 4 : top + height - 4, left + 8 : left + width - 8].mean() < 0.06
    # Where faint pencil is lost, only the student's other marks can vouch that none has gone.
    is_dark_hand = meant and all(bubble.is_solid for bubble in marks)
    readings = {}
    for column, area in looked.items():
        try:
            text = area.read(meant)
            if loses_faint and area.could_have_lost(text, bool(is_dark_hand)):
                raise Unclear(_MAY_BE_LOST)
            # Specks with no other mark to compare them with may be an erasure.
            if loses_faint and text and len(meant) == 1 and not is_dark_hand:
                raise Unclear(_FAINT)
            readings[column] = {"text": text}
        except Unclear as doubt:
            words = str(doubt)
            readings[column] = {"doubt": f"{words[0].upper()}{words[1:].rstrip('.')}."}
    return readings


class _Area:
    """The frame of one answer."""

    def __init__(self, seen: Ink, printed: Ink, area: Mapping[str, Any]) -> None:
        _, left, top = (round(length * PIXELS) for length in area["place"])
        rows = slice(top - REACH, top + round(area["height"] * PIXELS) + REACH)
        columns = slice(left - REACH, left + WIDTH * PIXELS + REACH)
        self.printed, self.seen = printed[rows, columns], _aligned(seen, printed, rows, columns)
        self.shading = Shading(**area["shading"]) if "shading" in area else None
        self.bubbles = [[self._bubble(x, y) for x, y in group] for group in area.get("bubbles", ())]

    def could_have_lost(self, text: str, is_dark_hand: bool) -> bool:
        """Whether it may have had more on it. Writing is lost sooner than shading, as its lines are thin."""
        kind = self.shading and self.shading.kind
        if not text:
            return not is_dark_hand or kind in (None, "number")
        return not is_dark_hand and kind in ("several", "number")

    def read(self, on_the_page: Sequence[float]) -> str:
        """It takes the darkness of each of the student's marks. Raises Unclear."""
        every = [bubble for group in self.bubbles for bubble in group]
        lines = self.printed > 0.4
        if not all(bubble.is_seen for bubble in every) or (self.seen[lines] > TRACE / 2).mean() < 0.7:
            raise Unclear(_MISPLACED)
        marked = [bubble for bubble in every if bubble.state in _MARKS]
        self._check_nothing_else(marked)
        if not self.shading:
            return ""
        faintest = min((bubble.darkness for bubble in marked), default=0)
        for bubble in every:
            if bubble.state == State.UNSURE or (
                bubble.state == State.SMUDGED and bubble.darkness > ERASED * faintest
            ):
                raise Unclear(_FAINT)
        # A mark unlike the student's others may be a slip.
        if marked and faintest < 0.45 * median(on_the_page):
            raise Unclear(_FAINT)
        # Among several, a cross may mean “not this”.
        states, is_most = {bubble.state for bubble in marked}, 2 * len(marked) > len(every)
        if self.shading.kind == "several" and State.CROSSED in states and (len(states) > 1 or is_most):
            raise Unclear("Some are crossed, which may mean that they do not apply.")
        groups = zip(self.shading.groups, self.bubbles, strict=True)
        return self.shading.text([[o for o, b in zip(*pair, strict=True) if b in marked] for pair in groups])

    def _check_nothing_else(self, marked: Sequence[Bubble]) -> None:
        """Ink that is neither printed nor in a bubble."""
        free = _spread(self.printed > 0.08, 3) == 0
        free[:REACH] = free[-REACH:] = free[:, :REACH] = free[:, -REACH:] = False
        for bubble in (bubble for group in self.bubbles for bubble in group):
            free[bubble.window] &= (
                SPILL + 0.6 * (bubble.state in _STROKES) if bubble in marked else RADIUS
            ) < DISTANCE
        is_inked = self.seen > (STROKE - 0.08 if marked else TRACE)
        # A pixel on its own is noise.
        extra = free & is_inked & (_spread(is_inked, 1) >= 3)
        crossing = max(
            (extra[bubble.window].sum() for bubble in marked if bubble.state == State.SHADED), default=0
        )
        if (
            extra.sum() > (LEAST_STRAY if marked else LEAST_WRITING) * PIXELS**2
            or crossing > LEAST_CROSSING * PIXELS**2
        ):
            raise Unclear(_STRAY if self.shading else WRITTEN)

    def _bubble(self, x: float, y: float) -> Bubble:
        column, row = round(x * PIXELS), round(y * PIXELS)
        window = slice(row, row + 2 * REACH + 1), slice(column, column + 2 * REACH + 1)
        picture = self.seen[window]
        inside, is_seen = picture[INSIDE], bool(picture[_ON_RING].mean() > 0.06)
        is_solid = bool((inside > 0.75).mean() >= 0.3 * (inside > TRACE).mean())
        return Bubble(state_of(picture), float(inside.mean()), is_seen, is_solid, window)


def _aligned(seen: Ink, printed: Ink, rows: slice, columns: slice) -> Ink:
    """That part of the scan, with each strip moved to where its printed lines match best."""
    strips, shifts = [], np.mgrid[-SLIP : SLIP + 1, -SLIP : SLIP + 1].reshape(2, -1)
    edges = np.linspace(columns.start, columns.stop, (columns.stop - columns.start) // TILE + 1).astype(int)
    for left, right in pairwise(edges):
        is_line = printed[rows, left:right] > 0.35
        # Only a line's own edge and the paper beside it, so that neither a stone nor a mark pulls.
        near = _spread(is_line, 2)
        weights = np.where(is_line, near < 20, 0) - 0.5 * ((near > 0) & (_spread(is_line, 1) == 0))
        y, x = np.nonzero(weights)
        chosen = np.linspace(0, len(y) - 1, min(len(y), 400)).astype(int)
        y, x, width = y[chosen], x[chosen], seen.shape[1]
        places = ((y + rows.start) * width + x + left)[None] + (shifts[0] * width + shifts[1])[:, None]
        scores = seen.ravel().take(places) @ weights[y, x].astype(np.float32)
        down, across = shifts[:, np.argmax(scores - 0.002 * scores.max() * np.hypot(*shifts))]
        strips.append(seen[rows.start + down : rows.stop + down, left + across : right + across])
    return np.hstack(strips)


def _spread(mask: Mask, reach: int) -> NDArray[np.uint8]:
    """How many pixels are set within that distance of each."""
    counts = np.pad(mask, reach).astype(np.uint8)
    for _ in "xy":
        steps = (counts[step : len(counts) - 2 * reach + step] for step in range(1, 2 * reach + 1))
        counts = sum(steps, counts[: -2 * reach]).T
    return counts
