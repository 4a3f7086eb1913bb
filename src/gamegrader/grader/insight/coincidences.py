"""Wrong answers that are right for a classmate, and how likely an honest student is to give them.

The model is hard on accusations: it supposes that an honest slip looks just like the key of some instance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, reduce
from heapq import nlargest
from math import comb, expm1, log, prod
from operator import and_
from typing import NamedTuple

FALSE_FLAGS = 0.1
"""How many honest students a whole class may be expected to have flagged."""
UNSEEN_PAIRS = 1
"""Instances are made to differ, so a class may show no two keys alike though slips can match one."""
MOST_HOLDERS_TRIED = 50
CANDIDATES = 5

_TOKEN = re.compile(r"[-\w/.]+")


class Part(NamedTuple):
    position: str
    """Parts that ask about one position are not independent."""
    name: str


Token = tuple[Part, int, str]
Answer = tuple[Part, str]
Answers = tuple[Answer, ...]
"""At most one for each part."""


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
        # Classmates who match in the same answers match by the same chance, so only the first is kept.
        matches: dict[Answers, int] = {}
        for other in classmates:
            if other != student and (answers := model.shared(student, other)):
                matches.setdefault(answers, other)
        if chances := {answers: model.chance(work, answers) for answers in matches}:
            best = min(chances, key=chances.__getitem__)
            others = len(model.holders_of(best)) - 1
            flagged = chances[best] * suspects <= FALSE_FLAGS
            coincidences.append(
                Coincidence(student, matches[best], dict(best), others, chances[best], flagged)
            )
    return sorted(coincidences, key=lambda match: (match.chance, -len(match.answers)))


def _pairs(answers: Mapping[Part, Collection[str]]) -> list[Answer]:
    return [(part, text) for part, texts in answers.items() for text in texts]


def _tokens(answer: Answer) -> list[Token]:
    return [(answer[0], index, token) for index, token in enumerate(_TOKEN.findall(answer[1]))]


class _Model:
    def __init__(self, works: Sequence[Work]) -> None:
        self.works, self.size = works, len(works)
        # A class gives the same answers over and over.
        self._tokens, self._unique = cache(_tokens), cache(self._chance_of_a_unique_key)
        self._of_one_classmate = cache(self._chance_for_one_classmate)
        self.holders: dict[Answer, set[int]] = defaultdict(set)
        for student, work in enumerate(works):
            for answer in (*work.keys.items(), *_pairs(work.right)):
                self.holders[answer].add(student)
        # By token, the holders of each answer that has it.
        self._token_holders: dict[Token, list[set[int]]] = defaultdict(list)
        for answer, holders in self.holders.items():
            for token in self._tokens(answer):
                self._token_holders[token].append(holders)
        self._token_share = cache(self._share_with_token)
        # For each student, their wrong answers that are right for somebody.
        self._held = [
            [(a, self.holders[a]) for a in _pairs(work.wrong) if a in self.holders] for work in works
        ]

    def candidates(self, student: int) -> list[int]:
        """The classmates with the rarest matches."""
        if not (groups := sorted((holders for _, holders in self._held[student]), key=len)):
            return []
        common = groups[0]
        for group in groups[1:]:
            common = common & group or common
        small = (group for group in groups if len(group) <= MOST_HOLDERS_TRIED)
        tried = sorted(set(sorted(common)[:CANDIDATES]).union(*small))
        rarity = [(group, log(self.size / len(group))) for group in groups]
        return nlargest(
            CANDIDATES, tried, key=lambda other: sum([r for group, r in rarity if other in group])
        )

    def shared(self, student: int, other: int) -> Answers:
        """The student's wrong answers that are right for the classmate `other`."""
        return tuple(dict([answer for answer, holders in self._held[student] if other in holders]).items())

    def holders_of(self, answers: Answers) -> set[int]:
        return reduce(and_, sorted(map(self.holders.__getitem__, answers), key=len))

    def chance(self, work: Work, answers: Answers) -> float:
        wrong = [part.position for part, texts in work.wrong.items() if texts]
        matched: dict[str, list[Answer]] = defaultdict(list)
        for answer in answers:
            matched[answer[0].position].append(answer)
        # Any choice of as many wrong answers would have been as striking.
        ways = comb(len(set(wrong)), len(matched))
        ways *= prod(comb(wrong.count(position), len(some)) for position, some in matched.items())
        ways *= prod(len(work.wrong[part]) for part, _ in answers)
        by_position = map(tuple, matched.values())
        return -expm1(-(self.size - 1) * ways * prod(map(self._of_one_classmate, by_position)))

    def _chance_for_one_classmate(self, answers: Answers) -> float:
        """The chance that these are right for a given classmate: as a whole or token by token."""
        holders = len(self.holders_of(answers))
        as_a_whole = holders / self.size if holders > 1 else self._unique(tuple(part for part, _ in answers))
        tokens = (token for answer in answers for token in self._tokens(answer))
        return max(as_a_whole, prod(map(self._token_share, tokens)))

    def _share_with_token(self, token: Token) -> float:
        return len(set[int]().union(*self._token_holders[token])) / self.size

    def _chance_of_a_unique_key(self, parts: tuple[Part, ...]) -> float:
        """Good and Turing's estimate, from how many keys the class has once and how many twice."""
        times = Counter(Counter(tuple(map(work.keys.get, parts)) for work in self.works).values())
        return min(2 * (times[2] + UNSEEN_PAIRS) / times[1], 1) / self.size if times[1] else 1 / self.size
