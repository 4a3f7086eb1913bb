"""Practice, games against the solver, and stepping through a line of play."""

import json
from contextlib import nullcontext

from apiflask import APIBlueprint
from flask import Response, request
from flask.typing import ResponseReturnValue

from gamegrader.generators import registry
from gamegrader.generators.documents import Figure, to_html, to_svg
from gamegrader.generators.documents.blocks import element_type, from_json
from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.db.models import EVERYONE, Member, Practice
from gamegrader.grader.http.context import site
from gamegrader.grader.practice import guard, service
from gamegrader.grader.submissions import drafts
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.web import answer_drafts, gallery, reading, widgets
from gamegrader.grader.web.access import COURSE, SIGNED_IN, page
from gamegrader.grader.web.answer_input import answers_typed
from gamegrader.grader.web.forms import is_posted, redirect_to, show, showing_refusals, typed

blueprint = APIBlueprint("practice", __name__, enable_openapi=False)

LONGEST_FIGURE = 10_000


@page(blueprint, "GET POST", f"{COURSE}/practice", EVERYONE)
def menu(who: Caller) -> ResponseReturnValue:
    if is_posted():
        with showing_refusals(), site().write() as db:
            member = db.get_one(Member, _member(who).id)
            started = service.start(db, member, typed("game") or typed("problem"), bool(typed("game")))
            return redirect_to(".session", practice_id=started.id)
    with site().read() as db:
        off, recent = guard.switched_off(db, who.course), service.recent(db, _member(who))
    games = sorted(registry.practice_games().values(), key=lambda game: gallery.entry(game.problem).position)
    families = gallery.cards(only_generated=True)
    return show("practice/menu.html", families=families, games=games, off=off, recent=recent)


@page(blueprint, "GET POST", f"{COURSE}/practice/<int:practice_id>", EVERYONE)
def session(who: Caller, practice_id: int) -> ResponseReturnValue:
    if is_posted():
        # A script shows a refusal itself, and leaves the page as it is.
        with nullcontext() if "HX-Request" in request.headers else showing_refusals(), site().write() as db:
            practice = service.find(db, _member(who), practice_id)
            if practice.is_game and is_posted("resume"):
                service.request_reply(db, _member(who), practice)
            elif practice.is_game:
                service.play(db, _member(who), practice, answers_typed(request).get("move", ""))
            else:
                service.check(db, _member(who), practice, answers := answers_typed(request))
                answer_drafts.end_submitted(db, _owner(practice), answers, {})
            return redirect_to(".session", practice_id=practice_id)
    with site().read() as db:
        practice = service.find(db, _member(who), practice_id)
        owner = _owner(practice)
        stored = drafts.load(db, owner.member_id, [owner.subject])[owner.subject]
        context = {"practice": practice, "waiting": service.is_waiting(db, practice), "drafts": stored}
    if "instance" not in practice.state:
        game_title = practice.is_game and registry.practice_games()[practice.problem].title
        return show("practice/waiting.html", **context, game_title=game_title)
    return (
        show("practice/game.html", **context, **_game(practice))
        if practice.is_game
        else show("practice/problem.html", **context, **_problem(practice))
    )


@page(blueprint, "POST", f"{COURSE}/practice/<int:practice_id>/draft", EVERYONE)
def save_draft(who: Caller, practice_id: int) -> ResponseReturnValue:
    with site().read() as db:
        practice = service.find(db, _member(who), practice_id)
    return answer_drafts.save_typed(_owner(practice), service.problem_of(practice).part_weights())


@page(blueprint, "GET", "/frame", SIGNED_IN)
def frame() -> ResponseReturnValue:
    """A figure that the reader already has, after its first few moves."""
    try:
        block = json.loads(request.args.get("figure", "")[:LONGEST_FIGURE])
        (figure,) = from_json([block if "play" in element_type(block["kind"]).model_fields else {}])
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Refusal("this is no figure with a line of play") from None
    assert isinstance(figure, Figure)
    return Response(to_svg(figure.after(request.args.get("moves", 0, type=int))), mimetype="image/svg+xml")


def _member(who: Caller) -> Member:
    assert who.member, "a session is always someone's"
    return who.member


def _owner(practice: Practice) -> drafts.Owner:
    return drafts.Owner(practice.member_id, drafts.of_practice(practice.id))


def _problem(practice: Practice) -> dict[str, object]:
    problem, state = service.problem_of(practice), practice.state
    parts = {name: problem.ask(name) for name in problem.part_weights()}
    return {
        "statement": to_html(problem.statement()),
        "parts": parts,
        "ticket": reading.ticket(practice.problem, state["instance"], practice.member_id),
        "prompts": {name: to_html([part.prompt]) for name, part in parts.items()},
        "widgets": widgets.of(problem, parts),
        "hints": {name: to_html(from_json(mark["hint"])) for name, mark in state.get("outcomes", {}).items()},
        "solution": to_html(from_json(state["solution"])),
    }


def _game(practice: Practice) -> dict[str, object]:
    game = service.game_of(practice)
    is_yours = len(game.moves) % 2 == 0
    if game.legal():
        result = None
    elif game.is_drawn():
        result = "It is a draw."
    else:
        result = "The solver wins." if is_yours else "You win!"
    widget = game.notation().widget([game.figure()]) if is_yours and not result else None
    shown = {"rules": to_html([game.rules()]), "figure": to_html([game.figure()])}
    return {"game": game, "result": result, "widget": widget and widget | {"submits": True}, **shown}
