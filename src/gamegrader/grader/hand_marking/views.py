"""What a marker is shown: the list of the queue, and one item with its question, key and rubric."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from gamegrader.generators.documents import parse_markdown
from gamegrader.generators.documents.blocks import from_json
from gamegrader.generators.marking import model_answer
from gamegrader.grader.db.models import Answer, Assignment, Mark
from gamegrader.grader.gradebook import answer_keys, loading
from gamegrader.grader.grading import rules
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


def item(db: Session, answer: Answer, hide_names: bool = False) -> Item:
    instance, part = answer.submission.instance, answer.part
    member, question, assignment = instance.member, instance.question, instance.question.assignment
    policy = loading.policy_without_hand_marks(db, assignment)
    question_policy, rulings = policy.questions[question.id], policy.rulings.get(None, ())
    rubric, worth = rules.rubric(question_policy, part, rulings), question_policy.worth[part]
    problem = instance.load(key_fields := answer_keys.corrected(rulings, instance))
    solved = answer_keys.cached(db, [instance])[instance.fingerprint]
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
        statement=Rendered.of([*parse_markdown(question.prompt), *problem.statement()], addresses),
        prompt=Rendered.of(parse_markdown(question.prompt_of(problem, part)), addresses),
        answer=answer.raw,
        files=answer.files,
        why=Rendered.of(from_json(db.get_one(Mark, checked.id).feedback) if checked else [], addresses),
        model_answers={p: model_answer(problem, p) for p in question.weights} if key_fields else solved,
        max_points=worth,
        starts_from=worth * rubric.from_full,
        rubric=[RubricItemView(id=name, **row._asdict()) for name, row in rubric.items.items()],
        mark=GivenMark.of(given, worth, rubric) if given else None,
    )
