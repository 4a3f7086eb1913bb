"""A student's earlier attempts at a question, their appeals, and its worked solution."""

from apiflask import APIBlueprint
from flask import flash
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import EVERYONE
from gamegrader.grader.grading import timing
from gamegrader.grader.http.context import site
from gamegrader.grader.support.times import now
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web.access import QUESTION, page
from gamegrader.grader.web.answering import one_question, round_asked, viewing
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed

blueprint = APIBlueprint("attempts", __name__, enable_openapi=False)


@page(blueprint, "GET POST", f"{QUESTION}/attempts", EVERYONE)
def listed(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    if is_posted() and not who.is_staff:
        with showing_refusals("text"), site().write() as db:
            given = {"question": question, "part": typed("part") or None, "text": typed("text")}
            assignment = assignments.find(db, who.course, slug, False)
            appeals.open_appeal(
                db, assignment, who.student(db), who.name, validate(appeals.NewAppeal, given, "")
            )
            flash("Your appeal has been sent to the staff.")
            return redirect_to(".listed", question=question, round=round_asked())
    with viewing(who, slug) as viewer:
        work, question_id = viewer.work, viewer.disclosure(question).question.policy.id
        return show(
            "student/attempts.html",
            **one_question(viewer, question),
            sent=viewer.attempts(question, round_asked()),
            appeals=appeals.of_student(viewer.db, viewer.student.id, [question_id]),
            may_appeal=not who.is_staff
            and timing.marks_are_released(work.policy, work.student_policy, now()),
        )


@page(blueprint, "GET", f"{QUESTION}/solution", EVERYONE)
def solution(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with viewing(who, slug) as viewer:
        worked = viewer.solution(site(), question, round_asked()).solution
        return show("student/solution.html", **one_question(viewer, question), solution=worked)
