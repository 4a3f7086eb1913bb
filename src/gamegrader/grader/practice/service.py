"""Starting, checking and playing. Each searches, so each is a job."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gamegrader.generators import PracticeGame, Problem, marking, registry
from gamegrader.generators.documents.blocks import to_json
from gamegrader.generators.notation import Unreadable
from gamegrader.grader.db.job_queue import Payload, Progress, Save, add_job, unfinished
from gamegrader.grader.db.models import LIVE, AnswerDraft, Course, Member, Practice
from gamegrader.grader.db.site import Site
from gamegrader.grader.practice import guard
from gamegrader.grader.submissions import drafts
from gamegrader.grader.support.errors import Conflict, NotFound, Refusal
from gamegrader.grader.support.problem_types import check_part_names, problem_type

MOST_KEPT, MOST_RECENT = 20, 3
MOST_DRAWS = 30
MOST_JOBS_A_PERSON = 2


def start(db: Session, member: Member, problem: str, is_game: bool) -> Practice:
    is_unknown_game = is_game and problem not in registry.practice_games()
    if not registry.generates(problem_type(problem)) or is_unknown_game:
        raise NotFound(f"there is no such practice for {problem}")
    _require_on(db, member, problem)
    old = select(Practice.id).filter_by(member_id=member.id).order_by(Practice.id.desc()).offset(MOST_KEPT)
    db.execute(delete(Practice).where(Practice.id.in_(old_ids := db.scalars(old).all())))
    theirs = delete(AnswerDraft).filter_by(member_id=member.id)
    db.execute(theirs.where(AnswerDraft.subject.in_([drafts.of_practice(each) for each in old_ids])))
    db.add(practice := Practice(member_id=member.id, problem=problem, is_game=is_game))
    db.flush()
    _request(db, member, practice, {})
    return practice


def find(db: Session, member: Member, practice_id: int) -> Practice:
    practice = db.get(Practice, practice_id)
    if not practice or practice.member_id != member.id:
        raise NotFound("there is no such practice; only your latest few are kept")
    if not practice.is_game:
        _require_on(db, member, practice.problem)
    return practice


def recent(db: Session, member: Member) -> list[Practice]:
    """The problems that a person may want to go back to."""
    theirs = select(Practice).filter_by(member_id=member.id, is_game=False)
    return list(db.scalars(theirs.order_by(Practice.id.desc()).limit(MOST_RECENT)))


def is_waiting(db: Session, practice: Practice) -> bool:
    return any(job.payload["practice"] == practice.id for job in unfinished(db, _subject(practice)))


def problem_of(practice: Practice) -> Problem:
    if "instance" not in practice.state:
        raise Conflict("the problem is still being made")
    return problem_type(practice.problem).model_validate(practice.state["instance"])


def game_of(practice: Practice) -> PracticeGame:
    game = registry.practice_games()[practice.problem]
    return game(problem_of(practice).model_dump(mode="json"), practice.state.get("moves", []))


def check(db: Session, member: Member, practice: Practice, answers: Mapping[str, str]) -> None:
    check_part_names(answers, list(problem_of(practice).part_weights()), practice.problem)
    practice.state = practice.state | {"answers": dict(answers), "outcomes": {}, "error": ""}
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
    request_reply(db, member, practice)


def request_reply(db: Session, member: Member, practice: Practice) -> None:
    """Have the solver move, if it is its turn."""
    game = game_of(practice)
    if len(game.moves) % 2 and game.legal():
        _request(db, member, practice, {"moves": game.moves})


def practice_job(site: Site, payload: Payload, progress: Progress) -> Save:
    with site.read() as db:
        if not (practice := db.get(Practice, payload["practice"])):
            return lambda _: None
        work = _work(db, practice, payload)
    changes = work()

    def save(db: Session) -> None:
        stored = db.get(Practice, practice.id, with_for_update=True)
        # A later check or move may have overtaken this one.
        if stored and all(stored.state.get(name) == payload.get(name) for name in ("answers", "moves")):
            stored.state = stored.state | changes

    return save


def give_up(db: Session, payload: Payload) -> None:
    if stored := db.get(Practice, payload["practice"]):
        stored.state = stored.state | {"error": "This could not be worked out. Try another."}


def _require_on(db: Session, member: Member, problem: str) -> None:
    if problem in guard.switched_off(db, db.get_one(Course, member.course_id)):
        raise Conflict("practice of this type is off while an assignment asks about it")


def _subject(practice: Practice) -> str:
    return f"practice of member {practice.member_id}"


def _request(db: Session, member: Member, practice: Practice, asked: Payload) -> None:
    """These share the queue of graded answers, so nobody may fill it."""
    if len(unfinished(db, _subject(practice))) >= MOST_JOBS_A_PERSON:
        raise Conflict("your last request is still being worked on; try again in a moment")
    add_job(db, member.course_id, "practice", _subject(practice), {"practice": practice.id, **asked}, LIVE)


def _work(db: Session, practice: Practice, payload: Payload) -> Callable[[], dict[str, Any]]:
    """The search that a job asks for, with what it needs of the database."""
    if "answers" in payload:
        return partial(_checked, practice, payload["answers"])
    if "moves" in payload:
        return partial(_replied, practice)
    course, kind = db.get_one(Member, practice.member_id).course, problem_type(practice.problem)
    if practice.is_game:
        return partial(_drawn_game, kind, guard.positions_in_progress(db, course, kind))
    return partial(_drawn_problem, kind, guard.Graded(db, course, kind))


def _draws(kind: type[Problem], options: dict[str, Any]) -> Iterator[Problem]:
    for _ in range(MOST_DRAWS):
        yield registry.generate(kind, kind.Options.model_validate(options), secrets.token_hex())


def _drawn_problem(kind: type[Problem], graded: guard.Graded) -> dict[str, Any]:
    for problem in _draws(kind, {}):
        if not graded.has(problem):
            solution = to_json(problem.solution())
            keys = {name: marking.model_answer(problem, name) for name in problem.part_weights()}
            return {"instance": problem.model_dump(mode="json"), "solution": solution, "keys": keys}
    return {"error": "Every problem of this type is in an assignment."}


def _drawn_game(kind: type[Problem], graded: list[dict[str, Any]]) -> dict[str, Any]:
    """Only the start depends on graded work, so no move of the solver's can point to any."""
    game = registry.practice_games()[kind.name]
    for options in game.options:
        for problem in _draws(kind, options):
            start = problem.model_dump(mode="json")
            if not any(map(game(start, []).may_reach, graded)):
                return {"instance": start}
    return {"error": "This game is off while an assignment asks about it."}


def _checked(practice: Practice, answers: dict[str, str]) -> dict[str, Any]:
    problem, outcomes = problem_of(practice), {}
    for name, key in practice.state["keys"].items():
        outcome = marking.mark(problem, name, answers, key=key)
        hint = ["This could not be checked."] if outcome.status == marking.Status.REVIEW else outcome.hint
        outcomes[name] = {"status": outcome.status, "read_as": outcome.read_as, "hint": to_json(hint)}
    return {"outcomes": outcomes}


def _replied(practice: Practice) -> dict[str, Any]:
    game = game_of(practice)
    return {"moves": [*game.moves, game.best()]} if len(game.moves) % 2 and game.legal() else {}
