"""Which move to try first. The order changes how long a search takes, never its result.

Each player's network is a circuit between their borders (Shannon 1953), and the best cells carry much of both
currents. Voltages are whole numbers, so that every machine searches alike.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.network import FAR, NEAR
from gamegrader.solvers.hex.kernels.words import Array, count, low_half, place

_SUPPLY = 1 << 16
_SWEEPS = 10
_WIRES_TO_A_BORDER = 3


@kernel
def add_currents(liberties: Array, empty: int, volts: Array, currents: Array) -> None:
    """Add to each empty cell its share of one player's current."""
    _relax(liberties, empty, volts)
    total, rest = 1, liberties[NEAR]
    while rest:
        total += _WIRES_TO_A_BORDER * abs(_SUPPLY - volts[place(rest)])
        rest &= rest - 1
    while empty:
        cell = place(empty)
        empty &= empty - 1
        near, far, others = _wires(liberties, NEAR, cell), _wires(liberties, FAR, cell), liberties[cell]
        flow = near * abs(_SUPPLY - volts[cell]) + far * abs(volts[cell])
        while others:
            flow += abs(volts[place(others)] - volts[cell])
            others &= others - 1
        currents[cell] += flow * _SUPPLY // total


@kernel
def busiest(currents: Array, cells: int) -> int:
    best = place(cells)
    while cells:
        if currents[place(cells)] > currents[best]:
            best = place(cells)
        cells &= cells - 1
    return best


@kernel
def _relax(liberties: Array, empty: int, volts: Array) -> None:
    """Successive over-relaxation: each voltage moves to half as far again as the mean of its neighbours."""
    volts.fill(_SUPPLY // 2)
    for _ in range(_SWEEPS):
        rest = empty
        while rest:
            cell = place(rest)
            rest &= rest - 1
            near, others = _wires(liberties, NEAR, cell), liberties[cell]
            total, wires = near * _SUPPLY, near + _wires(liberties, FAR, cell) + count(others)
            while others:
                total += volts[place(others)]
                others &= others - 1
            volts[cell] += (total // max(wires, 1) - volts[cell]) * 3 // 2


@kernel
def _wires(liberties: Array, border: int, cell: int) -> int:
    wires: int = _WIRES_TO_A_BORDER * (low_half(liberties[border] >> cell) & 1)
    return wires
