"""Wrong answers that are right for a classmate, and how likely an honest student is to give them.

The model is hard on accusations: it supposes that an honest slip looks just like the key of some instance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from math import comb, expm1, log, prod
from typing import NamedTuple

FALSE_FLAGS = 0.1
"""How many honest students a whole class may be expected to have flagged."""
UNSEEN_PAIRS = 1
"""Instances are made to differ, so a class may show no two keys alike though slips can match one."""
MOST_HOLDERS_TRIED = 50
CANDIDATES = 5


class Part(NamedTuple):
    position: str
    """Parts that ask about one position are not independent."""
    name: str


class Work(NamedTuple):
    keys: Mapping[Part, str]
    right: Mapping[Part, Collection[str]]
    """Other answers of theirs that were marked right."""
    wrong: Mapping[Part, Collection[str]]


class Coincidence(NamedTuple):
    student: int
    classmate: int
    answers: dict[Part, str]
    others: int
    """How many more classmates all of those answers are right for."""
    chance: float
    """That an honest student with as many wrong answers matches some classmate this well."""
    flagged: bool


def find(works: Sequence[Work], close: Mapping[int, Collection[int]]) -> list[Coincidence]:
    """Each student's best match, least likely first. Among equals, a classmate in `close` is named."""
    model = _Model(works)
    suspects = sum(any(work.wrong.values()) for work in works)
    coincidences = []
    for student, work in enumerate(works):
        classmates = (*close.get(student, ()), *model.candidates(student))
        matches = {other: model.shared(work, other) for other in classmates if other != student}
        if chances := {other: model.chance(work, answers) for other, answers in matches.items() if answers}:
            best = min(chances, key=chances.__getitem__)
            others = len(model.holders_of(matches[best])) - 1
            flagged = chances[best] * suspects <= FALSE_FLAGS
            coincidences.append(Coincidence(student, best, matches[best], others, chances[best], flagged))
    return sorted(coincidences, key=lambda match: (match.chance, -len(match.answers)))


def _pairs(answers: Mapping[Part, Collection[str]]) -> Iterator[tuple[Part, str]]:
    return ((part, text) for part, texts in answers.items() for text in texts)


def _tokens(part: Part, answer: str) -> Iterator[tuple[Part, int, str]]:
    return ((part, index, token) for index, token in enumerate(re.findall(r"[-\w/.]+", answer)))


class _Model:
    def __init__(self, works: Sequence[Work]) -> None:
        self.works, self.size = works, len(works)
        self.holders: dict[tuple[Part, str], set[int]] = defaultdict(set)
        self.tokens: Counter[tuple[Part, int, str]] = Counter()
        for student, work in enumerate(works):
            right = {*work.keys.items(), *_pairs(work.right)}
            for answer in right:
                self.holders[answer].add(student)
            self.tokens.update({token for answer in right for token in _tokens(*answer)})
        self._unique = cache(self._chance_of_a_unique_key)

    def candidates(self, student: int) -> list[int]:
        """The classmates with the rarest matches."""
        groups = sorted(filter(None, map(self.holders.get, _pairs(self.works[student].wrong))), key=len)
        common = groups[0] if groups else set()
        for group in groups[1:]:
            common = common & group or common
        small = (group for group in groups if len(group) <= MOST_HOLDERS_TRIED)
        tried = sorted(set(sorted(common)[:CANDIDATES]).union(*small))
        rarity = [(group, log(self.size / len(group))) for group in groups]
        return nlargest(CANDIDATES, tried, key=lambda other: sum(r for group, r in rarity if other in group))

    def shared(self, work: Work, other: int) -> dict[Part, str]:
        """The wrong answers of `work` that are right for the classmate `other`."""
        return dict(answer for answer in _pairs(work.wrong) if other in self.holders.get(answer, ()))

    def holders_of(self, answers: Mapping[Part, str]) -> set[int]:
        return set.intersection(*sorted((self.holders[answer] for answer in answers.items()), key=len))

    def chance(self, work: Work, answers: Mapping[Part, str]) -> float:
        wrong = Counter(part.position for part, texts in work.wrong.items() if texts)
        matched = Counter(part.position for part in answers)
        # Any choice of as many wrong answers would have been as striking.
        ways = comb(len(wrong), len(matched)) * prod(comb(wrong[name], n) for name, n in matched.items())
        ways *= prod(len(work.wrong[part]) for part in answers)
        by_position = ({p: answers[p] for p in answers if p.position == name} for name in matched)
        return -expm1(-(self.size - 1) * ways * prod(map(self._of_one_classmate, by_position)))

    def _of_one_classmate(self, answers: Mapping[Part, str]) -> float:
        """The chance that these are right for a given classmate: as a whole or token by token."""
        holders = len(self.holders_of(answers))
        as_a_whole = holders / self.size if holders > 1 else self._unique(tuple(answers))
        tokens = (token for answer in answers.items() for token in _tokens(*answer))
        return max(as_a_whole, prod(self.tokens[token] / self.size for token in tokens))

    def _chance_of_a_unique_key(self, parts: tuple[Part, ...]) -> float:
        """Good and Turing's estimate, from how many keys the class has once and how many twice."""
        times = Counter(Counter(tuple(map(work.keys.get, parts)) for work in self.works).values())
        return min(2 * (times[2] + UNSEEN_PAIRS) / times[1], 1) / self.size if times[1] else 1 / self.size
