"""Starting, checking and playing. Each searches, so each is a job."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gamegrader.generators import Problem, marking, registry
from gamegrader.generators.documents.blocks import to_json
from gamegrader.generators.notation import Unreadable
from gamegrader.grader import lines
from gamegrader.grader.courses.models import Member
from gamegrader.grader.errors import Conflict, NotFound, Refusal
from gamegrader.grader.jobs.models import LIVE
from gamegrader.grader.jobs.queue import Payload, Progress, Save, enqueue, unfinished
from gamegrader.grader.practice import guard
from gamegrader.grader.practice.games import GAMES, Game
from gamegrader.grader.practice.models import Practice
from gamegrader.grader.site import Site

MOST_KEPT = 20
MOST_DRAWS = 30
MOST_JOBS_A_PERSON = 2
_OFF = "practice of this type is off while an assignment asks about it"


def start(db: Session, member: Member, problem: str, is_game: bool) -> Practice:
    if not registry.generates(lines.problem_type(problem)) or (is_game and problem not in GAMES):
        raise NotFound(f"there is no such practice for {problem}")
    if problem in guard.switched_off(db, member.course):
        raise Conflict(_OFF)
    old = select(Practice.id).filter_by(member_id=member.id).order_by(Practice.id.desc()).offset(MOST_KEPT)
    db.execute(delete(Practice).where(Practice.id.in_(db.scalars(old).all())))
    db.add(practice := Practice(member_id=member.id, problem=problem, is_game=is_game))
    db.flush()
    _request(db, member, practice, {})
    return practice


def find(db: Session, member: Member, practice_id: int) -> Practice:
    practice = db.get(Practice, practice_id)
    if not practice or practice.member_id != member.id:
        raise NotFound("there is no such practice; only your latest few are kept")
    return practice


def is_waiting(db: Session, practice: Practice) -> bool:
    return any(job.payload["practice"] == practice.id for job in unfinished(db, _subject(practice)))


def problem_of(practice: Practice) -> Problem:
    if "instance" not in practice.state:
        raise Conflict("the problem is still being made")
    return lines.problem_type(practice.problem).model_validate(practice.state["instance"])


def game_of(practice: Practice) -> Game:
    return GAMES[practice.problem](
        problem_of(practice).model_dump(mode="json"), practice.state.get("moves", [])
    )


def check(db: Session, member: Member, practice: Practice, answers: Mapping[str, str]) -> None:
    lines.check_part_names(answers, list(problem_of(practice).weights), practice.problem)
    practice.state = practice.state | {"answers": dict(answers), "outcomes": {}}
    _request(db, member, practice, {"answers": dict(answers)})


def play(db: Session, member: Member, practice: Practice, typed: str) -> None:
    game = game_of(practice)
    if len(game.moves) % 2 or not game.legal():
        raise Conflict("it is not your turn")
    try:
        move = game.notation().write(game.notation().read(typed))
    except Unreadable as fault:
        raise Refusal(f"answer.move: {fault.reason}") from None
    if move not in game.legal():
        raise Refusal(f"answer.move: {move} is not a move in this position")
    practice.state = practice.state | {"moves": [*game.moves, move]}
    if game_of(practice).legal():
        _request(db, member, practice, {"moves": practice.state["moves"]})


def practice_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        if not (practice := db.get(Practice, payload["practice"])):
            return lambda _: None
        course, kind = db.get_one(Member, practice.member_id).course, lines.problem_type(practice.problem)
        graded = None if "answers" in payload else guard.Graded(db, course, kind)
    if not graded:
        found = _checked(practice, payload["answers"])
    else:
        found = _replied(practice, graded) if "moves" in payload else _drawn(practice, graded)

    def save(db: Session) -> None:
        if stored := db.get(Practice, practice.id, with_for_update=True):
            stored.state = stored.state | found

    return save


def give_up(db: Session, payload: Payload) -> None:
    if stored := db.get(Practice, payload["practice"]):
        stored.state = stored.state | {"error": "This could not be worked out. Try another."}


def _subject(practice: Practice) -> str:
    return f"practice of member {practice.member_id}"


def _request(db: Session, member: Member, practice: Practice, asked: Payload) -> None:
    """These share the queue of graded answers, so nobody may fill it."""
    if len(unfinished(db, _subject(practice))) >= MOST_JOBS_A_PERSON:
        raise Conflict("your last request is still being worked on; try again in a moment")
    enqueue(db, member.course_id, "practice", _subject(practice), {"practice": practice.id, **asked}, LIVE)


def _drawn(practice: Practice, graded: guard.Graded) -> dict[str, Any]:
    kind = lines.problem_type(practice.problem)
    options = kind.Options.model_validate(GAMES[kind.name].options if practice.is_game else {})
    for _ in range(MOST_DRAWS):
        if not graded.has(problem := registry.generate(kind, options, secrets.token_hex())):
            solution = [] if practice.is_game else to_json(problem.solution())
            keys = {name: marking.model_answer(problem, name) for name in problem.weights if solution}
            return {"instance": problem.model_dump(mode="json"), "solution": solution, "keys": keys}
    return {"error": "Every problem of this type is in an assignment."}


def _checked(practice: Practice, answers: dict[str, str]) -> dict[str, Any]:
    problem, outcomes = problem_of(practice), {}
    for name, key in practice.state["keys"].items():
        outcome = marking.mark(problem, name, answers, key=key)
        hint = ["This could not be checked."] if outcome.status == marking.Status.REVIEW else outcome.hint
        outcomes[name] = {"status": outcome.status, "read_as": outcome.read_as, "hint": to_json(hint)}
    return {"outcomes": outcomes}


def _replied(practice: Practice, graded: guard.Graded) -> dict[str, Any]:
    game = game_of(practice)
    with suppress(ValidationError):
        if graded.has(game.as_problem()):
            return {"error": "The solver will not play on: this position is in an assignment."}
    return {"moves": [*game.moves, game.best()]}
