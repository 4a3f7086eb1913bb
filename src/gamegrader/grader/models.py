"""Every table, so that one import gives the whole schema."""

from gamegrader.grader.access.models import (
    Account,
    AccountKey,
    Credential,
    Email,
    RememberedRequest,
    SentForm,
    SignInTry,
    SiteSecret,
)
from gamegrader.grader.adjustments.models import Action
from gamegrader.grader.appeals.models import Appeal
from gamegrader.grader.assignments.models import (
    AnswerKey,
    Assignment,
    Draft,
    Instance,
    KeySeen,
    Question,
    WorkedSolution,
)
from gamegrader.grader.batches.models import Batch, BatchRow
from gamegrader.grader.courses.models import Course, Event, Member
from gamegrader.grader.files.models import Blob, Download, StoredFile
from gamegrader.grader.handmarking.models import Claim, HandMark
from gamegrader.grader.jobs.models import Job
from gamegrader.grader.lti import models as lti
from gamegrader.grader.paper.models import SparePaper
from gamegrader.grader.practice.models import Practice
from gamegrader.grader.submissions.models import Answer, Mark, Submission

__all__ = [
    "Account",
    "AccountKey",
    "Action",
    "Answer",
    "AnswerKey",
    "Appeal",
    "Assignment",
    "Batch",
    "BatchRow",
    "Blob",
    "Claim",
    "Course",
    "Credential",
    "Download",
    "Draft",
    "Email",
    "Event",
    "HandMark",
    "Instance",
    "Job",
    "KeySeen",
    "Mark",
    "Member",
    "Practice",
    "Question",
    "RememberedRequest",
    "SentForm",
    "SignInTry",
    "SiteSecret",
    "SparePaper",
    "StoredFile",
    "Submission",
    "WorkedSolution",
    "lti",
]
