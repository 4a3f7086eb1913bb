"""Every kind of job. The names and payloads are stored, so they are a stored format."""

from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy.orm import Session

from gamegrader.grader.adjustments import service as adjustments
from gamegrader.grader.authoring import assignment_sample, json_lines_job
from gamegrader.grader.batches import marking as batch_marking
from gamegrader.grader.builder import question_preview
from gamegrader.grader.db.job_queue import Payload, Work
from gamegrader.grader.insight import fairness
from gamegrader.grader.lti import people, scores
from gamegrader.grader.mail import outbox
from gamegrader.grader.paper import feedback, printing
from gamegrader.grader.practice import service as practice
from gamegrader.grader.publishing import issuing, service
from gamegrader.grader.submissions import marking, solutions


class Kind(NamedTuple):
    work: Work
    give_up: Callable[[Session, Payload], None] | None = None
    """Hands to staff whatever the job was to mark."""


KINDS = {
    "mark": Kind(marking.mark_submission, marking.hand_to_staff),
    "batch": Kind(batch_marking.mark_rows, batch_marking.split_or_hand_to_staff),
    "publish": Kind(service.publish_job),
    "issue": Kind(issuing.issue_job),
    "adjust": Kind(adjustments.adjust_job),
    "solution": Kind(solutions.solution_job),
    "sample": Kind(assignment_sample.sample_job),
    "print": Kind(printing.print_job),
    "feedback": Kind(feedback.feedback_job),
    "fairness": Kind(fairness.fairness_job),
    "preview": Kind(question_preview.preview_job),
    "practice": Kind(practice.practice_job, practice.give_up),
    "mail": Kind(outbox.mail_job),
    "members": Kind(people.roster_job),
    "scores": Kind(scores.scores_job),
    "lines": Kind(json_lines_job.run_job),
}
