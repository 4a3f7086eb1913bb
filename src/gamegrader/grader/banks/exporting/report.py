"""What the instructor is told of a bank: what went out, what did not and why, and its keys."""

import json
from collections.abc import Iterator
from fractions import Fraction

from gamegrader.grader.assignments.pools import by_pool
from gamegrader.grader.banks.exporting.bank import Bank, Exported
from gamegrader.grader.grading.points import show


def lines(bank: Bank) -> Iterator[str]:
    for exported in bank.questions:
        question, count = exported.question, len(exported.variants)
        points = sum((question.part_points[part] for part in exported.forms), Fraction(0))
        share = f"{count} variant{'s' * (count != 1)}, {show(points)} of {show(question.total_points)} points"
        yield f"{question.slug}: {share if exported.forms else 'left out'}"
        for part in question.part_points:
            if forms := exported.forms.get(part):
                yield f"  {part}: {' or '.join(dict.fromkeys(form.kind for form in forms))}"
                yield from dict.fromkeys(f"    {text}" for form in forms for text in form.differences)
            else:
                yield f"  {part}: needs gamegrader: {exported.reasons[part]}"


def warnings(bank: Bank, count: int) -> Iterator[str]:
    """What the file asks for, and the bank cannot give."""
    going = [exported for exported in bank.questions if exported.forms]
    for exported in going:
        yield from (f"{exported.question.slug}: {text}" for text in _lost(bank, exported, count))
    for pool, members in by_pool([exported.question for exported in going]).items():
        slugs = ", ".join(question.slug for question in members)
        yield f"{pool}: a pool is not kept, so choose which of {slugs} the quiz asks."


def _lost(bank: Bank, exported: Exported, count: int) -> Iterator[str]:
    question, name = exported.question, bank.rules.name
    if count < len(question.versions or ()):
        yield f"only the first {count} of its versions are used."
    if len(exported.variants) < count and question.options is not None:
        yield f"these options gave only {len(exported.variants)} different instances."
    if question.bonus or question.mastery:
        yield f"in {name} it is an ordinary question, with no {'bonus' if question.bonus else 'mastery'}."
    is_split = question.same_instance_as or len(exported.forms) > 1
    if is_split and len(exported.variants) > 1 and not bank.rules.has_several_boxes:
        yield f"{name} draws each part apart, so a student gets a different variant in each."


def key_lines(bank: Bank) -> Iterator[str]:
    """Each variant with the answers that the bank holds as right, as `gamegrader check` reads it."""
    for exported in bank.questions:
        question = exported.question
        for at, variant in enumerate(exported.variants if exported.forms else ()):
            line = {
                "question": question.slug,
                "variant": at + 1,
                "problem": question.problem,
                "exact": question.exact,
                "tolerance": question.tolerance,
                "instance": variant.problem.model_dump(mode="json"),
                "answers": {part: forms[at].key for part, forms in exported.forms.items()},
            }
            yield json.dumps(line) + "\n"
