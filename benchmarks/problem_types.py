"""For each type at its default options: how fast it is, and what the three lazy students earn.

A check starts from the stored instance and the cached key, as a worker's does. It is timed on the right
answer and on a neighbour's, and the slowest part is reported. Name types to measure only those.
"""

import sys
from statistics import mean
from time import process_time

from gamegrader.generators.conformance.lazy_students import lazy_scores
from gamegrader.generators.conformance.samples import Sample, Sampler
from gamegrader.generators.registry import generates, problem_types

INSTANCES = 200
HEADINGS = "Type", "Solved a second", "Checked a second", "Ratio", "Commonest", "Copies", "Guesses"


def seconds_to_check(sample: Sample, name: str, answers: dict[str, str]) -> float:
    stored = sample.problem.model_dump_json()
    started = process_time()
    sample._replace(problem=type(sample.problem).model_validate_json(stored)).mark(name, answers)
    return process_time() - started


def measure(sampler: Sampler) -> list[str]:
    warm_up = sampler.sample(sampler.draw(INSTANCES))
    for name in sampler.weights:
        warm_up.mark(name, warm_up.keys)
    started = process_time()
    samples = sampler.samples(INSTANCES)
    solving = (process_time() - started) / INSTANCES
    checking = max(
        mean(
            seconds_to_check(sample, name, dict(samples[place - back].keys))
            for place, sample in enumerate(samples)
        )
        for name in sampler.weights
        for back in (0, 1)
    )
    lazy = [f"{float(share):.0%}" for share in lazy_scores(samples, sampler.weights).values()]
    speeds = [f"{1 / solving:,.0f}", f"{1 / checking:,.0f}", f"{solving / checking:.1f}"]
    return [*speeds, *(lazy if generates(sampler.kind) else [""] * len(lazy))]


if __name__ == "__main__":
    print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    for name in sys.argv[1:] or problem_types():
        print(f"| `{name}` | {' | '.join(measure(Sampler(problem_types()[name])))} |", flush=True)
