"""An action in titles and names, for the pages. Its `summary` has the ids that commands take."""

import re
from datetime import datetime
from fractions import Fraction

from gamegrader.grader.db.models import Action, Assignment, Member, Question
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.grading.points import show
from gamegrader.grader.support import times

_SENTENCES = {
    Kind.EXTEND: "Extension for {whom}: {granted}",
    Kind.ADD_MINUTES: "{minutes} more minutes for {whom}",
    Kind.REOPEN: "Reopened for {whom}, for {minutes} minutes",
    Kind.OVERRIDE: "Points of {whom} for {what} set to {points}",
    Kind.EXCUSE: "{whom} excused",
    Kind.FULL_CREDIT: "Full marks on {what} for {whom}",
    Kind.REFUND_ATTEMPTS: "Attempts at {what} given back to {whom}",
    Kind.DROP: "{what} dropped",
    Kind.ALSO_ACCEPT: "{quoted} also accepted for {what}",
    Kind.RUBRIC_ITEM: "Rubric item {quoted} of {what} added or changed",
    Kind.VOID_BATCH: "Batch {batch} taken back",
    Kind.REGRADE: "Answers of {whom} to {what} marked again",
    Kind.CORRECT_KEY: "Key of {what} corrected",
    Kind.REISSUE: "New problems in {what} for {whom}",
    Kind.USE_SPARE: "Spare paper {code} given to {whom}",
}


def describe(action: Action, assignment: Assignment, student: Member | None) -> str:
    """`student` is the one whom it names."""
    question = next((q for q in assignment.all_questions if q.id == action.question_id), None)
    what = f"“{question.heading_of(action.part)}”" if question else "every question"
    quoted = re.search("“.*”", action.summary, re.S)
    words = {"what": what, "whom": _whom(action, student), "quoted": quoted[0] if quoted else ""}
    if action.kind == Kind.EXTEND:
        words["granted"] = _granted(action, what, assignment.course.timezone)
    if action.kind == Kind.OVERRIDE and question:
        words["points"] = _points(action, question)
    floor = ", lowering nobody" if action.details.get("never_lower") else ""
    return _SENTENCES[Kind(action.kind)].format_map(action.details | words) + floor


def _whom(action: Action, student: Member | None) -> str:
    if student or action.section:
        return student.shown_name if student else f"section {str(action.section).upper()}"
    return "everyone" if action.version is None else f"those with version {action.version + 1}"


def _granted(action: Action, what: str, timezone: str) -> str:
    dates = {name: action.details.get(name) for name in ("due", "closes")}
    granted = [
        f"{name} {times.local(datetime.fromisoformat(at), timezone)}" for name, at in dates.items() if at
    ]
    if attempts := action.details.get("attempts"):
        granted.append(f"{attempts} more attempt{'s' if attempts > 1 else ''} at {what}")
    return "; ".join(granted)


def _points(action: Action, question: Question) -> str:
    most = question.part_points[action.part] if action.part else question.total_points
    return f"{show(Fraction(action.details['score']) * most)} of {show(most)}"
