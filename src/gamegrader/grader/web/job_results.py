"""What the page of a job says about its result, with titles in place of ids."""

from string import ascii_uppercase
from typing import Any

from sqlalchemy.orm import Session

from gamegrader.generators.documents import to_html
from gamegrader.grader.adjustments.base import Report as Adjusted
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import changes, documents, drafts, warnings, wording
from gamegrader.grader.builder.changes import Change
from gamegrader.grader.db.models import DONE, FAILED, Assignment, Course, Job, Question, points_of
from gamegrader.grader.grading.facts import Kind
from gamegrader.grader.insight.fairness import Fairness
from gamegrader.grader.publishing import definition, service
from gamegrader.grader.scanning.report import ScanReport
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.web import previews
from gamegrader.grader.web.script_calls import for_script, table_of

_STALE = "The assignment has changed since this review was made, so it must be reviewed again."
_NEW_FILE = ": a new file of that name"


def of(db: Session, course: Course, job: Job, assignment: Assignment | None) -> dict[str, Any]:
    """The variables of the page's template."""
    result = job.result or {}
    if job.status == FAILED:
        return {
            "causes": [_STALE]
            if "revision" in result
            else wording.refusal(_names(job, assignment), result["error"])
        }
    if job.status != DONE:
        return {}
    if job.kind == "fairness":
        report = Fairness.model_validate(result)
        return {"tables": to_html(report.document()), "charts": to_html(report.charts().apart())}
    if job.kind == "scan":
        return {"report": ScanReport.model_validate(result)}
    if job.kind == "preview":
        return {"preview": previews.as_html(result)}
    if job.kind == "publish":
        return _of_publishing(db, course, job)
    if job.kind == "adjust" and assignment:
        return _of_adjustment(course, job, assignment)
    return {"result": result}


def _names(job: Job, assignment: Assignment | None) -> Values:
    """The values of the job's assignment, or enough of them to name its questions."""
    if "source" in job.payload:
        return documents.read(job.payload["source"])
    questions = assignment.questions if assignment else ()
    return {"question": [{"id": one.slug, "title": one.title, "problem": one.problem} for one in questions]}


def _of_publishing(db: Session, course: Course, job: Job) -> dict[str, Any]:
    report, document = service.Report.model_validate(job.result), _names(job, None)
    replaced = drafts.published_as(db, course, report.slug)
    # A question that is being removed is named only by the published assignment.
    titles = {one.slug: one.shown_title for one in replaced.all_questions} if replaced else {}
    titles = {
        slug: title for slug, title in titles.items() if all(slug != q["id"] for q in document["question"])
    }
    said = [wording.remark(document, warning).partition(": ") for warning in report.warnings]
    shown = {
        "result": report,
        "name": document["title"],
        "warnings": [titles.get(a, a) + b + c for a, b, c in said],
    }
    if not job.payload["dry_run"]:
        return shown
    try:
        file = service.read_for(db, course, job.payload["source"].encode())
    except Refusal as refusal:
        return {"causes": wording.refusal(document, str(refusal))}
    if definition.revision(db, replaced) != report.based_on:
        return {"causes": [_STALE]}
    listed = changes.of_publishing(db, course, file)
    listed += [
        Change(line.removesuffix(_NEW_FILE), "The old file", "A new file")
        for line in report.changes
        if line.endswith(_NEW_FILE)
    ]
    return shown | {
        "warnings": [*warnings.of_file(file, replaced, course.timezone), *shown["warnings"]],
        "changes": table_of(listed) if listed else None,
        "settings": file.settings,
        "points": points_of([Question(**columns) for columns in file.questions]),
        "questions": len(file.questions),
        "about": for_script(previews.for_previews(db, course), {"document": documents.to_browser(document)}),
    }


def _of_adjustment(course: Course, job: Job, assignment: Assignment) -> dict[str, Any]:
    report, asked, names = (
        Adjusted.model_validate(job.result),
        job.payload["adjustment"],
        _names(job, assignment),
    )
    question = next((one for one in assignment.all_questions if one.slug == asked.get("question")), None)
    summary, key = report.description or report.summary, []
    if question and job.payload["kind"] == Kind.CORRECT_KEY:
        summary += "" if asked["version"] is None else f", in version {asked['version'] + 1}"
        alone = {"question": [{"id": question.slug, "problem": question.problem}]}
        for name, value in asked["key"].items():
            path = "question", 0, "instance", name
            change = changes.at(
                alone, path, None, _with_choices(question, asked, name, value), course.timezone
            )
            key.append(change._replace(place=", ".join(wording.place(alone, path).labels)))
    elif question and asked.get("file"):
        summary = f"“{question.heading}” replaced for everyone, with fresh attempts"
    return {
        "result": report,
        "summary": summary,
        "changes": table_of(key, "", "New key") if key else None,
        "warnings": [wording.remark(names, warning) for warning in report.warnings],
    }


def _with_choices(question: Question, asked: dict[str, Any], name: str, value: Any) -> Any:
    """A letter of the key with its choice, since students have other letters for it."""
    choices = (question.versions or [{}])[asked["version"] or 0].get("choices")
    if not (choices and name == "answer"):
        return value
    return "; ".join(
        f"{letter}. {text}" for letter, text in zip(ascii_uppercase, choices, strict=False) if letter in value
    )
