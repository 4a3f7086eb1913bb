"""A player's network as a circuit between their borders (Shannon 1953). Good moves carry much current."""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.carriers import NONE, smallest, used
from gamegrader.solvers.hex.kernels.network import Network
from gamegrader.solvers.hex.kernels.words import count, place

_SWEEPS = 6
_OVERSHOOT = 1.3
_FULL_LEAD, _SEMI_LEAD = 3.0, 0.1


@kernel
def energise(network: Network) -> None:
    """Find the `volts` of the empty cells, and the whole `current`.

    Cells that touch are wired together, and a connection to a border is a lead: the smaller, the thicker.
    """
    volts, leads, wires, rest = network["volts"], network["leads"], network["wires"], network["empty"]
    while rest:
        cell = place(rest)
        rest &= rest - 1
        for side in range(2):
            full = smallest(network["fulls"][side, cell])
            semi = _SEMI_LEAD if used(network["semis"][side, cell]) else 0.0
            leads[side, cell] = semi if full == NONE else _FULL_LEAD / (1 + count(full) / 2) + semi
        others, total = network["touching"][cell] & network["empty"], 0
        while others:
            total += 1
            wires[cell, total] = place(others)
            others &= others - 1
        wires[cell, 0] = total
        network["shares"][cell] = _OVERSHOOT / (leads[0, cell] + leads[1, cell] + total + 1e-9)
        volts[cell] = (leads[0, cell] + 0.2) / (leads[0, cell] + leads[1, cell] + 0.4)
    for _ in range(_SWEEPS):
        _relax(network)
    network["current"], rest = 1e-3, network["empty"]
    while rest:
        network["current"] += _through_leads(network, place(rest)) / 2
        rest &= rest - 1


@kernel
def share_of_current(network: Network, cell: int) -> float:
    volts, wires, flow = network["volts"], network["wires"], _through_leads(network, cell)
    for index in range(1, wires[cell, 0] + 1):
        flow += abs(volts[wires[cell, index]] - volts[cell])
    share: float = flow / network["current"]
    return share


@kernel
def _relax(network: Network) -> None:
    """Successive over-relaxation: each voltage moves a little past the mean of its neighbours."""
    volts, wires, rest = network["volts"], network["wires"], network["empty"]
    while rest:
        cell = place(rest)
        rest &= rest - 1
        total = network["leads"][0, cell]
        for index in range(1, wires[cell, 0] + 1):
            total += volts[wires[cell, index]]
        volts[cell] = total * network["shares"][cell] - (_OVERSHOOT - 1) * volts[cell]


@kernel
def _through_leads(network: Network, cell: int) -> float:
    leads, volts = network["leads"], network["volts"][cell]
    current: float = leads[0, cell] * abs(1 - volts) + leads[1, cell] * abs(volts)
    return current
