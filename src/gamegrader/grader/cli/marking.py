"""Commands for hand marking and appeals."""

from collections.abc import Container, Iterator
from typing import Any

import click

from gamegrader.generators.documents import printable, to_text
from gamegrader.generators.documents.student_text import written_answer
from gamegrader.grader.appeals import operations as appeals
from gamegrader.grader.appeals.service import Reply
from gamegrader.grader.cli.adjustments import show_report
from gamegrader.grader.cli.database import open_assignment, open_course, system_user
from gamegrader.grader.cli.operations import command, parameters, run
from gamegrader.grader.cli.terminal import assignment_arguments, counted, echo_table, say
from gamegrader.grader.grading.points import show
from gamegrader.grader.hand_marking import marks, queue, views
from gamegrader.grader.hand_marking import operations as hand_marking
from gamegrader.grader.hand_marking.views import Item
from gamegrader.grader.support.errors import Conflict

question_option = click.option("--question", help="Only this question.")
_REPLACES = click.Option(
    ["--replaces"], metavar="MARK", help="The mark that you saw. Needed to replace a colleague's."
)

marking = click.Group(commands=[command("release COURSE ITEM_ID", hand_marking.release)])


@marking.command("list")
@assignment_arguments
@question_option
def list_queue(course: str, slug: str, question: str | None) -> None:
    """List what awaits a marker, as CSV."""
    with open_assignment(course, slug) as (site, assignment), site.read() as db:
        echo_table(views.QueueEntry, views.entries(db, assignment, queue.waiting(db, assignment, question)))
        for part, count in queue.never_entered(db, assignment).items():
            say(f"{part}:points has yet to be entered from a file for {counted(count, 'student')}.")


@marking.command("next", params=parameters("COURSE SLUG", hand_marking.Anonymity))
@question_option
def claim_next(course: str, slug: str, question: str | None, hide_names: bool) -> None:
    """Take the next item and show it. Nobody else is given it for 30 minutes."""
    with open_assignment(course, slug) as (site, assignment):
        with site.read() as db:
            items = queue.waiting(db, assignment, question)
        with site.write() as db:
            taken = queue.claim_next(db, assignment, items, system_user())
        with site.read() as db:
            item = taken and views.item(db, queue.find(db, assignment.course, taken.id), hide_names)
    if item:
        _show(course, item)
    else:
        say("All that is left is in markers' hands." if items else "Nothing is in the queue.")


@marking.command("show", params=parameters("COURSE ITEM_ID", hand_marking.Anonymity))
def show_item(course: str, **values: Any) -> None:
    """Show an item, marked or not."""
    _show(course, run(hand_marking.read_item, course, **values))


@marking.command(params=parameters("COURSE ITEM_ID", marks.Marking, _REPLACES))
def give(item_id: int, **values: Any) -> None:
    """Mark an item, and with it every identical answer."""
    try:
        mark = run(hand_marking.mark, item_id=item_id, **values)
    except marks.AlreadyMarked as refusal:
        raise Conflict(f"{refusal}. To replace it, add --replaces {refusal.mark.id}") from None
    say(f"Item {item_id} gets {show(mark.points)}.")


def _show(course: str, item: Item) -> None:
    with open_course(course) as context, context.site.read() as db:
        written_parts = set(queue.find(db, context.course, item.id).submission.instance.question.rubrics)
    click.echo("\n".join(_lines(item, written_parts)))


def _lines(item: Item, written_parts: Container[str]) -> Iterator[str]:
    def shown(part: str, text: str) -> str:
        """An answer that a checker could not mark must be seen just as it was typed."""
        return to_text(written_answer(text)) if part in written_parts else text

    yield f"Item {item.id}: {item.question}.{item.part}{f', by {item.student}' if item.student else ''}"
    yield f"\n{item.statement.text}\n\n{item.prompt.text}\n"
    yield from (f"> {printable(line)}" for line in shown(item.part, item.answer).splitlines())
    yield from (f"> file {digest}" for digest in item.files)
    yield f"\n{item.why.text}"
    yield from (f"Model answer, {part}: {shown(part, text)}" for part, text in item.model_answers.items())
    yield f"\nOut of {show(item.max_points)}, starting from {show(item.starts_from)}."
    yield from (f"  {entry.id}: {show(entry.points)} for {entry.text}" for entry in item.rubric)
    if mark := item.mark:
        yield f"Mark {mark.id}: {to_text(written_answer(str(mark)))}"


appeal = click.Group(
    commands=[
        command("list COURSE SLUG", appeals.list_appeals, help="List an assignment's appeals, as CSV."),
        command(
            "open COURSE SLUG STUDENT QUESTION", appeals.record_appeal, says="Recorded as appeal {result.id}."
        ),
    ]
)


@appeal.command(params=parameters("COURSE APPEAL_ID", Reply), help=appeals.answer_appeal.summary)
def answer(appeal_id: int, **values: Any) -> None:
    if override := run(appeals.answer_appeal, appeal_id=appeal_id, **values).override:
        show_report(override)
    is_dry_run = values["dry_run"]
    say("This was a dry run: nothing was changed." if is_dry_run else f"Appeal {appeal_id} is answered.")
