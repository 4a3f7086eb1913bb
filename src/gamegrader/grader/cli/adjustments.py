"""Commands that put grades right. Each shows who gains or loses before anything changes."""

import sys
from collections.abc import Sequence
from inspect import getdoc
from typing import Any, BinaryIO

import click

from gamegrader.grader.adjustments import service
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext, Report
from gamegrader.grader.adjustments.operations import Extensions, grant_extensions, list_actions
from gamegrader.grader.cli.database import open_assignment, system_user
from gamegrader.grader.cli.operations import command, parameters, run
from gamegrader.grader.cli.terminal import FILE, counted, progress_bar, reading, say, settings_given, warn
from gamegrader.grader.gradebook.effects import Movement
from gamegrader.grader.support import process_pool, tables
from gamegrader.grader.support.validation import validate
from gamegrader.grader.worker.sweeper import run_course_jobs

adjust = click.Group(commands=[command("list COURSE SLUG", list_actions)])

_YES = click.Option(["--yes", "-y"], is_flag=True, help="Apply it without asking.")
# The fields that are typed otherwise on a command line.
_OPTIONS = [
    click.Option(["--set", "key"], multiple=True, required=True, metavar="FIELD=VALUE", help="As answer=B."),
    click.Option(["--file"], type=FILE, help="Take new content from it."),
]


@adjust.command(params=parameters("COURSE SLUG FILE", Extensions), help=grant_extensions.summary)
def extensions(file: BinaryIO, **values: Any) -> None:
    with reading(file) as data:
        report = run(grant_extensions, data=data, **values)
    for summary in report.granted:
        say(f"Would {summary}." if report.dry_run else f"{summary}.")
    for row in report.skipped:
        say(f"Line {row.line}: {row.reason}.")
    say(f"{counted(len(report.granted), 'extension')}; {counted(report.unchanged, 'row')} with nothing new.")
    show_movements(report.movements)
    warn(report.warnings)


def _add_command(name: str, kind: type[Adjustment]) -> None:
    """The adjustment's required fields are arguments, and the rest are options."""
    required = [key for key, field in kind.model_fields.items() if field.is_required()]
    arguments = " ".join(["course", "slug", *(key for key in required if key not in ("reason", "key"))])
    options = [option for option in _OPTIONS if option.name in kind.model_fields]
    # So that an answer such as -3/5 is not taken for an option.
    settings = {"ignore_unknown_options": "answer" in required}

    @adjust.command(
        name, params=parameters(arguments, kind, *options, _YES), help=getdoc(kind), context_settings=settings
    )
    def callback(course: str, slug: str, yes: bool, **values: Any) -> None:
        values = {key: value for key, value in values.items() if value is not None}
        values |= {"key": settings_given(values["key"])} if "key" in values else {}
        values |= {"file": tables.decode(values["file"].read())} if "file" in values else {}
        _preview_and_apply(course, slug, validate(kind, values, ""), yes)


def _preview_and_apply(course: str, slug: str, adjustment: Adjustment, yes: bool) -> None:
    with open_assignment(course, slug) as (site, assignment):
        run_course_jobs(site, assignment.course)
        with progress_bar("Working") as progress, process_pool.every_core() as mapper:
            context = AdjustmentContext(system_user(), progress, mapper)
            plan = service.plan(site, assignment.id, adjustment, context)
        if adjustment.dry_run or not yes:
            show_report(plan.preview)
            if adjustment.dry_run:
                return
            if not sys.stdin.isatty():
                raise click.ClickException("nothing was changed; add --yes to apply it")
            click.confirm("Apply it?", abort=True, err=True)
            plan = plan.as_previewed()
            if plan.remarking:
                plan.remarking.catch_up(site, lambda *_: None)
        with site.write() as db:
            report = service.apply(db, plan)
        if yes:
            show_report(report)
        say("Done." if adjustment.kind == "undo" else f"Done, as action {report.action}.")
        run_course_jobs(site, assignment.course)


def show_report(report: Report) -> None:
    say(f"Would {report.summary}." if report.dry_run else f"{report.summary}.")
    show_movements(report.movements)
    warn(report.warnings)


def show_movements(movements: Sequence[Movement]) -> None:
    if movements:
        rows = [
            [change.student_id, change.name, str(change.before), str(change.after)] for change in movements
        ]
        click.echo(tables.write([["student_id", "name", "before", "after"], *rows]), nl=False)
    gains = sum(change.after.points > change.before.points for change in movements)
    losses = sum(change.after.points < change.before.points for change in movements)
    say(f"{counted(len(movements), 'grade')} affected: {gains:,} up, {losses:,} down.")


for _name, _kind in service.ADJUSTMENTS.items():
    _add_command(_name, _kind)
