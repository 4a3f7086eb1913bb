"""What kind of mark is in one bubble."""

from enum import Enum, auto

import numpy as np

from gamegrader.grader.scanning.pages import PIXELS
from gamegrader.grader.scanning.straightening import Ink

# Darkness: of anything but paper, of a definite stroke, and of the lightest shading that is taken as meant.
TRACE, STROKE, SHADED = 0.13, 0.3, 0.25
THINNEST = 0.18
"""In millimetres, how far a mark's ink strays from a straight line, if it is more than one."""

REACH = 4 * PIXELS + 2
"""A bubble's picture has this many pixels on each side of its centre."""
_PLACES = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1] / PIXELS
DISTANCE = np.hypot(*_PLACES)
"""Of each pixel of that picture from its centre, in millimetres."""
INSIDE = DISTANCE <= 1.3


class State(Enum):
    EMPTY = auto()
    SMUDGED = auto()
    TICKED = auto()
    """Or partly filled."""
    CROSSED = auto()
    SHADED = auto()
    UNSURE = auto()


def state_of(picture: Ink) -> State:
    inside = picture[INSIDE]
    darkness, traced = inside.mean(), (inside > TRACE).mean()
    if darkness < 0.07 and traced < 0.12:
        return State.EMPTY
    is_definite = (inside > STROKE).mean() >= 0.15
    if is_definite and _is_cross(picture):
        return State.CROSSED
    if darkness >= SHADED and traced >= 0.8:
        return State.SHADED
    if is_definite and (inside < TRACE).mean() >= 0.1:
        # One straight stroke may be a slip, or may mean “not this”.
        return State.UNSURE if _is_straight(picture) else State.TICKED
    return State.SMUDGED if (inside > 1.3 * STROKE).mean() < 0.04 else State.UNSURE


def _sectors(down: float, across: float) -> Ink:
    """Weights that average each eighth of a bubble, around a point near its centre."""
    y, x = _PLACES[0] - down, _PLACES[1] - across
    eighth, distance = np.round(np.arctan2(y, x) * 4 / np.pi) % 8, np.hypot(y, x)
    is_clear = (distance > 0.7) & (distance < 1.5) & (DISTANCE < 1.6)
    masks = np.array([is_clear & (eighth == each) for each in range(8)], np.float32)
    weights: Ink = masks / masks.sum((1, 2), keepdims=True)
    return weights


# Nobody centres a cross exactly.
_SECTORS = np.array([_sectors(down, across) for down in (-0.25, 0, 0.25) for across in (-0.25, 0, 0.25)])


def _is_cross(picture: Ink) -> bool:
    """Whether all four diagonals are darker than what lies between them."""
    sectors = np.einsum("csyx,yx->cs", _SECTORS, picture)
    return bool((sectors[:, 1::2].min(1) > 1.5 * sectors[:, ::2].mean(1) + 0.03).any())


def _is_straight(picture: Ink) -> bool:
    inside = picture[INSIDE]
    spread = np.cov(_PLACES[:, INSIDE], aweights=(inside - np.percentile(inside, 95) / 2).clip(0))
    return bool(np.linalg.eigvalsh(spread)[0] < THINNEST**2)
