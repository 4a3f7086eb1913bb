"""Every table. One import gives the whole schema."""

from gamegrader.grader.db.models.access import (
    Account,
    AccountKey,
    Credential,
    Email,
    EmailKind,
    EmailStatus,
    RememberedRequest,
    RequestCount,
    SentForm,
    SignInTry,
    SiteSecret,
)
from gamegrader.grader.db.models.actions import Action
from gamegrader.grader.db.models.appeals import Appeal
from gamegrader.grader.db.models.assignments import (
    AnswerKey,
    Assignment,
    Draft,
    Instance,
    KeySeen,
    NextInstance,
    Question,
    WorkedSolution,
    points_of,
    prompt_of,
    reworded,
)
from gamegrader.grader.db.models.batches import FILE, REHEARSAL, SCANS, Batch, BatchRow, RowStatus
from gamegrader.grader.db.models.courses import (
    EVERYONE,
    INSTRUCTORS,
    STAFF,
    STUDENTS,
    Course,
    Event,
    Member,
    Role,
)
from gamegrader.grader.db.models.files import Blob, Download, StoredFile
from gamegrader.grader.db.models.hand_marks import Claim, HandMark
from gamegrader.grader.db.models.jobs import BULK, DONE, FAILED, LIVE, OUTSIDE, QUEUED, QUEUES, RUNNING, Job
from gamegrader.grader.db.models.lti import (
    Column,
    Identity,
    Link,
    Notice,
    Platform,
    RegistrationLink,
    Score,
    SpentNonce,
    ToolKey,
)
from gamegrader.grader.db.models.paper import PrintedPaper, ScannedPage, SparePaper, Transcript
from gamegrader.grader.db.models.practice import Practice
from gamegrader.grader.db.models.quizzes import Accommodation, Start
from gamegrader.grader.db.models.submissions import Answer, AnswerDraft, Mark, NewMark, Submission
