"""Every table, so that one import gives the whole schema."""

from gamegrader.grader.access.models import Credential, RememberedRequest, SiteSecret
from gamegrader.grader.assignments.models import AnswerKey, Assignment, Instance, Question
from gamegrader.grader.batches.models import Batch, BatchRow
from gamegrader.grader.courses.models import Course, Event, Member
from gamegrader.grader.jobs.models import Job
from gamegrader.grader.submissions.models import Answer, Mark, Submission

__all__ = [
    "Answer",
    "AnswerKey",
    "Assignment",
    "Batch",
    "BatchRow",
    "Course",
    "Credential",
    "Event",
    "Instance",
    "Job",
    "Mark",
    "Member",
    "Question",
    "RememberedRequest",
    "SiteSecret",
    "Submission",
]
