"""How often Python looks for cycles."""

import gc

# At Python's default of 700, start-up and a gradebook each spend much of their time on it.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
