"""`gamegrader selftest`: the conformance test, with figures on variety, difficulty and guessing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from gamegrader.generators import Problem, registry
from gamegrader.generators.conformance import checks
from gamegrader.generators.conformance.lazy_students import lazy_scores
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.locations import failure_message
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.assignments.generation import likeness
from gamegrader.grader.db.models import Question
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.problem_types import problem_type
from gamegrader.grader.support.validation import validate
from gamegrader.solvers import OverBudget

MOST_FAULTS_SHOWN = 5
LONGEST_FAULT = 400


@dataclass
class Report:
    faults: list[str]
    findings: dict[str, str] = field(default_factory=dict)

    def as_text(self, title: str) -> str:
        rows = list(self.findings.items())
        rows += [("fault", fault[:LONGEST_FAULT]) for fault in self.faults[:MOST_FAULTS_SHOWN]]
        if (unshown := len(self.faults) - MOST_FAULTS_SHOWN) > 0:
            rows.append(("", f"and {unshown} more"))
        heading = f"{title}: {'FAILS' if self.faults else 'passes'}"
        return "\n".join([heading, *(f"  {name:<15}{text}" for name, text in rows)])


def of_type(name: str, options: Mapping[str, object]) -> Sampler:
    kind = problem_type(name)
    chosen = validate(kind.Options, options, "options")
    return Sampler(kind, chosen.model_dump(mode="json", exclude_defaults=True))


def of_file(file: AssignmentFile) -> dict[str, Sampler]:
    questions = {columns["slug"]: Question(**columns) for columns in file.questions}
    samplers: dict[str, Sampler] = {}
    for slug, question in questions.items():
        weights = {name: Fraction(weight) for name, weight in question.weights.items()}
        samplers[slug] = Sampler(
            problem_type(question.problem),
            question.options or {},
            question.versions or (),
            weights,
            question.precision,
            samplers.get(question.same_instance_as or ""),
        )
    return {f"{slug} ({sampler.kind.name})": sampler for slug, sampler in samplers.items()}


def run(sampler: Sampler, count: int, draws: int) -> Report:
    try:
        return _run(sampler, count, draws)
    except (registry.NoInstance, OverBudget, Refusal) as error:
        return Report([str(error)])
    except Exception as error:
        return Report([failure_message(error)])


def _run(sampler: Sampler, count: int, draws: int) -> Report:
    samples = sampler.samples(count)
    problems = [*(sample.problem for sample in samples), *map(sampler.draw, range(count, draws))]
    report = Report(list(checks.marking_faults(sampler, samples)))
    report.findings = {
        "instances": _distinct(problems),
        "difficulty": _spread(sorted(sample.problem.difficulty() for sample in samples)),
    }
    if set(sampler.weights) <= sampler.by_hand or sampler.kind.is_declaration:
        return report
    scores = lazy_scores(samples, sampler.weights)
    report.findings["lazy students"] = ", ".join(f"{who} {float(s):.0%}" for who, s in scores.items())
    if guessable := sampler.kind.guessable:
        report.findings["guessable"] = guessable.reason
    # Everyone knows that a fixed question can be copied. One with drawn values is meant not to be.
    source = sampler.shares or sampler
    fixed = set(map(likeness, source.written))
    redrawn = map(likeness, map(source.draw, range(len(fixed))))
    if not fixed or (source.versions and fixed.isdisjoint(redrawn)):
        report.faults += checks.lazy_faults(sampler, scores)
    return report


def _distinct(problems: Sequence[Problem]) -> str:
    """How many instances differ. The total is Chao's (1984) lower bound, from those drawn once or twice."""
    drawn = Counter(map(likeness, problems))
    times = Counter(drawn.values())
    total = len(drawn) + times[1] * (times[1] - 1) // (2 * (times[2] + 1))
    summary = f"{len(drawn):,} distinct in {len(problems):,} draws"
    if total == len(drawn):
        return f"{summary}, which is probably all"
    return f"{summary}, of about {round(total, 2 - len(str(total))):,} or more"


def _spread(ordered: Sequence[int]) -> str:
    least, lower, median, upper, most = (ordered[(len(ordered) - 1) * n // 4] for n in range(5))
    if least == most:
        return f"always {least}"
    return f"{least} to {most}, median {median}; the middle half is {lower} to {upper}"
