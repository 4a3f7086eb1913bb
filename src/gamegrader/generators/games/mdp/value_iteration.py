"""The problem type `mdp.value-iteration`."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StrictInt, model_validator
from sympy import Rational

from gamegrader.generators import (
    ExactNumber,
    Name,
    NamedMistake,
    Part,
    Problem,
    Verdict,
    by_entry,
    by_key,
    diagnose,
    distinct_names,
    part,
)
from gamegrader.generators.documents import Block, Document, Table
from gamegrader.generators.games.mdp.notation import ByState
from gamegrader.generators.notation import Number, Word
from gamegrader.solvers.matrix import common_denominator
from gamegrader.solvers.mdp import Outcome, Policy, Process, Values

MOST_STATES = 8
_ACTIONS = "go", "wait", "jump"
_SIMPLE_DENOMINATOR = 12
_STEPS = "How many sweeps."


def _check_discount(discount: Rational) -> Rational:
    if not 0 <= discount < 1:
        raise ValueError("a discount is 0 or more, and below 1")
    return discount


Discount = Annotated[ExactNumber, AfterValidator(_check_discount)]


class Mistake(NamedMistake):
    UPDATED_IN_PLACE = (
        "Used a new value within its own sweep.",
        "A sweep uses only the values from before it.",
    )
    WRONG_SWEEPS = (
        "Made one sweep too few or too many.",
        "Count your sweeps again. The zeros are before the first.",
    )
    NO_DISCOUNT = "Left out the discount.", "The value of the next state is discounted."
    NOT_CONVERGED = "Gave a sweep's values as optimal.", "More sweeps would change those values."
    WRONG_VALUE = "Any other value."
    NO_SUCH_ACTION = "Named an action that the state does not have."
    SHORT_SIGHTED = "Took the best immediate reward."
    WORSE_ACTION = "Any other action that is not optimal."


class ValueIteration(Problem):
    """Run value iteration on a Markov decision process, and find its optimal values and a policy.

    Values are labelled (`A=45/8, B=15/4`), and each state that is right earns its share. Any optimal `policy`
    is right (`A=go, B=wait`), and it has one attempt. There may be 8 states with actions, and 6 sweeps.
    """

    name = "mdp.value-iteration"
    title = "Value iteration"
    mistakes = Mistake.meanings()

    transitions: tuple[tuple[Name, Name, Name, ExactNumber, ExactNumber], ...] = Field(
        min_length=1,
        max_length=80,
        description="Each is a state, an action, the next state, its probability and the reward.",
        examples=[[["A", "go", "T", 1, 3], ["A", "wait", "A", "1/2", 2], ["A", "wait", "T", "1/2", 3]]],
    )
    discount: Discount = Field(description="Below 1.", examples=["1/2"])
    steps: StrictInt = Field(2, ge=1, le=6, description=_STEPS)

    class Options(Problem.Options):
        states: int = Field(3, ge=2, le=4, description="How many states have actions.")
        actions: int = Field(2, ge=2, le=3, description="How many actions each has.")
        steps: int = Field(2, ge=2, le=4, description=_STEPS)

    @model_validator(mode="after")
    def check_process(self) -> Self:
        distinct_names(state for row in self.transitions for state in (row[0], row[2]))
        if len(self._process.outcomes) > MOST_STATES:
            raise ValueError(f"transitions: {MOST_STATES} states may have actions at most")
        for state, actions in self._process.outcomes.items():
            for action, outcomes in actions.items():
                if min(chances := [each.probability for each in outcomes]) < 0 or sum(chances) != 1:
                    raise ValueError(f"transitions: the probabilities of “{action}” in {state} must sum to 1")
        distinct_names(row[1] for row in self.transitions)
        return self

    @classmethod
    def draw(cls, rng: Random, options: Options) -> Self | None:
        states, transitions = "ABCD"[: options.states], []
        for state in states:
            for action in _ACTIONS[: options.actions]:
                chance = Rational(rng.choice((1, 2, 2, 4, 4, 4)), 4)
                for to, p in zip(rng.sample(f"{states}T", 2), (chance, 1 - chance), strict=True):
                    transitions += [(state, action, to, p, rng.randint(-3, 8))] if p else []
        problem = cls(transitions=transitions, discount="1/2", steps=options.steps)
        process = problem._process
        swept = process.sweeps(options.steps)[-1]
        if swept in dict(problem._mistaken_sweeps()).values() or process.greedy(swept) == process.greedy({}):
            return None
        optimal = problem._optimal
        is_simple = common_denominator(optimal.values()) <= _SIMPLE_DENOMINATOR
        has_tie = any(process.best_actions(state, optimal)[1:] for state in states)
        # So that the last sweep points to the policy, which a student can then solve for and check.
        return (
            problem
            if is_simple and not has_tie and process.greedy(swept) == process.greedy(optimal)
            else None
        )

    def statement(self) -> Document:
        final = self._final
        ending = (
            f" A state with no action ({', '.join(final)}) ends the process, and is worth 0." if final else ""
        )
        return [
            f"A Markov decision process has these transitions, and the discount γ = {self.discount}.{ending}",
            Table(
                header=["State", "Action", "Next state", "Probability", "Reward"],
                rows=[list(map(str, row)) for row in self.transitions],
            ),
            "Value iteration starts with V = 0 in every state. A sweep sets each V(s) to the greatest, "
            r"over its actions, of $\sum p \cdot (\text{reward} + \gamma V(\text{next}))$. All states are "
            "updated at once, from the values before the sweep.",
        ]

    @part("values", weight=2, title="After the sweeps")
    def ask_values(self) -> Part[Values]:
        def refute(given: Values, _: Values, states: list[str]) -> Verdict:
            cause = diagnose(given, self._mistaken_sweeps(), None)
            verdict = cause() if cause else Mistake.WRONG_VALUE(f"Your value for {states[0]} is not right.")
            return verdict.explained(*self._sweeps())

        prompt = f"What is V after {self.steps} sweep{'s' * (self.steps > 1)}?"
        mark = by_entry(refute, guessed=None)
        return Part(prompt, self._by_state, lambda: self._process.sweeps(self.steps)[-1], mark)

    @part("optimal", weight=2, title="Optimal values")
    def ask_optimal(self) -> Part[Values]:
        def refute(given: Values, _: Values, states: list[str]) -> Verdict:
            is_a_sweep = given in self._process.sweeps(self.steps + 1)[1:]
            hint = f"Your value for {states[0]} is not right."
            verdict = Mistake.NOT_CONVERGED() if is_a_sweep else Mistake.WRONG_VALUE(hint)
            return verdict.explained(*self._fixed_point())

        prompt = "What are the optimal values, to which the sweeps converge?"
        return Part(prompt, self._by_state, lambda: self._optimal, by_entry(refute, guessed=None))

    @part("policy")
    def ask_policy(self) -> Part[Policy]:
        process = self._process

        def slips(given: Policy) -> list[str]:
            return [s for s, action in given.items() if action not in process.best_actions(s, self._optimal)]

        def refute(given: Policy, _: Policy) -> Verdict:
            if (action := given[state := slips(given)[0]]) not in process.outcomes[state]:
                return Mistake.NO_SUCH_ACTION(f"{state} has no action “{action}”.")
            mistake = (
                Mistake.SHORT_SIGHTED if action in process.best_actions(state, {}) else Mistake.WORSE_ACTION
            )
            return mistake(f"In {state}, another action is worth more than “{action}”.")

        actions = ByState(
            Word.among(distinct_names(row[1] for row in self.transitions)), list(process.outcomes)
        )
        mark = by_key(refute, is_right=lambda given, _: not slips(given), working=self._fixed_point)
        prompt = "Give an optimal action for each state."
        return Part(prompt, actions, lambda: process.greedy(self._optimal), mark, one_attempt=True)

    def solution(self) -> Document:
        return [*self._sweeps(), *self._fixed_point()]

    def difficulty(self) -> int:
        """The terms to work out, and the size in bits of the fractions that come out."""
        return len(self.transitions) * self.steps + common_denominator(self._optimal.values()).bit_length()

    @cached_property
    def _process(self) -> Process:
        outcomes: dict[str, dict[str, list[Outcome]]] = {}
        for state, action, *outcome in self.transitions:
            outcomes.setdefault(state, {}).setdefault(action, []).append(Outcome(*outcome))
        return Process(outcomes, self.discount)

    @cached_property
    def _optimal(self) -> Values:
        return self._process.optimal()

    @property
    def _final(self) -> list[str]:
        return sorted({row[2] for row in self.transitions} - self._process.outcomes.keys())

    @property
    def _by_state(self) -> ByState[Rational]:
        return ByState(Number(), list(self._process.outcomes), final=self._final)

    def _mistaken_sweeps(self) -> Iterator[tuple[Mistake, Values]]:
        yield Mistake.UPDATED_IN_PLACE, self._process.sweeps(self.steps, in_place=True)[-1]
        yield from ((Mistake.WRONG_SWEEPS, values) for values in self._process.sweeps(self.steps + 1)[-3::2])
        yield Mistake.NO_DISCOUNT, self._process._replace(discount=Rational(1)).sweeps(self.steps)[-1]

    def _worths(self, values: Values) -> Table:
        """Each action's sum, on these values."""
        process, rows = self._process, []
        for state, actions in process.outcomes.items():
            for action, outcomes in actions.items():
                terms = (f"{p}·({r} + {self.discount}·({values.get(to, 0)}))" for to, p, r in outcomes)
                note = ", the best" * (action in process.best_actions(state, values))
                rows.append(
                    [state, action, " + ".join(terms), f"{process.worth(state, action, values)}{note}"]
                )
        return Table(header=["State", "Action", "Sum", "Worth"], rows=rows)

    def _sweeps(self) -> Iterator[Block]:
        history = self._process.sweeps(self.steps)
        for number, before in enumerate(history[:-1], 1):
            yield f"Sweep {number} gives {self._by_state.write(history[number])}:"
            yield self._worths(before)

    def _fixed_point(self) -> Iterator[Block]:
        policy, equations = self._process.greedy(self._optimal), []
        for state, action in policy.items():
            terms = (
                f"{p}·({r} + {self.discount}·{f'V({to})' if to in policy else 0})"
                for to, p, r in self._process.outcomes[state][action]
            )
            equations.append(f"- {action}: V({state}) = {' + '.join(terms)}")
        yield (
            "Try the actions that more sweeps would take. With those fixed, the values obey linear equations:"
        )
        yield "\n".join(equations)
        yield f"So {self._by_state.write(self._optimal)}. No action improves on those, so they are optimal:"
        yield self._worths(self._optimal)
