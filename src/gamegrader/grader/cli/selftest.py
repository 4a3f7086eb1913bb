"""The selftest command. It is apart from the others on problem types, which need not load its tests."""

from functools import partial
from pathlib import Path

import click

from gamegrader.generators import registry
from gamegrader.grader.assignments.file.reader import read
from gamegrader.grader.authoring import selftest as tests
from gamegrader.grader.cli.problems import set_option
from gamegrader.grader.cli.terminal import beside, open_file, reading, say, settings_given


@click.command()
@click.argument("subject", metavar="[PROBLEM | FILE.toml]", required=False)
@click.option("--count", type=click.IntRange(min=2), default=100, help="Instances to solve and mark.")
@click.option("--draws", type=click.IntRange(min=2), default=500, help="Draws in which to look for repeats.")
@set_option
def selftest(subject: str | None, count: int, draws: int, settings: tuple[str, ...]) -> None:
    is_file = bool(subject and (subject.lower().endswith(".toml") or Path(subject).is_file()))
    if settings and (is_file or not subject):
        raise click.UsageError("--set goes with one PROBLEM.")
    if is_file:
        with reading(file := open_file(str(subject))) as data:
            samplers = tests.of_file(read(data, "UTC", partial(beside, file)))
    else:
        names = [subject] if subject else registry.problem_types()
        samplers = {name: tests.of_type(name, settings_given(settings)) for name in names}
    failures = 0
    for title, sampler in samplers.items():
        report = tests.run(sampler, count, draws)
        failures += bool(report.faults)
        click.echo(report.as_text(title))
    if failures:
        say(f"{failures} of {len(samplers)} did not pass.")
        raise SystemExit(1)
