"""Commands for how a course's total is worked out, and for one student's."""

from fractions import Fraction

import click

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.cli.database import open_course
from gamegrader.grader.cli.operations import run
from gamegrader.grader.cli.terminal import course_argument, say
from gamegrader.grader.gradebook.totals import without_weight
from gamegrader.grader.grading.points import show
from gamegrader.grader.grading.totals import Scheme
from gamegrader.grader.totals import operations as totals
from gamegrader.grader.totals.scheme_input import table_of


@click.command()
@course_argument
@click.option("--weight", "weights", multiple=True, metavar="CATEGORY=PERCENT", help="They add up to 100.")
@click.option("--drop-lowest", multiple=True, metavar="CATEGORY=COUNT", help="Grades that do not count.")
@click.option("--letter", "letters", multiple=True, metavar="LETTER=PERCENT", help="The least for a letter.")
def scheme(course: str, **tables: tuple[str, ...]) -> None:
    """Show or set how the course's total is worked out.

    Options of one kind replace all that were set before. An empty one, such as --letter "", clears them.
    """
    if given := {name: table_of(name, lines) for name, lines in tables.items() if lines}:
        run(totals.change_scheme, course, **given)
    with open_course(course) as context, context.site.read() as db:
        warnings = without_weight(context.course, db.scalars(assignments.of_course(context.course)))
    if not (current := Scheme.of(context.course.scheme)).categories:
        click.echo("Every point counts alike.")
    for line in totals.described(current):
        click.echo(line)
    for warning in warnings:
        say(f"{warning}.")


@click.command(help=totals.read_total.summary)
@course_argument
@click.argument("student")
def total(course: str, student: str) -> None:
    reached = run(totals.read_total, course, student=student)
    groups = [
        (f"{each.name}, {show(each.weight)}% of the total: {_percent(each.percent)}", each.items)
        for each in reached.categories
    ]
    for heading, items in [
        *groups,
        *[("In no category", reached.without_weight)] * bool(reached.without_weight),
    ]:
        click.echo(heading)
        for item in items:
            why = f" ({item.left_out})" if item.left_out else ""
            click.echo(f"  {item.slug}: {show(item.points)} of {show(item.max_points)}{why}")
    click.echo(f"Total: {_percent(reached.percent)}" + (f", {reached.letter}" if reached.letter else ""))


def _percent(percent: Fraction | None) -> str:
    return "nothing counts yet" if percent is None else f"{show(percent)}%"
