"""Every kind of job. The names and payloads are stored, so they are a stored format."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.assignments import mastery
from gamegrader.grader.authoring import assignment_sample, json_lines_job
from gamegrader.grader.batches import marking as batch_marking
from gamegrader.grader.builder import question_preview
from gamegrader.grader.db.job_queue import Payload, Work
from gamegrader.grader.insight import fairness
from gamegrader.grader.lti import people, scores
from gamegrader.grader.mail import outbox
from gamegrader.grader.paper import feedback, printing, scan_batches
from gamegrader.grader.practice import service as practice
from gamegrader.grader.publishing import drawing_ahead, issuing, jobs
from gamegrader.grader.scanning import entering, receiving
from gamegrader.grader.submissions import collecting, marking, solutions


class JobKind(NamedTuple):
    work: Work
    give_up: Callable[[Session, Payload], None] | None = None
    """Hands to staff whatever the job was to mark."""


KINDS = {
    marking.MARK: JobKind(marking.mark_submission, marking.hand_to_staff),
    collecting.COLLECT: JobKind(collecting.collect_job, collecting.split),
    "batch": JobKind(batch_marking.mark_rows, batch_marking.split_or_hand_to_staff),
    "publish": JobKind(jobs.publish_job),
    "issue": JobKind(issuing.issue_job),
    mastery.DRAW_AHEAD: JobKind(drawing_ahead.draw_job),
    "adjust": JobKind(adjustments.adjust_job),
    "solution": JobKind(solutions.solution_job),
    "sample": JobKind(assignment_sample.sample_job),
    "print": JobKind(printing.print_job),
    receiving.SCAN: JobKind(receiving.scan_job),
    scan_batches.ENTER: JobKind(entering.enter_job),
    "feedback": JobKind(feedback.feedback_job),
    "fairness": JobKind(fairness.fairness_job),
    "preview": JobKind(question_preview.preview_job),
    "practice": JobKind(practice.practice_job, practice.give_up),
    "mail": JobKind(outbox.mail_job),
    "members": JobKind(people.roster_job),
    "scores": JobKind(scores.scores_job),
    "lines": JobKind(json_lines_job.run_job),
}
