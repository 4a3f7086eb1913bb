"""Short lists of carriers: the sets of empty cells that a connection needs. Entry 0 is the length."""

from gamegrader.solvers.compiling import kernel
from gamegrader.solvers.hex.kernels.words import Array, count, low_half, word


@kernel
def length(carriers: Array) -> int:
    return low_half(carriers[0])


@kernel
def has_subset(carriers: Array, carrier: int) -> bool:
    for index in range(1, length(carriers) + 1):  # noqa: SIM110 (numba has no generator expressions)
        if not carriers[index] & ~carrier:
            return True
    return False


@kernel
def common_to(carriers: Array, cells: int) -> int:
    for index in range(1, length(carriers) + 1):
        cells &= carriers[index]
    return cells


@kernel
def keep(carriers: Array, carrier: int, most: int) -> bool:
    """Add a carrier in place of any that contain it or, where there is no room, of a larger one."""
    kept, largest = 0, 1
    for index in range(1, length(carriers) + 1):
        if carrier & ~carriers[index]:
            kept += 1
            carriers[kept] = carriers[index]
            if count(carriers[kept]) > count(carriers[largest]):
                largest = kept
    if kept == most and count(carrier) >= count(carriers[largest]):
        return False
    carriers[largest if kept == most else kept + 1] = carrier
    carriers[0] = min(kept + 1, most)
    return True


@kernel
def narrow(carriers: Array, common: int, union: int) -> tuple[int, int]:
    """Intersect `common` with carriers until none shrinks it, greedily adding few cells to `union`."""
    while common:
        best, least_cost = word(0), -1
        for index in range(1, length(carriers) + 1):
            carrier = carriers[index]
            cost = 2 * count(common & carrier) + count(carrier & ~union)
            if common & ~carrier and (cost < least_cost or least_cost < 0):
                best, least_cost = carrier, cost
        if least_cost < 0:
            break
        common, union = common & best, union | best
    return common, union
