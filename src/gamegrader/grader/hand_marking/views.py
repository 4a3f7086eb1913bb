"""What a marker is shown: the list of the queue, and one item with its question, key and rubric."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators import Problem
from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import model_answer
from gamegrader.generators.notation import Unreadable
from gamegrader.grader.db.models import FILE, Answer, Assignment, Batch, Instance, Mark
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import rules
from gamegrader.grader.grading.facts import Ruling
from gamegrader.grader.grading.points import Points
from gamegrader.grader.hand_marking import queue
from gamegrader.grader.hand_marking.marks import GivenMark
from gamegrader.grader.hand_marking.queue import QueueItem
from gamegrader.grader.submissions.views import Rendered, RubricItemView, file_addresses


class QueueEntry(BaseModel):
    id: int
    question: str
    part: str
    copies: int = Field(description="How many students gave this answer.")
    claimed_by: str | None


class Item(BaseModel):
    id: int
    question: str
    part: str
    student: str | None = Field(description="None where names are hidden.")
    statement: Rendered
    prompt: Rendered
    answer: str
    files: list[str]
    is_scanned: bool = Field(description="If so, it has a `picture`, and staff can send its `reading`.")
    why: Rendered = Field(description="What the checker said.")
    model_answers: dict[str, str]
    max_points: Points
    starts_from: Points
    rubric: list[RubricItemView]
    mark: GivenMark | None


def entries(db: Session, assignment: Assignment, items: Sequence[QueueItem]) -> list[QueueEntry]:
    slugs = {question.id: question.slug for question in assignment.questions}
    holders = {key: claim.holder for key, claim in queue.live_claims(db, assignment).items()}
    return [
        QueueEntry(
            id=item.id,
            question=slugs[item.question_id],
            part=item.part,
            copies=item.copies,
            claimed_by=holders.get((item.question_id, item.identity)),
        )
        for item in items
    ]


class Asked(NamedTuple):
    """An instance as staff read it."""

    statement: Rendered
    prompts: dict[str, Rendered]
    model_answers: dict[str, str]
    instance_id: int
    problem: Problem

    def spelled_out(self, part: str, text: str) -> str:
        """The HTML of what an answer's letters stand for, if it has any."""
        if type(self.problem).spelled_out is Problem.spelled_out or part not in self.problem.part_weights():
            return ""
        try:
            return to_html(self.problem.spelled_out(part, self.problem.ask(part).notation.read(text)))
        except Unreadable:
            return ""


def asked(db: Session, instance: Instance, rulings: Sequence[Ruling]) -> Asked:
    question, addresses = instance.question, file_addresses(instance.question.assignment)
    problem = instance.load(key_fields := answer_keys.corrected(rulings, instance))
    solved = answer_keys.cached(db, [instance])[instance.fingerprint]
    prompts = {part: parse_markdown(question.prompt_of(problem, part)) for part in question.part_points}
    return Asked(
        Rendered.of([*parse_markdown(question.prompt), *problem.statement()], addresses),
        {part: Rendered.of(prompt, addresses) for part, prompt in prompts.items()},
        {part: model_answer(problem, part) for part in question.weights} if key_fields else solved,
        instance.id,
        problem,
    )


def item(db: Session, answer: Answer, hide_names: bool = False) -> Item:
    instance, part = answer.submission.instance, answer.part
    member, question, assignment = instance.member, instance.question, instance.question.assignment
    policy = loading.policy_without_hand_marks(db, assignment)
    question_policy, rulings = policy.questions[question.id], policy.rulings.get(None, ())
    rubric, worth = rules.rubric(question_policy, part, rulings), question_policy.worth[part]
    shown = asked(db, instance, rulings)
    given = queue.latest_mark(db, question.id, answer.identity or "")
    live = {None, *(ruling.id for group in policy.rulings.values() for ruling in group)}
    key = rules.key_in_force(rulings, question.id, instance.content)
    checked = rules.current_mark([mark.fact() for mark in answer.marks if mark.action_id in live], key)
    addresses = file_addresses(assignment)
    return Item(
        id=answer.id,
        question=question.slug,
        part=part,
        student=None if hide_names or assignment.hide_names else f"{member.name} ({member.student_id})",
        statement=shown.statement,
        prompt=shown.prompts[part],
        answer=answer.raw,
        files=answer.files,
        is_scanned=bool(batch_id := answer.submission.batch_id)
        and db.get_one(Batch, batch_id).source != FILE,
        why=Rendered.of(from_json(db.get_one(Mark, checked.id).feedback) if checked else [], addresses),
        model_answers=shown.model_answers,
        max_points=worth,
        starts_from=worth * rubric.from_full,
        rubric=[RubricItemView(id=name, **row._asdict()) for name, row in rubric.items.items()],
        mark=GivenMark.of(given, worth, rubric) if given else None,
    )
