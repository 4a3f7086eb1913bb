"""Marking by hand: what waits, one answer beside its rubric, and the list of what is marked."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from http import HTTPStatus
from secrets import token_hex

from apiflask import APIBlueprint
from flask import flash, g, request
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.adjustments.operations import ADJUST
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.courses import service as courses
from gamegrader.grader.courses.directory import matching
from gamegrader.grader.db.models import STAFF, Answer
from gamegrader.grader.files import service as files
from gamegrader.grader.files.operations import get_file
from gamegrader.grader.grading import points
from gamegrader.grader.hand_marking import marks, progress, queue, views
from gamegrader.grader.hand_marking.operations import mark
from gamegrader.grader.hand_marking.progress import Entry
from gamegrader.grader.http.context import site
from gamegrader.grader.http.files import in_frame
from gamegrader.grader.scanning import stack
from gamegrader.grader.scanning.operations import transcribe_item
from gamegrader.grader.support.errors import NotFound, Refusal
from gamegrader.grader.support.validation import validate
from gamegrader.grader.web.access import ASSIGNMENT, COURSE, page
from gamegrader.grader.web.forms import is_posted, redirect_to, row_id, show, showing_refusals, typed
from gamegrader.grader.web.operations import run
from gamegrader.grader.web.pagination import Paged

blueprint = APIBlueprint("markers", __name__, enable_openapi=False)

ITEM = f"{ASSIGNMENT}/marking/<int:item_id>"


@page(blueprint, "GET POST", f"{ASSIGNMENT}/marking", STAFF)
def waiting(who: Caller, slug: str) -> ResponseReturnValue:
    if is_posted():
        return _next(who, slug, typed("question"))
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        counts, blank = progress.counts(db, assignment), queue.never_entered(db, assignment)
        return show("staff/queue.html", assignment=assignment, counts=counts, blank=blank)


@page(blueprint, "GET", f"{ASSIGNMENT}/marking/questions/<question>", STAFF)
def listed(who: Caller, slug: str, question: str) -> ResponseReturnValue:
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        asked = assignments.find_question(assignment, question)
        every = entries = progress.entries(db, assignment, asked)
        if not assignment.hide_names:
            found = set(matching([s for e in every for s in e.students], request.args.get("search", "")))
            entries = [entry for entry in every if found.intersection(entry.students)]
        paged = Paged.of(len(entries))
        return show(
            "staff/marked.html",
            assignment=assignment,
            question=asked,
            every=every,
            entries=entries[paged.rows],
            paged=paged,
            names=courses.staff_names(db, who.course),
        )


@page(blueprint, "GET POST", ITEM, STAFF)
def item(who: Caller, slug: str, item_id: int) -> ResponseReturnValue:
    with site().read() as db:
        answer = _find(db, who, slug, item_id)
        question = answer.submission.instance.question.slug
    if is_posted("release"):
        with site().write() as db:
            queue.release(db, queue.find(db, who.course, item_id), who.name)
        return redirect_to(".waiting")
    if is_posted("skip") or is_posted("keep"):
        return _next(who, slug, question, after=item_id)
    if is_posted("read") or is_posted("blank"):
        with showing_refusals("text"):
            text = "" if is_posted("blank") else typed("text")
            if is_posted("read") and not text:
                raise Refusal("type what it says, or say that it is blank")
            run(transcribe_item, who, item_id=item_id, text=text, replaces=typed("transcript") or 0)
            return _next(who, slug, question, after=item_id)
    elif "edit" in request.form:
        with showing_refusals("rubric"):
            g.added_item = _save_rubric_item(who, slug, item_id, typed("edit"))
    elif is_posted():
        with showing_refusals():
            with suppress(marks.AlreadyMarked):  # The page shows both marks.
                _take_over(who, item_id)
                run(mark, who, item_id=item_id, **_posted_mark())
                if (then := request.form.get("then", 0, type=row_id)) > 0:
                    return redirect_to(".item", item_id=then)
                return _next(who, slug, question, after=item_id)
            g.status = HTTPStatus.CONFLICT
    with site().read() as db:
        return _show_item(db, who, queue.find(db, who.course, item_id))


@page(blueprint, "POST", f"{ITEM}/total", STAFF)
def total(who: Caller, slug: str, item_id: int) -> ResponseReturnValue:
    """What the form comes to, worked out as saving it would be."""
    with site().read() as db:
        answer = _find(db, who, slug, item_id)
        with suppress(Refusal):
            return points.show(marks.total(db, answer, validate(marks.Marking, _posted_mark(), "")))
    return "?"


@page(blueprint, "GET", f"{COURSE}/files/<digest>/view", STAFF)
def view_pdf(who: Caller, digest: str) -> ResponseReturnValue:
    return in_frame(run(get_file, who, digest=digest))


def _find(db: Session, who: Caller, slug: str, item_id: int) -> Answer:
    answer = queue.find(db, who.course, item_id)
    if answer.submission.instance.question.assignment.slug != slug:
        raise NotFound(f"there is no answer {item_id} to mark")
    return answer


def _show_item(db: Session, who: Caller, answer: Answer) -> ResponseReturnValue:
    question = answer.submission.instance.question
    entries = progress.entries(db, question.assignment, question)
    own = next((entry for entry in entries if entry.identity == answer.identity), None)
    shown, student = views.item(db, answer), answer.submission.instance.member
    papers = stack.counting(stack.papers(db, question.assignment, [student.id])) if shown.is_scanned else []
    return show(
        "staff/item.html",
        assignment=question.assignment,
        question=question,
        item=shown,
        scanned=papers[0].answers().get(f"{question.slug}.{answer.part}") if len(papers) == 1 else None,
        student=student,
        **(_how_to_type(answer) if papers else {}),
        entries=entries,
        entry=own,
        neighbours=_neighbours(entries, own.id if own else answer.id),
        media_types=files.media_types(db, who.course, answer.files),
        comments=progress.comments(entries, answer.part),
        uses=Counter(name for e in entries if e.mark and e.part == answer.part for name in e.mark.items),
        names=courses.staff_names(db, who.course),
    )


def _how_to_type(answer: Answer) -> dict[str, object]:
    instance = answer.submission.instance
    notation = instance.load().ask(answer.part).notation.with_precision(instance.question.precision)
    return {"form": notation.form, "is_multiline": notation.multiline}


def _neighbours(entries: Sequence[Entry], item_id: int) -> tuple[int | None, int | None]:
    """Previous is the answer that the marker has just left, even if colleagues took some in between."""
    before = max((entry.id for entry in entries if entry.id < item_id), default=None)
    after = min((entry.id for entry in entries if entry.id > item_id), default=None)
    left = request.args.get("previous", type=row_id)
    return left if left and left > 0 and left != item_id else before, after


def _posted_mark() -> dict[str, object]:
    return {
        "items": request.form.getlist("items"),
        "points": typed("points") or ("0" if typed("none") else None),
        "comment": typed("comment").replace("\r\n", "\n"),
        "replaces": typed("replaces") or typed("seen") or 0,
    }


def _take_over(who: Caller, item_id: int) -> None:
    """Ends the hold of the colleague whom the page named. If they save later, they are shown both marks."""
    if holder := typed("holder"):
        with site().write() as db:
            queue.release(db, queue.find(db, who.course, item_id), holder)


def _save_rubric_item(who: Caller, slug: str, item_id: int, name: str) -> str | None:
    """Changes the item `name`, or adds one and returns its id. Only what the marker changed is stored."""
    with site().read() as db:
        answer = _find(db, who, slug, item_id)
        question = answer.submission.instance.question
        items, worth = marks.rubric_of(db, question, answer.part).items, question.part_points[answer.part]
    text, amount = typed(f"text.{name}"), typed(f"points.{name}")
    if not (text and amount):
        raise Refusal("an item needs its words and its points")
    edits = {"text": text, "points": _item_points(amount, worth)}
    changed = {
        key: value for key, value in edits.items() if typed(f"{key}.{name}") != typed(f"old_{key}.{name}")
    }
    if not name and (same := next((other for other, item in items.items() if item.text == text), None)):
        # An item that is sent twice is added once.
        if items[same].points == Fraction(edits["points"]):
            return same
        raise Refusal("the rubric already has an item with these words; change that one, or use others")
    # Marks still name an item that was undone, so no id may come back.
    stored = name or f"{courses.slug_for(text, ())}-{token_hex(3)}"
    if changed:
        scope = {"slug": slug, "question": question.slug, "part": answer.part, "item": stored}
        run(ADJUST["rubric-item"], who, **scope, **changed, reason="Changed while marking")
    return None if name else stored


def _item_points(text: str, worth: Fraction) -> str:
    try:
        amount = points.typed_points(text, worth)
    except ValueError as error:
        raise Refusal(f"its points: {error}") from None
    if 10_000 % amount.denominator or abs(amount) > max(worth, Fraction(1)):
        raise Refusal(f"an item is worth {points.show(worth)} at most, with up to four decimal places")
    return points.exactly(amount)


def _next(who: Caller, slug: str, question: str, after: int | None = None) -> ResponseReturnValue:
    """A marker holds one answer at a time, so nothing stays behind when they skip it or start again."""
    with site().read() as db:
        assignment = assignments.find(db, who.course, slug)
        items = sorted(queue.waiting(db, assignment, question or None), key=lambda i: i.id <= (after or 0))
    with site().write() as db:
        queue.release_all(db, assignment, who.name)
        taken = queue.claim_next(db, assignment, [item for item in items if item.id != after], who.name)
    if taken:
        return redirect_to(".item", item_id=taken.id, previous=after)
    if not (items and question):
        flash("All that is left is in markers' hands." if items else "Nothing more awaits a marker there.")
        return redirect_to(".waiting")
    flash("What is left was skipped, or is with other markers. You can open any answer, and take it over.")
    return redirect_to(".listed", question=question)
