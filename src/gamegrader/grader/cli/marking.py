"""Commands for hand marking and appeals."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from gamegrader.grader.cli.adjustments import show_report
from gamegrader.grader.cli.terminal import (
    ID,
    assignment_arguments,
    counted,
    course_argument,
    dry_run_option,
    echo_table,
    open_assignment,
    open_course,
    say,
    system_user,
)

if TYPE_CHECKING:
    from gamegrader.grader.hand_marking.views import Item

question_option = click.option("--question", help="Only this question.")
item_argument = click.argument("item_id", metavar="ID", type=ID)
names_option = click.option("--hide-names", is_flag=True, help="Do not say whose answer it is.")


@click.group()
def marking() -> None:
    """Mark essays, explanations and answers under review."""


@marking.command("list")
@assignment_arguments
@question_option
def list_queue(course: str, slug: str, question: str | None) -> None:
    """List what awaits a marker, as CSV."""
    from gamegrader.grader.hand_marking import queue, views

    with open_assignment(course, slug) as (site, assignment), site.read() as db:
        echo_table(views.QueueEntry, views.entries(db, assignment, queue.waiting(db, assignment, question)))
        for part, count in queue.never_entered(db, assignment).items():
            say(f"{part}:points has yet to be entered from a file for {counted(count, 'student')}.")


@marking.command("next")
@assignment_arguments
@question_option
@names_option
def claim_next(course: str, slug: str, question: str | None, hide_names: bool) -> None:
    """Take the next item and show it. Nobody else is given it for 30 minutes."""
    from gamegrader.grader.hand_marking import queue, views

    with open_assignment(course, slug) as (site, assignment):
        with site.read() as db:
            items = queue.waiting(db, assignment, question)
        with site.write() as db:
            taken = queue.claim_next(db, assignment, items, system_user())
        with site.read() as db:
            item = taken and views.item(db, queue.find(db, assignment.course, taken.id), hide_names)
    if item:
        click.echo("\n".join(_lines(item)))
    else:
        say("All that is left is in markers' hands." if items else "Nothing is in the queue.")


@marking.command("show")
@course_argument
@item_argument
@names_option
def show_item(course: str, item_id: int, hide_names: bool) -> None:
    """Show an item, marked or not."""
    from gamegrader.grader.hand_marking import queue, views

    with open_course(course) as (site, found), site.read() as db:
        click.echo("\n".join(_lines(views.item(db, queue.find(db, found, item_id), hide_names))))


@marking.command("give")
@course_argument
@item_argument
@click.option("--item", "items", multiple=True, help="A rubric item that applies.")
@click.option("--points", help="Added to what the items give; without a rubric, the mark.")
@click.option("--comment", default="", help="The student sees it with their marks.")
@click.option("--replaces", metavar="MARK", help="The mark that you saw. Needed to replace a colleague's.")
def give(course: str, item_id: int, **fields: object) -> None:
    """Mark an item, and with it every identical answer."""
    from gamegrader.grader.grading.points import show
    from gamegrader.grader.hand_marking import queue
    from gamegrader.grader.support.errors import Conflict
    from gamegrader.grader.support.validation import validate

    given = validate(queue.Marking, fields, "")
    with open_course(course) as (site, found), site.write() as db:
        try:
            mark = queue.mark(db, queue.find(db, found, item_id), system_user(), given)
        except queue.AlreadyMarked as refusal:
            raise Conflict(f"{refusal}. To replace it, add --replaces {refusal.mark.id}") from None
    say(f"Item {item_id} gets {show(mark.points)}.")


@marking.command("release")
@course_argument
@item_argument
def release(course: str, item_id: int) -> None:
    """Put an item back in the queue."""
    from gamegrader.grader.hand_marking import queue

    with open_course(course) as (site, found), site.write() as db:
        queue.release(db, queue.find(db, found, item_id))


def _lines(item: "Item") -> Iterator[str]:
    from gamegrader.generators.documents import printable
    from gamegrader.grader.grading.points import show

    yield f"Item {item.id}: {item.question}.{item.part}{f', by {item.student}' if item.student else ''}"
    yield f"\n{item.statement.text}\n\n{item.prompt.text}\n"
    yield from (f"> {printable(line)}" for line in item.answer.splitlines())
    yield from (f"> file {digest}" for digest in item.files)
    yield f"\n{item.why.text}"
    yield from (f"Model answer, {part}: {text}" for part, text in item.model_answers.items())
    yield f"\nOut of {show(item.max_points)}, starting from {show(item.starts_from)}."
    yield from (f"  {one.id}: {show(one.points)} for {one.text}" for one in item.rubric)
    if mark := item.mark:
        yield f"Mark {mark.id}: {mark}"


@click.group()
def appeal() -> None:
    """Record and answer appeals."""


@appeal.command("list")
@assignment_arguments
@click.option("--open", "only_open", is_flag=True, help="Only those that have no answer yet.")
def list_appeals(course: str, slug: str, only_open: bool) -> None:
    """List an assignment's appeals, as CSV."""
    from gamegrader.grader.appeals.service import AppealView, appeals

    with open_assignment(course, slug) as (site, assignment), site.read() as db:
        found = map(AppealView.of, db.scalars(appeals(assignment)))
        echo_table(AppealView, [one for one in found if not (only_open and one.replied_at)])


@appeal.command("open")
@assignment_arguments
@click.argument("student")
@click.argument("question")
@click.option("--part")
@click.option("--text", required=True, help="What the student asks.")
def open_appeal(course: str, slug: str, student: str, **asked: str | None) -> None:
    """Record an appeal that a student made in person."""
    from gamegrader.grader.appeals import service
    from gamegrader.grader.courses.directory import Directory
    from gamegrader.grader.support.validation import validate

    new = validate(service.NewAppeal, asked, "")
    with open_assignment(course, slug) as (site, assignment), site.write() as db:
        member = Directory(db, assignment.course).find_student(student)
        opened = service.open_appeal(db, assignment, member, system_user(), new)
    say(f"Recorded as appeal {opened.id}.")


@appeal.command("answer")
@course_argument
@click.argument("appeal_id", metavar="ID", type=ID)
@click.option("--reply", required=True, help="What the student is told.")
@click.option("--points", help="Also set the part's points, as an override.")
@dry_run_option
def answer_appeal(course: str, appeal_id: int, **given: object) -> None:
    """Answer an appeal."""
    from gamegrader.grader.appeals import service
    from gamegrader.grader.db.models import Role
    from gamegrader.grader.support.validation import validate

    reply = validate(service.Reply, given, "")
    with open_course(course) as (site, found), site.write() as db:
        answered = service.answer(db, found, appeal_id, system_user(), Role.INSTRUCTOR, reply)
    if answered.override:
        show_report(answered.override)
    say("This was a dry run: nothing was changed." if reply.dry_run else f"Appeal {appeal_id} is answered.")


COMMANDS = (marking, appeal)
