"""What publishing a file would write to an assignment's rows, worked out before any lock is taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import pools
from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.assignments.allocation import Allocation, AllocationRequest
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.db.database import assign
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Assignment, Instance, Member, Question
from gamegrader.grader.db.site import Site
from gamegrader.grader.gradebook import loading, pending_batches
from gamegrader.grader.gradebook.effects import UNSAVED, Change, Effects, predict
from gamegrader.grader.gradebook.remarking import Remarking
from gamegrader.grader.publishing import allowed_changes, issuing, rewording
from gamegrader.grader.support.times import now


@dataclass
class Plan:
    file: AssignmentFile
    edits: dict[str, Columns] = field(default_factory=dict)
    """By slug, the new columns of the stored questions that stay."""
    superseded: list[str] = field(default_factory=list)
    allocations: dict[tuple[str, int], Allocation] = field(default_factory=dict)
    """By question slug and issue."""
    remarking: Remarking | None = None

    def keep_questions(self, db: Session, assignment: Assignment) -> list[tuple[int, AllocationRequest]]:
        """Plan to edit the questions that students have, rather than replace them.

        Returns a request, by issue, for each question that is added or put back on the position of one of
        those. It needs every issue of that one, so that undoing a reissue takes both back together.
        """
        stored = {question.slug: question for question in assignment.all_questions}
        rulings, requests = loading.rulings(db, assignment.id), list[tuple[int, AllocationRequest]]()
        for columns in self.file.questions:
            if question := stored.get(columns["slug"]):
                if cause := next(rewording.failures(db, question, rulings, columns), None):
                    raise self.file.refuse([(("question", columns["position"]), cause)])
                self.edits[question.slug] = allowed_changes.edited_columns(question, rulings, columns)
            if (not question or question.removed_at) and (owner := stored.get(columns["same_instance_as"])):
                requests += _requests_by_issue(db, columns, owner)
        return requests

    def new_questions(self) -> list[Question]:
        """Unsaved rows for the file's questions that are not stored yet."""
        new = (columns for columns in self.file.questions if columns["slug"] not in self.edits)
        return [Question(**columns) for columns in new]

    def first_requests(self, course_secret: str, students: Sequence[Member]) -> list[AllocationRequest]:
        """For the new questions. One that is added to a pool goes only to students who join later."""
        dealt = {columns["pool"] for columns in self.edits.values()} - {""}
        own = [question for question in self.new_questions() if question.same_instance_as not in self.edits]
        requests = pools.first_requests(course_secret, self.file.settings["slug"], own, students)
        return [replace(each, students=[]) if each.question.pool in dealt else each for each in requests]

    def first_allocation(self, question: Question) -> Allocation:
        return self.allocations.get((question.slug, 0), Allocation({}))

    def predict_effects(self, site: Site, assignment_id: int, progress: Progress) -> Effects:
        """Mark again whatever the plan calls for, and say whose grade it would move."""

        def edit(assignment: Assignment) -> None:
            self._edit_rows(assignment)
            for question in assignment.questions:
                question.id = question.id or UNSAVED - question.position

        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            # A question that is put back has missed whatever was corrected or undone meanwhile.
            before = {q.id: None if q.removed_at else q.precision for q in assignment.all_questions}
            edit(assignment)
            changed = [q.id for q in assignment.questions if before.get(q.id, q.precision) != q.precision]
            self.remarking = Remarking(db, assignment, Change(remarked=changed)) if changed else None
        if self.remarking:
            self.remarking.catch_up(site, progress)
        with site.read() as db:
            assignment = db.get_one(Assignment, assignment_id)
            change = Change(edit=partial(edit, assignment))
            effects = predict(db, assignment, change, self.remarking.marks if self.remarking else {})
        if self.remarking:
            self.remarking.catch_up(site, progress)
        return effects

    def check_no_batch_is_waiting(self, db: Session, assignment: Assignment) -> None:
        """Refuse to remove a question while a batch, whose rows may answer it, is being marked."""
        if any(question.slug not in self.edits for question in assignment.questions):
            pending_batches.check_none(
                db, assignment.id, "remove a question once it is done", even_dry_runs=True
            )

    def store(self, db: Session, assignment: Assignment) -> None:
        self._edit_rows(assignment)
        db.add(assignment)
        db.flush()
        if self.remarking:
            self.remarking.store(db, ())
        for (slug, issue), allocation in self.allocations.items():
            issuing.store(db, assignments.find_question(assignment, slug), allocation, issue)

    def _edit_rows(self, assignment: Assignment) -> None:
        """Give the assignment and its questions the file's values, in memory."""
        assign(assignment, self.file.settings | {"source": self.file.source, "superseded": self.superseded})
        for question in assignment.all_questions:
            assign(question, self.edits.get(question.slug) or {"removed_at": question.removed_at or now()})
        for question in self.new_questions():
            question.band = self.first_allocation(question).band
            assignment.all_questions.append(question)


def _requests_by_issue(
    db: Session, columns: Columns, owner: Question
) -> Iterator[tuple[int, AllocationRequest]]:
    issued = select(Instance).filter_by(question_id=owner.id).where(assignments.not_undone(Instance.issue))
    for issue, instances in groupby(db.scalars(issued.order_by(Instance.issue)).all(), lambda row: row.issue):
        shared = {instance.member_id: instance for instance in instances}
        students = [instance.member for instance in shared.values()]
        yield issue, AllocationRequest(Question(**columns), students, shared=shared)
