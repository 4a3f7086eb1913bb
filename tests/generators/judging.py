"""What the tests of every family of types assert."""

from gamegrader.generators.documents import to_html, to_text
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.registry import generate
from gamegrader.generators.verdict import COMMON_CODES


def judge(problem, name, text, **earlier):
    """The outcome of typed text. Short of full marks, it says why, under a code that the type declares."""
    outcome = mark(problem, name, {name: text, **earlier})
    if outcome.status in ("wrong", "partial"):
        assert outcome.code in {*problem.mistakes, *COMMON_CODES}
        assert to_text(outcome.hint) and to_html(outcome.feedback)
    return outcome


def drawn(kind, count, **options):
    return [generate(kind, kind.Options(**options), str(seed)) for seed in range(count)]


def assert_sound(problem):
    """Its keys earn full marks when read back from text, and all that it shows renders."""
    keys = {name: model_answer(problem, name) for name in problem.weights}
    assert {mark(problem, name, keys, key=key).status for name, key in keys.items()} == {"correct"}
    for document in (problem.statement(), problem.solution()):
        assert to_text(document) and to_html(document)
