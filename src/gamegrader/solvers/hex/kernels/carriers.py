"""Short lists of carriers: the sets of empty cells that a connection needs.

A list has a fixed length, so that all of it is tested at once. The result is a set of slots, as bits.
"""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.words import AT_ONCE, Array, bit, clear_in, count, place, set_in, word

NONE = -1
"""What a free slot holds. It has every cell and more, so no test takes it for a carrier."""
_NO_CELL = 127


@kernel
def avoiding(carriers: Array, cells: int) -> int:
    slots = 0
    for start in range(0, len(carriers), AT_ONCE):
        slots |= clear_in(carriers, start, cells | bit(_NO_CELL)) << start
    return slots


@kernel
def containing(carriers: Array, cells: int) -> int:
    """With the free slots."""
    slots = 0
    for start in range(0, len(carriers), AT_ONCE):
        slots |= set_in(carriers, start, cells) << start
    return slots


@kernel
def clear(carriers: Array) -> None:
    for slot in range(len(carriers)):
        carriers[slot] = NONE


@kernel
def used(carriers: Array) -> int:
    return avoiding(carriers, word(0))


@kernel
def has_subset(carriers: Array, carrier: int) -> bool:
    return avoiding(carriers, ~carrier) != 0


@kernel
def common_to(carriers: Array, cells: int) -> int:
    for slot in range(len(carriers)):
        cells &= carriers[slot]
    return cells


@kernel
def smaller(carrier: int, other: int) -> int:
    """Either may be `NONE`."""
    return other if carrier == NONE or (other != NONE and count(other) < count(carrier)) else carrier


@kernel
def smallest(carriers: Array) -> int:
    """Or `NONE`."""
    best, slots = word(NONE), used(carriers)
    while slots:
        best = smaller(best, carriers[place(slots)])
        slots &= slots - 1
    return best


@kernel
def drop_supersets(carriers: Array, carrier: int) -> None:
    slots = containing(carriers, carrier) & used(carriers)
    while slots:
        carriers[place(slots)] = NONE
        slots &= slots - 1


@kernel
def keep(carriers: Array, carrier: int) -> bool:
    """Add a carrier in place of any that contain it or, where there is no room, of a larger one."""
    slots = containing(carriers, carrier)
    if slots:
        drop_supersets(carriers, carrier)
        carriers[place(slots)] = carrier
        return True
    largest, most = 0, 0
    for slot in range(len(carriers)):
        if count(carriers[slot]) > most:
            largest, most = slot, count(carriers[slot])
    if count(carrier) < most:
        carriers[largest] = carrier
    return count(carrier) < most


@kernel
def narrow(carriers: Array, common: int, union: int) -> tuple[int, int]:
    """Intersect `common` with carriers until none shrinks it, greedily adding few cells to `union`."""
    slots = used(carriers) & ~containing(carriers, common)
    while slots:
        best, least_cost = word(0), 1 << 30
        while slots:
            carrier = carriers[place(slots)]
            slots &= slots - 1
            cost = 2 * count(common & carrier) + count(carrier & ~union)
            if cost < least_cost:
                best, least_cost = carrier, cost
        common, union = common & best, union | best
        slots = used(carriers) & ~containing(carriers, common)
    return common, union
