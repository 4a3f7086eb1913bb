"""What the conformance test's three lazy students earn on each type, at its default options."""

from gamegrader.generators.conformance import sample
from gamegrader.generators.lazy import lazy_scores
from gamegrader.generators.registry import problem_types

INSTANCES = 200

if __name__ == "__main__":
    for name, kind in problem_types().items():
        scores = lazy_scores(sample(kind, INSTANCES))
        print(f"{name}: {', '.join(f'{student} {float(share):.0%}' for student, share in scores.items())}")
