"""A student's assignment: its overview, and one question at a time with its verdicts."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from http import HTTPStatus
from typing import Any

from apiflask import APIBlueprint
from flask import g, make_response, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.appeals import service as appeals
from gamegrader.grader.db.models import EVERYONE, STUDENTS
from gamegrader.grader.files import service as files
from gamegrader.grader.http.context import received_at, site, wait_briefly_for_verdict, wait_for_verdict
from gamegrader.grader.http.rate_limits import SUBMISSIONS, count_request
from gamegrader.grader.scanning import owners
from gamegrader.grader.submissions import accepting, drafts, issued, showing
from gamegrader.grader.submissions.accepting import Accepted, ParsedSubmission
from gamegrader.grader.submissions.issued import Issued
from gamegrader.grader.submissions.merging import Edits, Seen, SentElsewhere
from gamegrader.grader.submissions.problem_cache import CachedProblem, cached_problem
from gamegrader.grader.submissions.showing import Viewer
from gamegrader.grader.submissions.waiting import LONGEST_WAIT_SECONDS
from gamegrader.grader.support.errors import Refusal, Stale
from gamegrader.grader.web import answer_drafts, reading, widgets
from gamegrader.grader.web.access import ASSIGNMENT, QUESTION, page
from gamegrader.grader.web.answer_input import PROGRAM_FIELD, answers_typed
from gamegrader.grader.web.forms import redirect_to, row_id, show, typed

blueprint = APIBlueprint("answering", __name__, enable_openapi=False)


@page(blueprint, "GET", ASSIGNMENT, EVERYONE)
def assignment(who: Caller, slug: str) -> ResponseReturnValue:
    if who.is_staff and not request.args.get("student"):
        return redirect_to("overview.summary")
    return overview(who, slug)


def overview(who: Caller, slug: str) -> ResponseReturnValue:
    with viewing(who, slug) as viewer:
        questions = viewer.snapshot.questions
        theirs = appeals.of_student(viewer.db, viewer.student.id, questions)
        context: dict[str, Any] = {
            "assignment": viewer.assignment(only=[]),
            "student": viewer.student,
            "appeals": theirs,
        }
        context["has_paper"] = owners.has_scanned_paper(viewer.db, viewer.work)
        shown = show("student/assignment.html", **context, **_strip(viewer), every_question=questions)
    # A removed question has no page, so its replies are read here.
    _note_seen(who, [each for each in theirs if each.question_id not in viewer.work.questions])
    return shown


@page(blueprint, "GET", QUESTION, EVERYONE)
def question(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with viewing(who, slug) as viewer:
        asked = viewer.disclosure(question, round_asked()).question
        context = one_question(viewer, question) | _strip(viewer)
        theirs = appeals.of_student(viewer.db, viewer.student.id, [asked.policy.id])
        shown = show(
            "student/question.html",
            **context,
            restored=(not asked.is_finished_round and context["drafts"].get(asked.policy.id))
            or drafts.restored(asked, {}),
            ticket=reading.ticket_for(asked.instance),
            widgets=_widgets(asked.cached),
            appeals=theirs,
        )
    _note_seen(who, theirs)
    return shown


@page(blueprint, "POST", QUESTION, STUDENTS)
def submit(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    arrived = received_at()
    count_request(SUBMISSIONS, str(who.member and who.member.id))
    edits = _edits(who)
    try:
        with site().glance() as db:
            student = who.student(db, request.args.get("student"))
            theirs = issued.find(db, who.course, slug, student.id)
            parsed = accepting.parse(db, theirs, question, student, edits, arrived)
        _check_not_blank(parsed)
        with site().write() as db:
            accepted = accepting.accept(db, parsed)
            owner = drafts.Owner(student.id, drafts.of_question(parsed.instance.question_id))
            answer_drafts.end_submitted(db, owner, parsed.instance.question.part_points, edits.added)
    except Stale as stale:
        return _conflict(who, slug, question, edits, stale)
    if "HX-Request" not in request.headers:
        return redirect_to(".question", question=question, round=_round_of(accepted))
    # A page that is behind stays based on what it shows, until it has been loaded again.
    g.based_on = (
        edits.seen
        if accepted.is_behind
        else Seen(accepted.instance.issue, accepted.id, accepted.instance.round)
    )
    response = make_response(_taken(who, theirs, accepted))
    if accepted.is_behind:
        response.headers["Page-Is-Behind"] = "true"
    return response


@page(blueprint, "GET", f"{QUESTION}/verdicts", EVERYONE)
def verdicts(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    """With `after`, it first waits for that submission to be marked."""
    after = request.args.get("after", type=row_id)
    if after and not wait_for_verdict(who, after, LONGEST_WAIT_SECONDS):
        return "", HTTPStatus.NO_CONTENT
    with viewing(who, slug) as viewer:
        return _verdicts(viewer, question, round_asked())


def viewing(who: Caller, slug: str) -> AbstractContextManager[Viewer]:
    return showing.viewing(site(), who, slug, request.args.get("student"))


def round_asked() -> int | None:
    """A mastery question's page stays on its round, though an answer starts the next."""
    return request.args.get("round", type=row_id)


def _round_of(accepted: Accepted) -> int | None:
    return accepted.instance.round if accepted.instance.question.mastery else None


def one_question(viewer: Viewer, slug: str) -> dict[str, Any]:
    """What a template needs to show one question."""
    asked = viewer.disclosure(slug, round_asked())
    assignment = viewer.assignment([asked])
    heading = f"{asked.question.number}. {asked.question.instance.question.shown_title}"
    shown = {"question": assignment.questions[0], "heading": heading, "student": viewer.student}
    return {"assignment": assignment, **shown}


def _strip(viewer: Viewer) -> dict[str, Any]:
    """Each question's progress, and the drafts, which staff do not see."""
    restored = {} if viewer.is_staff else drafts.restore(viewer.db, viewer.work)
    drafted = {question_id for question_id, each in restored.items() if each.has_work}
    return {"strip": viewer.questions(), "drafts": restored, "drafted": drafted}


def _note_seen(who: Caller, shown: Sequence[Any]) -> None:
    if not who.is_staff and (new := [each.id for each in shown if each.reply and not each.reply_seen_at]):
        with site().write(repeatable=True) as db:
            appeals.note_replies_seen(db, new)


def _check_not_blank(parsed: ParsedSubmission) -> None:
    """A receipt for nothing would look like one for an answer. A program's starter code is nothing, too."""
    parts, edits = cached_problem(parsed.issued.assignment, parsed.instance).parts, parsed.edits
    starters = {name: getattr(part.notation, "starter", "").split() for name, part in parts.items()}
    is_typed = any(content.text.split() != starters[part] for part, content in parsed.answers)
    if not (is_typed or edits.added or edits.removed):
        raise Refusal("there is no answer yet; give one, and submit again")


def _taken(who: Caller, theirs: Issued, accepted: Accepted) -> ResponseReturnValue:
    """The receipt. If the page will wait a moment, the verdicts usually come with it."""
    question = accepted.instance.question
    is_marked = (
        "wait" in request.headers.get("Prefer", "")
        and accepted.awaits_worker
        and wait_briefly_for_verdict(who, accepted.id)
    )
    if is_marked or question.rubrics or not accepted.is_all_queued:
        # It is stored, so nothing that fails now may look like a refusal.
        with suppress(Refusal, SQLAlchemyError), showing.viewing_again(site(), who, theirs) as viewer:
            return _verdicts(viewer, question.slug, _round_of(accepted))
    return show("student/taken.html", question=question.slug, submission=accepted, round=_round_of(accepted))


def _verdicts(viewer: Viewer, question: str, round_number: int | None) -> ResponseReturnValue:
    """Only the verdicts are swapped into the page, so nothing that is being typed is lost."""
    shown, whose = (
        viewer.disclosure(question, round_number),
        viewer.student.student_id if viewer.is_staff else None,
    )
    context = {"question": shown.view(statement=False), "own": shown.progress(), "whose": whose}
    return show("student/verdicts.html", assignment=viewer.snapshot.summary, **context)


def _conflict(who: Caller, slug: str, question: str, edits: Edits, stale: Stale) -> ResponseReturnValue:
    with viewing(who, slug) as viewer:
        shown = one_question(viewer, question)["question"]
    other = (
        {"theirs": stale.theirs, "receipt": stale.seen.receipt} if isinstance(stale, SentElsewhere) else {}
    )
    template = "student/conflict.html" if "HX-Request" in request.headers else "student/conflict-page.html"
    return (
        render_template(template, question=shown, edits=edits, **other),
        stale.status,
        {"HX-Reswap": "none"},
    )


def _edits(who: Caller) -> Edits:
    """Uploads are stored first, so that they are not lost if the answer is refused."""
    added, removed = _listed("added."), _listed("remove.")
    for name, upload in request.files.items(multi=True):
        if upload.filename and not name.startswith(PROGRAM_FIELD):
            with site().write() as db:
                stored = files.upload(db, who.course, who.student(db), upload.read())
            added.setdefault(name.removeprefix("upload."), []).append(stored.digest)
    seen, replaces = Seen.read(typed("based_on")), request.form.get("replaces", type=row_id)
    return Edits(answers_typed(request), added=added, removed=removed, seen=seen, replaces=replaces)


def _listed(prefix: str) -> dict[str, list[str]]:
    return {
        name.removeprefix(prefix): values for name, values in request.form.lists() if name.startswith(prefix)
    }


@lru_cache(maxsize=1000)
def _widgets(cached: CachedProblem) -> dict[str, widgets.Widget | None]:
    return widgets.of(cached.problem, cached.question.weights)
