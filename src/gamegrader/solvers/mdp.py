"""Exact values of a discounted Markov decision process. A state with no action is final, and worth 0."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sympy import Rational, eye, zeros

Values = dict[str, Rational]
Policy = dict[str, str]


class Outcome(NamedTuple):
    state: str
    probability: Rational
    reward: Rational


class Process(NamedTuple):
    outcomes: Mapping[str, Mapping[str, Sequence[Outcome]]]
    """By state, and then by action."""
    discount: Rational

    def worth(self, state: str, action: str, values: Values) -> Rational:
        """The Q-value: of taking the action, and then getting `values`."""
        return sum(p * (r + self.discount * values.get(to, 0)) for to, p, r in self.outcomes[state][action])

    def best_actions(self, state: str, values: Values) -> list[str]:
        worths = {action: self.worth(state, action, values) for action in self.outcomes[state]}
        return [action for action, worth in worths.items() if worth == max(worths.values())]

    def greedy(self, values: Values) -> Policy:
        return {state: self.best_actions(state, values)[0] for state in self.outcomes}

    def sweeps(self, count: int, in_place: bool = False) -> list[Values]:
        """The values before any sweep, and after each. `in_place` uses each new value at once."""
        history = [dict.fromkeys(self.outcomes, Rational(0))]
        for _ in range(count):
            new = dict(old := history[-1])
            for state, actions in self.outcomes.items():
                new[state] = max(self.worth(state, action, new if in_place else old) for action in actions)
            history.append(new)
        return history

    def evaluate(self, policy: Policy) -> Values:
        states = list(self.outcomes)
        system, rewards = eye(len(states)), zeros(len(states), 1)
        for row, state in enumerate(states):
            for to, probability, reward in self.outcomes[state][policy[state]]:
                rewards[row] += probability * reward
                if to in states:
                    system[row, states.index(to)] -= self.discount * probability
        return dict(zip(states, system.LUsolve(rewards), strict=True))

    def optimal(self) -> Values:
        """By policy iteration (Howard 1960), which stops when the values no longer rise."""
        values = self.evaluate(self.greedy({}))
        while (better := self.evaluate(self.greedy(values))) != values:
            values = better
        return values
