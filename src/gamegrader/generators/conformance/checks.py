"""The one test that every problem type must pass. Answers enter as typed text, as a student's do."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain
from pkgutil import resolve_name
from random import Random

from gamegrader.generators.code import Program
from gamegrader.generators.conformance.lazy_students import GUESSER, lazy_scores
from gamegrader.generators.conformance.samples import Sample, Sampler
from gamegrader.generators.documents import Document, Figure, to_html, to_text
from gamegrader.generators.locations import located
from gamegrader.generators.marking import Outcome, Reading, Status, full_marks, read
from gamegrader.generators.problem import Problem
from gamegrader.generators.registry import generates
from gamegrader.generators.verdict import COMMON_CODES

LAZY_LIMIT = Fraction(1, 4)
DECLARED_SHARE_SLACK = Fraction(1, 10)
SEEDS_REPEATED = 5
TELLING_KEY_LENGTH = 10

_MARKED_DOWN = (Status.WRONG, Status.PARTIAL)


def faults(kind: type[Problem], count: int = 100) -> list[str]:
    """What is wrong with a type, judged on `count` instances at its default options. Empty if it conforms."""
    if not (generates(kind) or kind.examples):
        return ["the type has neither `draw` nor `examples`"]
    sampler = Sampler(kind)
    samples = sampler.samples(count)
    # How guessable a written question is depends on its author, not on its type.
    lazy = lazy_faults(sampler, lazy_scores(samples, sampler.weights)) if generates(kind) else ()
    return [*marking_faults(sampler, samples), *lazy]


def sample(kind: type[Problem], count: int) -> list[Problem]:
    return list(map(Sampler(kind).draw, range(count)))


def marking_faults(sampler: Sampler, samples: Sequence[Sample]) -> Iterator[str]:
    """What is wrong with how the samples are drawn, shown and marked."""
    kind = sampler.kind
    damaged = [{name: _damage(sample, name) for name in sample.keys} for sample in samples]
    for sample, answers in zip(samples, damaged, strict=True):
        for fault, source in _of_instance(sample, answers):
            yield located(f"{fault}: {sample.problem.model_dump_json()}", source)
    visible = cache(lambda: list(map(_visible_text, samples)))
    for name in () if kind.is_declaration else sampler.weights:
        tried = [answers[name] for answers in damaged]
        marker_faults = () if name in sampler.by_hand else _marker_faults(name, samples, tried)
        for fault in chain(marker_faults, _leaked_key(name, samples, visible)):
            yield located(fault, kind.part_method(name) if name in kind.weights else kind)
    if not sampler.shares:
        yield from (located(fault, kind.draw) for fault in _unrepeatable(sampler, samples[:SEEDS_REPEATED]))


def lazy_faults(sampler: Sampler, scores: Mapping[str, Fraction]) -> Iterator[str]:
    """Whether lazy students earn too much. A declared share holds only for the default options and parts."""
    # A right program is right for every position, so no draw can stop it from being copied.
    if all(isinstance(sampler.draw(0).ask(name).notation, Program) for name in sampler.weights):
        scores = {GUESSER: scores[GUESSER]}
    student, share = max(scores.items(), key=lambda entry: entry[1])
    kind, declared = sampler.kind, sampler.kind.guessable
    if declared and sampler == Sampler(kind) and abs(share - declared.share) > DECLARED_SHARE_SLACK:
        fault = f"lazy students earn {float(share):.0%}, but the type declares {float(declared.share):.0%}"
        yield located(fault, kind)
    if not declared and share > LAZY_LIMIT:
        yield located(f"the lazy student ({student}) earns {float(share):.0%} of the marks", kind)


def _of_instance(sample: Sample, damaged: Mapping[str, str]) -> Iterator[tuple[str, object]]:
    """Each fault of one instance, with the class or method that has it."""
    problem, kind, statement = sample.problem, type(sample.problem), sample.problem.statement()
    stored = sample._replace(problem=kind.model_validate_json(problem.model_dump_json()))
    if stored.problem.model_dump() != problem.model_dump():
        yield "the instance does not survive JSON", kind
    for name in sample.keys:
        if (outcome := stored.mark(name, sample.keys)).status != full_marks(problem, name):
            yield f"the model answer to {name} is {outcome.status}{_cause(outcome)}", kind.part_method(name)
        if stored.mark(name, {}).score:
            yield f"a blank answer to {name} earns marks", kind.part_method(name)
        if fault := _widget_fault(problem, name, statement):
            yield f"the widget of {name} {fault}", kind.part_method(name)
    # Damage can happen to be another right answer, but not time after time.
    again = ({name: _damage(sample, name, salt) for name in sample.keys} for salt in "12")
    tries = chain([damaged], again)
    if all(stored.mark(name, answers).status == Status.CORRECT for answers in tries for name in sample.keys):
        yield "a damaged answer gets full marks", kind
    if not all(to_text(document) and to_html(document) for document in (statement, problem.solution())):
        yield "the statement or the solution is empty", kind


def _widget_fault(problem: Problem, name: str, statement: Document) -> str | None:
    """For a widget that picks spots: why a click would not give an answer that can be read."""
    widget = problem.ask(name).notation.widget(statement) or {}
    if (mode := widget.get("mode", "list")) not in ("one", "set", "list"):
        return f"has the mode “{mode}”; there are: one, set, list"
    for spot in widget.get("spots", ()) if mode != "list" else ():
        first = widget.get("covers", {}).get(spot, [spot])[0]
        if not isinstance(read(problem, name, text := widget.get("typed", {}).get(first, first)), Reading):
            return f"writes “{text}”, which its notation cannot read"
    return None


def _cause(outcome: Outcome) -> str:
    return f" ({outcome.failure})" if outcome.failure else ""


def _damage(sample: Sample, name: str, salt: str = "") -> str:
    """The model answer with its last number changed or, if that does not read or with a salt, a guess."""
    key, notation, rng = sample.keys[name], sample.problem.ask(name).notation, Random(name + salt)

    def tries() -> Iterator[str]:
        # In a program, a number is often just a bound that may as well be larger.
        if not salt and "\n" not in key and (last := re.search(r"\d+(?=\D*$)", key)):
            yield from (f"{key[: last.start()]}{abs(int(last[0]) + n)}{key[last.end() :]}" for n in (1, -1))
        yield from (notation.write(notation.guess(rng)) for _ in range(20))

    def is_damage(text: str) -> bool:
        """Whether it reads, and is not so near as to count as the key."""
        given, model = (read(sample.problem, name, each) for each in (text, key))
        if text == key or not isinstance(given, Reading):
            return False
        return not isinstance(model, Reading) or notation.snapped(given.value, model.value) is not model.value

    return next(filter(is_damage, tries()), "")


def _marker_faults(name: str, samples: Sequence[Sample], damaged: Sequence[str]) -> Iterator[str]:
    """Faults in marking damaged answers. Damage can land on another right answer, but not usually."""
    outcomes = [sample.mark(name, {name: text}) for sample, text in zip(samples, damaged, strict=True)]
    if 2 * sum(outcome.status in _MARKED_DOWN for outcome in outcomes) < len(outcomes):
        yield f"most damaged answers to {name} are not marked down"
    if crash := next(filter(None, map(_cause, outcomes)), None):
        yield f"the checker of {name} crashes on a damaged answer{crash}"
    if not all(to_text(o.hint) and to_html(o.feedback) for o in outcomes if o.status == Status.WRONG):
        yield f"a wrong answer to {name} is not told why"
    kind = type(samples[0].problem)
    # An instructor who writes the key may name mistakes too.
    if kind.mistakes and not kind.key_fields:
        codes = {outcome.code for outcome in outcomes if outcome.status in _MARKED_DOWN}
        for code in sorted(codes - COMMON_CODES - set(kind.mistakes)):
            yield f"the code “{code}” of {name} is not among the type's `mistakes`"


def _leaked_key(name: str, samples: Sequence[Sample], visible: Callable[[], list[str]]) -> Iterator[str]:
    """Whether statements hold their keys, more often than a short key appears in another by chance."""
    if any(sample.problem.ask(name).has_few_choices for sample in samples):
        return
    texts, keys = visible(), [sample.keys[name] for sample in samples]
    leaked = [key for key, text in zip(keys, texts, strict=True) if _holds(text, key)]
    by_chance = sum(map(_holds, texts[1:], keys))
    if 2 * (len(leaked) - by_chance) > len(keys) or any(len(key) >= TELLING_KEY_LENGTH for key in leaked):
        yield f"the statement holds the key of {name}"


def _visible_text(sample: Sample) -> str:
    statement, parts = sample.problem.statement(), list(map(sample.problem.ask, sample.keys))
    descriptions = [block.description() for block in statement if isinstance(block, Figure)]
    prompts = to_text([part.prompt for part in parts])
    return "\n".join([to_text(statement), *descriptions, prompts, *(part.notation.form for part in parts)])


def _holds(text: str, key: str) -> bool:
    return bool(re.search(rf"(?<![\w/]){re.escape(key)}(?![\w/])", text))


def _unrepeatable(sampler: Sampler, samples: Sequence[Sample]) -> Iterator[str]:
    kind, expected = sampler.kind, [sample.problem.model_dump_json() for sample in samples]
    request = [f"{kind.__module__}:{kind.__qualname__}", sampler.options, sampler.versions, len(expected)]
    # Another hash seed gives every set of strings another order.
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    settings = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1"}
    other = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json.dumps(request),
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
    )
    if other.stdout.split("\n")[:-1] != expected:
        yield f"the same seed gives another instance in another process {other.stderr[-300:]}".strip()


if __name__ == "__main__":
    path, options, versions, count = json.load(sys.stdin)
    for instance in map(Sampler(resolve_name(path), options, versions).draw, range(count)):
        print(instance.model_dump_json())
