"""The one test that every problem type must pass. Answers enter as typed text, as a student's do."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from pkgutil import resolve_name
from random import Random

from gamegrader.generators.documents import Figure, to_html, to_text
from gamegrader.generators.lazy import lazy_scores
from gamegrader.generators.marking import Status, full_marks, mark, model_answer
from gamegrader.generators.problem import Problem
from gamegrader.generators.registry import generate, generates
from gamegrader.generators.verdict import COMMON_CODES

LAZY_LIMIT = Fraction(1, 4)
DECLARED_SHARE_SLACK = Fraction(1, 10)
SEEDS_REPEATED = 5
TELLING_KEY_LENGTH = 10

__all__ = ["faults"]


def faults(kind: type[Problem], count: int = 100) -> list[str]:
    """What is wrong with a type, judged on `count` instances at its default options. Empty if it conforms."""
    if not (problems := sample(kind, count)):
        return ["the type has neither `draw` nor `examples`"]
    found = [
        f"{fault}: {problem.model_dump_json()}" for problem in problems for fault in _of_instance(problem)
    ]
    # How guessable a written question is depends on its author, not on its type.
    for check in (_blind_checkers, _leaked_keys, _unrepeatable, *[_lazy_students] * generates(kind)):
        found += check(problems)
    return found


def sample(kind: type[Problem], count: int) -> list[Problem]:
    if not generates(kind):
        written = zip(range(count), cycle(map(kind.model_validate, kind.examples)), strict=False)
        return [problem.personalised(Random(seed)) for seed, problem in written]
    return [generate(kind, kind.Options(), f"conformance {seed}") for seed in range(count)]


def _of_instance(problem: Problem) -> Iterator[str]:
    stored = type(problem).model_validate_json(problem.model_dump_json())
    if stored != problem:
        yield "the instance does not survive JSON"
    keys = {name: model_answer(problem, name) for name in problem.weights}
    for name, key in keys.items():
        if (status := mark(stored, name, keys, key=key).status) != full_marks(problem, name):
            yield f"the model answer to {name} is {status}"
        if mark(stored, name, {}).score:
            yield f"a blank answer to {name} earns marks"
    damaged = {name: _damage(problem, name) for name in keys}
    if all(mark(stored, name, damaged).status == Status.CORRECT for name in keys):
        yield "a damaged answer gets full marks"
    if not all(
        to_text(document) and to_html(document) for document in (problem.statement(), problem.solution())
    ):
        yield "the statement or the solution is empty"


def _damage(problem: Problem, name: str) -> str:
    """The model answer with its last number changed or, if that does not read, a different guess."""
    key, notation, rng = model_answer(problem, name), problem.ask(name).notation, Random(name)
    nudged = [re.sub(r"\d+(?=\D*$)", lambda n: str(abs(int(n[0]) + step)), key) for step in (1, -1)]  # noqa: B023
    guesses = [notation.write(notation.guess(rng)) for _ in range(20)]
    readable = (
        t for t in nudged + guesses if t != key and mark(problem, name, {name: t}).read_as is not None
    )
    return next(readable, "")


def _blind_checkers(problems: Sequence[Problem]) -> Iterator[str]:
    """Damage can land on another right answer, but not most of the time."""
    for name in problems[0].weights:
        if name in problems[0].by_hand or problems[0].is_declaration:
            continue
        outcomes = [mark(problem, name, {name: _damage(problem, name)}) for problem in problems]
        if 2 * sum(outcome.status in (Status.WRONG, Status.PARTIAL) for outcome in outcomes) < len(outcomes):
            yield f"most damaged answers to {name} are not marked down"
        if any(outcome.code == "checker-failed" for outcome in outcomes):
            yield f"the checker of {name} crashes on a damaged answer"
        if not all(to_text(o.hint) and to_html(o.feedback) for o in outcomes if o.status == Status.WRONG):
            yield f"a wrong answer to {name} is not told why"
        if mistakes := problems[0].mistakes:
            codes = {o.code for o in outcomes if o.status in (Status.WRONG, Status.PARTIAL)}
            for code in sorted(codes - COMMON_CODES - set(mistakes)):
                yield f"the code “{code}” of {name} is not among the type's `mistakes`"


def _leaked_keys(problems: Sequence[Problem]) -> Iterator[str]:
    """A short key can appear by chance, so its own statement must not hold it much more than another does."""
    texts = list(map(_all_that_is_shown, problems))
    for name in problems[0].weights:
        if problems[0].is_declaration or any(problem.ask(name).has_few_choices for problem in problems):
            continue
        keys = [model_answer(problem, name) for problem in problems]
        own = [key for key, text in zip(keys, texts, strict=True) if _holds(text, key)]
        by_chance = sum(map(_holds, texts[1:], keys))
        if 2 * (len(own) - by_chance) > len(keys) or any(len(key) >= TELLING_KEY_LENGTH for key in own):
            yield f"the statement holds the key of {name}"


def _all_that_is_shown(problem: Problem) -> str:
    statement, parts = problem.statement(), list(map(problem.ask, problem.weights))
    descriptions = [block.description() for block in statement if isinstance(block, Figure)]
    prompts = to_text([part.prompt for part in parts])
    return "\n".join([to_text(statement), *descriptions, prompts, *(part.notation.form for part in parts)])


def _holds(text: str, key: str) -> bool:
    return bool(re.search(rf"(?<![\w/]){re.escape(key)}(?![\w/])", text))


def _unrepeatable(problems: Sequence[Problem]) -> Iterator[str]:
    kind, expected = type(problems[0]), [problem.model_dump_json() for problem in problems[:SEEDS_REPEATED]]
    command = [sys.executable, "-m", __name__, f"{kind.__module__}:{kind.__qualname__}", str(len(expected))]
    # Another hash seed gives every set of strings another order.
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run(
        command, env=environment | {"PYTHONUTF8": "1"}, capture_output=True, encoding="utf-8"
    )
    if other.stdout.splitlines() != expected:
        yield f"the same seed gives another instance in another process {other.stderr[-300:]}".strip()


def _lazy_students(problems: Sequence[Problem]) -> Iterator[str]:
    student, share = max(lazy_scores(problems).items(), key=lambda entry: entry[1])
    declared = problems[0].guessable
    if declared and abs(share - declared.share) > DECLARED_SHARE_SLACK:
        yield f"lazy students earn {float(share):.0%}, but the type declares {float(declared.share):.0%}"
    if not declared and share > LAZY_LIMIT:
        yield f"the lazy student ({student}) earns {float(share):.0%} of the marks"


if __name__ == "__main__":
    for instance in sample(resolve_name(sys.argv[1]), int(sys.argv[2])):
        print(instance.model_dump_json())
