"""One student's work on an assignment, with all that has happened to it. Their corrections start here."""

from datetime import datetime
from typing import Any, NamedTuple

from apiflask import APIBlueprint
from flask import request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.generators import registry
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import listing
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.models import STAFF, Assignment, Member
from gamegrader.grader.gradebook import loading
from gamegrader.grader.hand_marking import marks, views
from gamegrader.grader.http.context import site
from gamegrader.grader.records.history import History, history
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.events import describe_event
from gamegrader.grader.web.forms import show

blueprint = APIBlueprint("history", __name__, enable_openapi=False)


class Change(NamedTuple):
    at: datetime
    actor: str
    what: str
    words: str = ""
    action_id: int = 0
    """Of a correction that still stands."""


@page(blueprint, "GET", f"{ASSIGNMENT}/history", STAFF)
def of_student(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        student = who.student(db, request.args.get("student"), even_if_withdrawn=True)
        context = work_of(db, assignment, student)
        changes = _changes(context["story"], assignment, student, context["actions"])
        return show("staff/history.html", **context, changes=sorted(changes))


def work_of(db: Session, assignment: Assignment, student: Member) -> dict[str, Any]:
    """What the macros of `staff/work.html` need."""
    rulings, types = loading.rulings(db, assignment.id), registry.problem_types()
    issued = assignments.instances(db, assignment.questions, [student.id]).values()
    return {
        "assignment": assignment,
        "student": student,
        "story": history(db, assignment, student),
        "asked": {each.question_id: views.asked(db, each, rulings) for each in issued},
        "rubrics": {
            (question.id, part): marks.rubric_of(db, question, part).items
            for question in assignment.questions
            for part in question.rubrics
        },
        "mistakes": {q.id: getattr(types.get(q.problem), "mistakes", {}) for q in assignment.all_questions},
        "actions": {key: words for key, (_, words) in listing.described(db, assignment).items()},
        "names": courses.staff_names(db, assignment.course) | {student.handle: student.shown_name},
    }


def _changes(
    story: History, assignment: Assignment, student: Member, actions: dict[int, str]
) -> list[Change]:
    titles, questions = {assignment.slug: assignment.title}, {q.slug: q for q in assignment.all_questions}
    changes = [Change(event.at, event.actor, *describe_event(event, titles)) for event in story.events]
    for action in story.actions:
        standing = 0 if action.undone_at else action.id
        changes.append(Change(action.at, action.actor, actions[action.id], action.reason, standing))
        if action.undone_at:
            undone = f"Undone: {actions[action.id]}"
            changes.append(Change(action.undone_at, action.undone_by or "", undone, action.undo_reason or ""))
    for appeal in story.appeals:
        about = questions[appeal.question].heading_of(appeal.part)
        changes.append(Change(appeal.opened_at, student.handle, f"Appeal on “{about}”", appeal.text))
        if appeal.replied_at:
            answered = f"Appeal on “{about}” answered"
            changes.append(Change(appeal.replied_at, appeal.replied_by or "", answered, appeal.reply or ""))
    return changes
