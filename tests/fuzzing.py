"""Seeded damage to good input. GAMEGRADER_TEST_FUZZ=50 tries fifty times as many inputs."""

import os
import re
import signal
import traceback
from random import Random

MULTIPLIER = int(os.environ.get("GAMEGRADER_TEST_FUZZ", "1"))
# Seconds of CPU. The everyday run catches only hangs, so that a slow machine passes.
PATIENCE = 1 if MULTIPLIER > 1 else 20

WORDS = r"""
-> => .. ... ** // ``` $$ \frac{ \sqrt{ \left( sqrt( log( and or not none pass to x e
0 1 2 7 00 -1 a1 b2 z99 a0 A B 1/0 0/0 0^0 1e9 1e999999999 1e-999999999 9^9^9 999! inf nan
"""
TOKENS = [
    *"()[]{}<>,;:.|&^*/\\+-=!?%$#@_'\"`~ \t\n",
    *WORDS.split(),
    "\r\n",
    *"\0\x1b\x1c\x85\xa0\u200b\u202e\u2028\ufeff\u0301²½①٣𝟙İßǅﬃﷺ∞√−×→≤⟨⟩😀",
]
NUMBERS = ["0", "-1", "99", "1000", "65536", str(2**31), str(2**64), "9" * 190, "9" * 4400, "1e400", "1e-400"]
BRACKETS = ["()", "[]", "{}", ("(1,", ")"), ("a1(", ")"), ("{a=", "}"), ("2^", ""), ("-", ""), ("> ", "")]
VALUES = [None, True, 0, -1, 1, 2, 13, 1000, 10**6, 2**63, 10**400, 0.5, 1e308, float("nan"), float("inf")]
VALUES += ["", "a1", "1/0", "1e999999999", [], [[]], [0], [""], [None], {}, {"": ""}]


def damaged(rng, text, longest):
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        text = _damaged_once(rng, text, longest)
    return text[:longest]


def _damaged_once(rng, text, longest):
    pieces = re.findall(r"\d+|\w+|.", text, re.DOTALL) or [""]
    start = rng.randrange(len(pieces))
    stop = start + rng.choice((0, 1, 1, 1, 2, 3, 8, len(pieces)))
    before, middle, after = ("".join(some) for some in (pieces[:start], pieces[start:stop], pieces[stop:]))
    room = max(longest - len(text), 2) // rng.choice((1, 1, 10, 100, 1000))

    def soup(most):
        return "".join(rng.choice(rng.choice((TOKENS, pieces))) for _ in range(rng.randint(1, most)))

    match rng.randrange(12):
        case 0:
            return before + after
        case 1 | 2 | 3:
            return before + soup(2) + after
        case 4:
            return soup(12)
        case 5:
            run = rng.choice((middle + soup(1), soup(2))) or " "
            return before + run * (room // len(run)) + after
        case 6:
            run = (rng.choice((text, soup(2))) + rng.choice(("", " ", ", ", "\n"))) or " "
            return run * (room // len(run)) + soup(1)
        case 7:
            (opener, closer), depth = rng.choice(BRACKETS), rng.choice((1, 11, 49, 99, 400, 3000))
            return before + opener * depth + middle + closer * depth + after
        case 8 | 9 if numbers := [at for at, piece in enumerate(pieces) if piece.isdigit()]:
            pieces[rng.choice(numbers)] = rng.choice(NUMBERS)
        case _:
            pieces[start] = rng.choice(pieces)
    return "".join(pieces)


def damaged_value(rng, value, longest=20_000):
    """JSON with one place changed."""
    if rng.random() < 0.85 and value and isinstance(value, dict | list):
        place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy = value.copy()
        if rng.random() < 0.08:
            del copy[place]
        else:
            copy[place] = damaged_value(rng, value[place], longest)
        return copy
    if rng.random() < 0.7 and isinstance(value, str):
        return damaged(rng, value, longest)
    if rng.random() < 0.7 and isinstance(value, list):
        return value * rng.choice((2, 30, 1000))
    if rng.random() < 0.5 and type(value) is int:
        return value + rng.choice((-2, -1, 1, 2, 10))
    return rng.choice(VALUES)


class Hang(BaseException):
    """Not an Exception, which the product would catch."""


class Fuzzer:
    """Collects one input for each place where something failed, and fails with them all at the end."""

    def __init__(self, seed):
        self.rng, self.faults = Random(f"{seed} {MULTIPLIER}"), {}

    def __enter__(self):
        self.handler = signal.signal(signal.SIGVTALRM, self._give_up)
        return self

    def __exit__(self, *_):
        signal.signal(signal.SIGVTALRM, self.handler)
        assert not self.faults, "\n".join(self.faults.values())

    def rounds(self, count):
        return range(count * MULTIPLIER)

    def call(self, function, *arguments, refusal=(), patience=PATIENCE):
        """The result, or None if the input is refused or finds a fault."""
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, patience)
                return function(*arguments)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except refusal:
            return None
        except (Exception, Hang) as error:
            frames = [
                one for one in traceback.extract_tb(error.__traceback__) if "gamegrader" in one.filename
            ]
            place = " < ".join(f"{one.filename.rpartition('/')[2]}:{one.lineno}" for one in frames[:-4:-1])
            shown = re.sub(r"(.{1,60}?)\1{8,}", r"«\1»…", ascii(arguments)[:50_000])
            self.faults.setdefault(place, f"{error!r:.150} at {place}, on {shown:.500}")
            return None

    def _give_up(self, *_):
        raise Hang
