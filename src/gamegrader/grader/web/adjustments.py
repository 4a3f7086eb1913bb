"""Corrections. Each starts from the thing to be corrected, which its address names, and is previewed."""

from fractions import Fraction
from inspect import getdoc
from typing import Any, NamedTuple

from apiflask import APIBlueprint
from flask import flash, g, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.generators.problem import in_words
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments import listing, service
from gamegrader.grader.adjustments.base import Adjustment, AdjustmentContext
from gamegrader.grader.adjustments.operations import ADJUST, grant_extensions
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import find_student
from gamegrader.grader.db.models import INSTRUCTORS, STAFF, Assignment, Member, Question
from gamegrader.grader.gradebook.class_work import ClassWork
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Forbidden, NotFound, Stale
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web import pagination
from gamegrader.grader.web.access import ASSIGNMENT, page
from gamegrader.grader.web.forms import (
    held_upload,
    is_posted,
    redirect_to,
    row_id,
    show,
    showing_refusals,
    typed,
)
from gamegrader.grader.web.operations import run

blueprint = APIBlueprint("adjusting", __name__, enable_openapi=False)


class Wording(NamedTuple):
    title: str
    about: str = ""
    """By default, the adjustment's docstring."""


WORDING = {
    "extend": Wording("Give an extension"),
    "add-minutes": Wording("Add minutes"),
    "reopen": Wording("Reopen"),
    "override": Wording("Set the points", "They count in place of any answer."),
    "excuse": Wording("Excuse from the assignment", "It then does not count for this student."),
    "full-credit": Wording("Give full marks"),
    "refund-attempts": Wording("Give attempts back"),
    "drop": Wording("Drop the question"),
    "also-accept": Wording("Also accept an answer", "It counts as right for all who have the same problem."),
    "void-batch": Wording("Take back a batch"),
    "regrade": Wording("Mark again"),
    "reissue": Wording("Give new problems", "They come with fresh attempts. Earlier work stays on record."),
    "use-spare": Wording("Match a spare paper"),
    "undo": Wording("Undo a correction", "It stays on record, and no longer counts."),
}
_NOT_ASKED = "dry_run", "based_on", "file"
_FROM_THE_ADDRESS = "question", "part", "student", "batch", "action"


@blueprint.app_template_global("correction")
def wording_of(name: str) -> Wording:
    return WORDING.get(name) or Wording(in_words(name))


@page(blueprint, "GET", f"{ASSIGNMENT}/actions", STAFF)
def listed(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        taken = list(reversed(listing.described(db, assignment).values()))
        paged, names = pagination.Paged.of(len(taken)), courses.staff_names(db, who.course)
        return show(
            "staff/actions.html", assignment=assignment, taken=taken[paged.rows], paged=paged, names=names
        )


@page(blueprint, "GET POST", f"{ASSIGNMENT}/actions/<name>", STAFF)
def adjust(who: Caller, slug: str, name: str) -> ResponseReturnValue:
    if not (kind := service.ADJUSTMENTS.get(name)):
        raise NotFound("there is no such action")
    if who.role not in kind.roles:
        raise Forbidden("this action is for instructors")
    with site().read() as db:
        context = _form(db, assignments.find(db, who.course, slug), kind)
    report, outdated = None, None
    if is_posted():
        with showing_refusals():
            given = {
                key: request.form.get(key, request.args.get(key, "")).strip() for key in kind.model_fields
            }
            values = {key: text for key, text in given.items() if text and key not in _NOT_ASKED}
            if kind.is_slow:
                job = run(ADJUST[name], who, slug=slug, dry_run=True, **values)
                return redirect_to("job.follow", job_id=job.id)
            adjustment = validate(kind, values | {"dry_run": True}, "")
            if is_posted("apply"):
                try:
                    applied = run(ADJUST[name], who, slug=slug, based_on=typed("based_on"), **values)
                    flash(f"Done. {applied.description}.")
                    student = request.args.get("student")
                    return (
                        redirect_to("history.of_student", student=student)
                        if student
                        else redirect_to(".listed")
                    )
                except Stale as stale:
                    g.status, outdated = stale.status, str(stale)
            planned = service.plan(site(), context["assignment"].id, adjustment, AdjustmentContext(who.name))
            report = planned.preview
    title, about = wording_of(name)
    return show(
        "staff/adjust.html",
        **context,
        title=title,
        about=about or getdoc(kind),
        report=report,
        outdated=outdated,
    )


def _form(db: Session, assignment: Assignment, kind: type[Adjustment]) -> dict[str, Any]:
    """What the address names, and the fields that are left to ask."""
    named = {key: request.args[key] for key in _FROM_THE_ADDRESS if request.args.get(key)}
    question = assignments.find_question(assignment, named["question"]) if "question" in named else None
    asked = [key for key in kind.model_fields if key not in (*named, *_NOT_ASKED)]
    everyone = courses.in_name_order(db.scalars(courses.students(assignment.course)))
    sections, versions = pagination.sections(everyone), len((question and question.versions) or ())
    is_required = {key: field.is_required() for key, field in kind.model_fields.items()}
    is_useful = {
        "question": is_required.get("question"),
        "part": question and len(question.part_points) > 1,
        "section": sections and "student" not in named,
        "version": versions > 1 and "student" not in named,
        # Dates belong to the whole assignment.
        "due": assignment.due and not question,
        "closes": assignment.closes and not question,
    }
    undone = listing.described(db, assignment).get(request.args.get("action", 0, type=row_id))
    student = find_student(db, assignment.course, named["student"]) if "student" in named else None
    part = assignments.find_part(question, named["part"]) if question and "part" in named else None
    return {
        "earned": _earned(db, question, part, student) if question and student else None,
        "assignment": assignment,
        "question": question,
        "part": part,
        "student": student,
        "undone": undone and undone[1],
        "asked": sorted((key for key in asked if is_useful.get(key, True)), key=lambda key: key == "reason"),
        "fields": kind.model_fields,
        "choices": {
            "student": {each.student_id: f"{each.name} ({each.student_id})".strip() for each in everyone},
            "section": sections,
            "version": {number: f"Version {number + 1}" for number in range(versions)},
            "question": {each.slug: each.heading for each in assignment.questions},
            "part": {part: question.part_title(part) for part in question.part_points} if question else {},
        },
    }


def _earned(db: Session, question: Question, part: str | None, student: Member) -> Fraction:
    parts = ClassWork(db, question.assignment, [student]).grades[student.id].parts
    worth = {name: most for name, most in question.part_points.items() if part in (None, name)}
    return sum((most * parts[question.id, name].score for name, most in worth.items()), Fraction(0))


@page(blueprint, "GET POST", f"{ASSIGNMENT}/extensions", INSTRUCTORS)
def extensions(who: Caller, slug: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
    held, report = None, None
    if is_posted():
        with showing_refusals("file"):
            held, data = held_upload(who)
            # A file that was chosen after the preview gets a preview of its own.
            dry_run = not (is_posted("apply") and str(held) == typed("held"))
            report = run(grant_extensions, who, slug=slug, data=data, reason=typed("reason"), dry_run=dry_run)
            if not dry_run:
                flash(f"Extensions granted: {len(report.granted):,}.")
                return redirect_to(".listed")
    return show("staff/extensions.html", assignment=assignment, held=held, report=report)
