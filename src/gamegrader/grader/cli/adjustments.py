"""Commands that put grades right. Each shows who gains or loses before anything changes."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from gamegrader.grader.cli.terminal import (
    FILE,
    ID,
    assignment_arguments,
    counted,
    dry_run_option,
    echo_table,
    map_option,
    open_assignment,
    progress_bar,
    reading,
    say,
    settings_given,
    system_user,
)

if TYPE_CHECKING:
    from gamegrader.grader.adjustments.base import Report
    from gamegrader.grader.gradebook.effects import Movement

question = click.argument("question")
some_question = click.option("--question", help="Only this question.")
part = click.option("--part", help="Only this part.")
student = click.option("--student", metavar="PERSON", help="Only this student.")
section = click.option("--section", help="Only this section.")
version = click.option("--version", type=int, help="Only this version, counted from 0.")
never_lower = click.option("--never-lower", is_flag=True, help="Keep each answer's old score as a floor.")

_COMMANDS: dict[str, tuple[str, Sequence[Callable[[Any], Any]]]] = {
    "extend": (
        "Give a student or a section later dates or more attempts.",
        [
            student,
            section,
            click.option("--due", metavar="TIME", help="In the course's zone, as '2030-02-01 23:59'."),
            click.option("--closes", metavar="TIME", help="By default it moves as far as the due time."),
            click.option("--attempts", type=int, help="Extra attempts at each part."),
            some_question,
            part,
        ],
    ),
    "regrade": (
        "Mark the stored answers again with today's checker.",
        [some_question, part, student, never_lower],
    ),
    "correct-key": (
        "Correct the key of a question that you wrote, and mark its answers again.",
        [
            question,
            click.option(
                "--set", "key", multiple=True, required=True, metavar="FIELD=VALUE", help="As answer=B."
            ),
            version,
            never_lower,
        ],
    ),
    "also-accept": (
        "Count one more answer as right, for everyone who has the instance of this student or version.",
        [question, click.argument("answer"), part, student, version],
    ),
    "full-credit": ("Give full marks for a question or a part.", [question, part, student, version]),
    "refund-attempts": ("Give back the attempts used so far.", [question, part, student, version]),
    "drop": ("Drop a question, and scale the rest to the total.", [question]),
    "reissue": (
        "Give new instances and fresh attempts.",
        [
            some_question,
            student,
            section,
            version,
            click.option("--file", type=FILE, help="Take new content from it."),
        ],
    ),
    "override": (
        "Set a student's points for a question or a part.",
        [click.argument("student"), question, click.argument("points"), part],
    ),
    "excuse": ("Excuse a student from the assignment.", [click.argument("student")]),
    "rubric-item": (
        "Add or change a rubric item, and with it every mark that used it.",
        [
            question,
            click.argument("item"),
            part,
            click.option("--text", help="What the student is told."),
            click.option("--points", help="Negative to subtract."),
        ],
    ),
    "use-spare": (
        "Give a student the problems of the spare paper that they wrote on.",
        [click.argument("code"), click.argument("student")],
    ),
    "void-batch": ("Take back a file of answers, by its batch number.", [click.argument("batch", type=ID)]),
    "undo": ("Undo an action, by the id that `adjust list` shows.", [click.argument("action", type=ID)]),
}


@click.group()
def adjust() -> None:
    """Extend, regrade, override and otherwise put grades right."""


@adjust.command("list")
@assignment_arguments
def list_actions(course: str, slug: str) -> None:
    """List the actions taken on an assignment, as CSV."""
    from gamegrader.grader.adjustments.listing import ActionView, actions

    with open_assignment(course, slug) as (site, assignment), site.read() as db:
        echo_table(
            ActionView, [ActionView.model_validate(action) for action in db.scalars(actions(assignment))]
        )


@adjust.command()
@assignment_arguments
@click.argument("file", type=FILE)
@click.option("--reason", default="", help="For the rows that give none.")
@map_option
@dry_run_option
def extensions(
    course: str, slug: str, file: BinaryIO, reason: str, mapped: tuple[str, ...], dry_run: bool
) -> None:
    """Grant the extensions in a table, all or none."""
    from gamegrader.grader.adjustments import extensions_file
    from gamegrader.grader.support import tables

    with open_assignment(course, slug) as (site, found), reading(file) as data:
        table = extensions_file.read(data, tables.mapping_of(mapped))
        with site.read() as db:
            planned = extensions_file.plan(db, found.id, system_user(), table, reason)
        report = planned.preview
        if not dry_run:
            with site.write() as db:
                report = extensions_file.apply(db, planned)
    for summary in report.granted:
        say(f"Would {summary}." if dry_run else f"{summary}.")
    for row in report.skipped:
        say(f"Line {row.line}: {row.reason}.")
    say(f"{counted(len(report.granted), 'extension')}; {counted(report.unchanged, 'row')} with nothing new.")
    show_movements(report.movements)
    for warning in report.warnings:
        say(f"Warning: {warning}")


def _add_command(name: str, summary: str, parameters: Sequence[Callable[[Any], Any]]) -> None:
    def command(course: str, slug: str, yes: bool, **given: Any) -> None:
        _carry_out(name, course, slug, yes, {key: value for key, value in given.items() if value is not None})

    common = (
        click.option("--reason", required=True, help="Why. It is kept in the history."),
        dry_run_option,
        click.option("--yes", "-y", is_flag=True, help="Apply it without asking."),
    )
    for decorate in reversed([assignment_arguments, *parameters, *common]):
        command = decorate(command)
    # So that an answer such as -3/5 is not taken for an option.
    settings = {"ignore_unknown_options": name == "also-accept"}
    adjust.command(name, help=summary, context_settings=settings)(command)


def _carry_out(name: str, course: str, slug: str, yes: bool, given: dict[str, Any]) -> None:
    from gamegrader.grader.adjustments import service
    from gamegrader.grader.adjustments.base import AdjustmentContext
    from gamegrader.grader.support import process_pool
    from gamegrader.grader.support.validation import validate
    from gamegrader.grader.worker.sweeper import run_course_jobs

    given |= {"key": settings_given(given["key"])} if "key" in given else {}
    given |= {"file": _text(given["file"])} if "file" in given else {}
    adjustment = validate(service.ADJUSTMENTS[name], given, "")
    with open_assignment(course, slug) as (site, assignment):
        run_course_jobs(site, assignment.course)
        with progress_bar("Working") as progress, process_pool.every_core() as mapper:
            planned = service.plan(
                site, assignment.id, adjustment, AdjustmentContext(system_user(), progress, mapper)
            )
        if adjustment.dry_run or not yes:
            show_report(planned.preview)
            if adjustment.dry_run:
                return
            if not sys.stdin.isatty():
                raise click.ClickException("nothing was changed; add --yes to apply it")
            click.confirm("Apply it?", abort=True, err=True)
            planned = planned.as_previewed()
            if planned.remarking:
                planned.remarking.catch_up(site, lambda *_: None)
        with site.write() as db:
            report = service.apply(db, planned)
        if yes:
            show_report(report)
        say("Done." if name == "undo" else f"Done, as action {report.action}.")
        run_course_jobs(site, assignment.course)


def _text(file: BinaryIO) -> str:
    from gamegrader.grader.support import tables

    return tables.decode(file.read())


def show_report(report: "Report") -> None:
    say(f"Would {report.summary}." if report.dry_run else f"{report.summary}.")
    show_movements(report.movements)
    for warning in report.warnings:
        say(f"Warning: {warning}")


def show_movements(movements: Sequence["Movement"]) -> None:
    from gamegrader.grader.support import tables

    if movements:
        rows = [[one.student_id, one.name, str(one.before), str(one.after)] for one in movements]
        click.echo(tables.write([["student_id", "name", "before", "after"], *rows]), nl=False)
    gains = sum(one.after.points > one.before.points for one in movements)
    losses = sum(one.after.points < one.before.points for one in movements)
    say(f"{counted(len(movements), 'grade')} affected: {gains:,} up, {losses:,} down.")


for _name, (_summary, _parameters) in _COMMANDS.items():
    _add_command(_name, _summary, _parameters)

COMMANDS = (adjust,)
