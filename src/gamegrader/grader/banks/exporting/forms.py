"""Deciding how a part can be answered on a platform, by trying gamegrader's own marker on the candidates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations, product
from math import ceil, floor, prod
from random import Random
from typing import Any

from gamegrader.generators import Part, marking
from gamegrader.generators.conformance.samples import Sample
from gamegrader.generators.notation import Labelled, ListOf, Notation, Precision, SetOf, Shading
from gamegrader.grader.banks.exporting import numbers
from gamegrader.grader.banks.exporting.boxes import Box, ChoiceBox, Form, Rules, TickBoxes, Unfit, digits
from gamegrader.grader.paper.bubbles import picks_for

LONGEST_LIST = 32
"""A set or a table with no more possible answers can be asked as one choice among them."""
TRIES = 5
"""How many tables are marked for each number of wrong entries."""


def forms_of(variants: Sequence[Sample], name: str, rules: Rules) -> list[Form]:
    """One for each variant. All are chosen by one rule, or else a form would hint at its key."""
    trials = [_Trial(variant, name, rules) for variant in variants]
    try:
        return [trial.form() for trial in trials]
    except Unfit:
        if not any(trial.whole_answers for trial in trials):
            raise
    return [trial.form(as_list=True) for trial in trials]


@dataclass
class _Trial:
    """One part of one variant, with the scores of the answers that have been tried on it."""

    variant: Sample
    name: str
    rules: Rules
    rng: Random = field(default_factory=lambda: Random(0))
    scores: dict[str, Fraction] = field(default_factory=dict)

    def form(self, as_list: bool = False) -> Form:
        if self.variant.problem.is_declaration or not self.part.mark:
            raise Unfit("it is a declaration" if self.variant.problem.is_declaration else "staff mark it")
        earlier = " and ".join(name for name in self.part.follows if name in self.variant.keys)
        # `follow_through` only adds marks, but a marker that is given the earlier answers may change the key.
        if earlier and not self.part.follow_through:
            raise Unfit(f"it is marked with the student's own answer to {earlier}")
        form = self._choice(self.whole_answers) if as_list and self.whole_answers else self._by_notation()
        if self.score(form.key) != 1:
            raise Unfit(f"its key cannot be written in a way that {self.rules.name} reads")
        lost = [f"{self.rules.name} gives nothing for following through from {earlier}."] * bool(earlier)
        return form._replace(differences=[*form.differences, *lost])

    @cached_property
    def part(self) -> Part[Any]:
        return self.variant.problem.ask(self.name)

    @cached_property
    def notation(self) -> Notation[Any]:
        return self.part.notation.with_precision(self.variant.precision)

    @cached_property
    def shading(self) -> Shading | None:
        return self.notation.shading(self.variant.problem.statement())

    @cached_property
    def whole_answers(self) -> list[str]:
        """Every answer to a set or a table of choices, if there are few."""
        if not (shading := self.shading):
            return []
        if shading.kind == "each" and prod(map(len, shading.groups)) <= LONGEST_LIST:
            return [shading.text([[each] for each in picks]) for picks in product(*shading.groups)]
        elements = [option for option in shading.groups[0] if option != shading.none]
        if shading.kind != "several" or 2 ** len(elements) > LONGEST_LIST:
            return []
        return [*map(", ".join, _subsets(elements)), *filter(None, [shading.none])]

    def score(self, text: str) -> Fraction:
        """With no earlier answer, since a platform marks each box alone."""
        if text not in self.scores:
            outcome = self.variant.mark(self.name, {self.name: text})
            if outcome.status == marking.Status.REVIEW:
                raise Unfit("some answers to it go to staff")
            self.scores[text] = outcome.score
        return self.scores[text]

    def _by_notation(self) -> Form:
        if self.shading and self.shading.kind == "one":
            return self._choice(self.shading.groups[0])
        if self.shading and self.shading.kind == "several":
            return self._ticks(self.shading)
        if numbers.is_number(self.part.notation):
            box, differences = numbers.box_for(self.notation, self._keys(), self.score, self.rules)
            how = numbers.instruction(self.notation, self.rules)
            return Form("a number", how, [("", box)], digits(box.key), differences)
        # A table has fields, even where its own widget puts them on a figure.
        if isinstance(table := self.notation, Labelled | ListOf):
            fields = Labelled.widget(table, ()) if isinstance(table, Labelled) else ListOf.widget(table, ())
            if fields:
                return self._table(table.item, fields["labels"], fields["around"])
        raise Unfit(f"{self.rules.name} cannot read its answer: {self.notation.form}")

    def _keys(self) -> list[Any]:
        read = self.part.notation.with_precision(Precision(exact=True)).read
        return list(map(read, self.part.accepted or [self.variant.keys[self.name]]))

    def _choice(self, options: Sequence[str]) -> Form:
        scores = {option: self.score(option) for option in options}
        if len(scores) < 2 or 1 not in scores.values():
            raise Unfit("its key is not one of several answers that can be listed")
        percents = {
            o: floor(100 * s) if self.rules.sets_credit else 100 * (s == 1) for o, s in scores.items()
        }
        less = (
            "rounds partial credit down to a whole percent"
            if self.rules.sets_credit
            else "gives no partial credit"
        )
        differences = [f"{self.rules.name} {less}."] * any(percents[o] != 100 * scores[o] for o in scores)
        key = next(option for option in scores if scores[option] == 1)
        return Form("a choice", "", [("", ChoiceBox(percents))], key, differences)

    def _ticks(self, shading: Shading) -> Form:
        """The box for “none” is always there, so its presence says nothing."""
        picks, options = picks_for(self.notation, shading, self.variant.keys[self.name]), shading.groups[0]
        if not picks or self.part.accepted[1:] or len(options) < 2:
            raise Unfit("its right answers are not one set of the things that can be listed")
        right = picks[0]
        wrong = [option for option in options if option not in (*right, shading.none)]
        cost, is_less = self._least_cost(right, wrong)
        if not self.rules.sets_credit and cost > Fraction(1, len(right)):
            raise Unfit(f"{self.rules.name} would give more than gamegrader for a set with a wrong tick")
        cost = Fraction(ceil(100 * cost), 100) if self.rules.sets_credit else Fraction(1, len(right))
        costs = {o: Fraction(1) if o == shading.none else cost for o in options if o not in right}
        how = f"Tick all that apply, or only “{shading.none}”." if shading.none else "Tick all that apply."
        if isinstance(self.notation, SetOf) and not self.notation.item.choices:
            how += f" Each is {self.notation.item.form}."
        differences = [f"{self.rules.name} gives some partly right sets less credit."] * is_less
        return Form(
            "tick boxes", how, [("", TickBoxes(options, right, costs))], ", ".join(right), differences
        )

    def _least_cost(self, right: Sequence[str], wrong: Sequence[str]) -> tuple[Fraction, bool]:
        """What a wrong tick must cost so that no set earns more than here, and whether any earns less.

        There are too many sets to try. Only a marker whose scores depend on just the numbers of right and
        wrong ticks is trusted, and it is tried on each pair of numbers.
        """
        cost, by_counts = Fraction(0), dict[tuple[int, int], Fraction]()

        def try_set(hits: Sequence[str], misses: Sequence[str]) -> None:
            nonlocal cost
            score, share = self.score(", ".join([*hits, *misses])), Fraction(len(hits), len(right))
            if score == 1 and (misses or share < 1):
                raise Unfit("more than one set is right")
            if score < share and not misses:
                raise Unfit(f"{self.rules.name} would give more than gamegrader for part of the right set")
            if by_counts.setdefault((len(hits), len(misses)), score) != score:
                raise Unfit("its partial credit depends on which are ticked, and not just on how many")
            cost = max(cost, (share - score) / (len(misses) or 1))

        for option in right if right[1:] else ():
            try_set([option], [])
            try_set([other for other in right if other != option], [])
        for option in wrong:
            try_set([], [option])
            try_set(right, [option])
            try_set(self.rng.sample(right, len(right) - 1), [option])
        for misses, hits in product(range(len(wrong) + 1), range(len(right), 0, -1)):
            if Fraction(hits, len(right)) > cost * misses:
                try_set(self.rng.sample(right, hits), self.rng.sample(wrong, misses))
        theirs = {(h, m): max(Fraction(h, len(right)) - cost * m, 0) for h, m in by_counts}
        return cost, theirs != by_counts or any(score for (_, misses), score in by_counts.items() if misses)

    def _table(self, item: Notation[Any], labels: Sequence[str], around: Sequence[str]) -> Form:
        """A box for each entry. A platform adds up the right ones, so gamegrader must give as much."""
        name, (key, *other_keys) = self.rules.name, self._keys()
        if not self.rules.has_several_boxes:
            raise Unfit(f"it is a table, and {name} marks one answer in a question")
        if other_keys:
            raise Unfit("more than one table is right")
        values = [key[label] for label in labels] if isinstance(key, Mapping) else key
        entries, choices = list(map(item.write, values)), item.choices

        def typed(changes: Mapping[int, str]) -> str:
            texts = [changes.get(at, entry) for at, entry in enumerate(entries)]
            return "".join(before + text for before, text in zip(around, [*texts, ""], strict=True))

        def score_of_entry(at: int, text: str) -> Fraction:
            return Fraction(self.score(typed({at: text})) == 1)

        differences = self._check_shares(entries, choices, typed)
        boxes, keys = list[tuple[str, Box]](), dict[int, str]()
        for at, (label, value) in enumerate(zip(labels, values, strict=True)):
            if choices:
                boxes.append((label, ChoiceBox({each: 100 * (each == entries[at]) for each in choices})))
                if any(score_of_entry(at, each) for each in choices if each != entries[at]):
                    raise Unfit(numbers.OTHER_ANSWERS)
            else:
                box, more = numbers.box_for(item, [value], partial(score_of_entry, at), self.rules)
                boxes.append((label, box))
                keys[at], differences = digits(box.key), differences + more
        how = "" if choices else numbers.instruction(item, self.rules).replace("Type", "In each box, type", 1)
        return Form("a box for each entry", how, boxes, typed(keys), differences)

    def _check_shares(
        self, entries: Sequence[str], choices: Sequence[str], typed: Callable[[Mapping[int, str]], str]
    ) -> list[str]:
        places, is_less = range(len(entries)), False
        slips = [[at] for at in places] + [
            self.rng.sample(places, n) for n in places[2:] for _ in range(TRIES)
        ]
        for slipped in reversed(slips):
            pool = choices or [str(self.rng.randrange(10**6, 10**7)) for _ in range(TRIES)]
            wrong = {at: self.rng.choice([each for each in pool if each != entries[at]]) for at in slipped}
            score, share = self.score(typed(wrong)), 1 - Fraction(len(slipped), len(entries))
            if score < share:
                raise Unfit(f"{self.rules.name} would give more than gamegrader for a partly right table")
            is_less |= score > share
        return [f"{self.rules.name} gives some partly right tables less credit."] * is_less


def _subsets(elements: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return (subset for size in range(len(elements)) for subset in combinations(elements, size + 1))
