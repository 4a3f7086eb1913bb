"""Each way of answering, as one of our parts, and how its marking differs from the platforms'."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction
from math import ceil
from string import ascii_uppercase

from gamegrader.grader.banks.importing import inline_text
from gamegrader.grader.banks.importing.model import (
    Answer,
    Findings,
    LeftOut,
    Part,
    check_size,
    number,
    written,
)

# Moodle writes a third as 33.33333%.
FULL = Fraction(9999, 10000)
TOLERANCE_UNIT, WIDEST_TOLERANCE = Fraction(1, 10**12), 10**6
NEGLIGIBLE = Fraction(1, 10**9)
ANYTHING = "*"
MOST_ANSWERS = 200

_WILDCARD = re.compile(r"(?<!\\)\*")
_NO_KEY = "No answer to it earns full marks."


def one_choice(found: Findings, answers: Sequence[Answer], shuffle: bool) -> Part:
    _note_other_credit(found, answers)
    return _choice(answers, [answer.credit >= FULL for answer in answers], shuffle)


def true_or_false(found: Findings, is_true: bool, on_true: str, on_false: str) -> Part:
    answers = Answer("True", Fraction(is_true), on_true), Answer("False", Fraction(not is_true), on_false)
    return one_choice(found, answers, shuffle=False)


def several_choices(found: Findings, answers: Sequence[Answer], shuffle: bool) -> Part:
    """The platforms add up the credit of the ticks, and keep the sum between nothing and full marks."""
    part = _choice(answers, [answer.credit > 0 for answer in answers], shuffle)
    credits = [answer.credit for answer in answers if answer.credit > 0]
    found.differs("A partly right set of ticks earns a different share of the points.")
    if any(answer.credit == 0 for answer in answers):
        found.differs("A wrong tick cost nothing, and here it costs.")
    if sum(credits) - min(credits) >= FULL:
        found.differs("Some of the right ticks were enough for full marks, and here all are needed.")
    if sum(credits) < FULL:
        found.differs("The right ticks earned less than full marks, and here they earn full marks.")
    return replace(part, fields=part.fields | {"multiple": True})


def matching(found: Findings, pairs: Sequence[tuple[str, str]]) -> list[Part]:
    """Each item chooses among all the matches, for an equal share. A match with no item is a distractor."""
    matches = dict.fromkeys(match for _, match in pairs if match)
    if not any(item for item, _ in pairs):
        raise LeftOut(_NO_KEY)
    return [
        replace(one_choice(found, [Answer(m, Fraction(m == right)) for m in matches], True), text=item)
        for item, right in pairs
        if item
    ]


def ordering(found: Findings, lines: Sequence[str], shown: int | None = None) -> Part:
    found.differs("A partly right order earns a different share of the points.")
    if shown is not None and shown < len(lines):
        found.differs(
            "Each student ordered only some of the lines, and here all.", f"{shown} of {len(lines)}"
        )
    return Part("order-lines", {"lines": list(lines)})


def words(found: Findings, answers: Sequence[Answer]) -> Part:
    answers = [answer._replace(text=answer.text.strip()) for answer in answers if answer.text.strip()]
    if not (right := list(dict.fromkeys(answer.text for answer in answers if answer.credit >= FULL))):
        raise LeftOut(_NO_KEY)
    _note_other_credit(found, answers)
    found.differs("Accents, spacing, most punctuation and words such as “it is” make no difference here.")
    wrong = [answer.text for answer in answers if answer.credit < FULL and answer.text != ANYTHING]
    return Part("short", {"answer": right}, list(_feedback(answers, True)), right=right, wrong=wrong)


def patterns(found: Findings, answers: Sequence[Answer], heeds_case: bool) -> Part:
    """Moodle's short answer: the first pattern that fits gives the mark, and `*` fits anything."""
    check_size(len(answers), MOST_ANSWERS, "answers")
    earlier: list[str] = []
    for answer in answers:
        text = answer.text.strip()
        if answer.credit < FULL:
            pieces = (piece.replace(r"\*", "*") for piece in _WILDCARD.split(text.lower()))
            earlier.append("*".join(re.sub(r"[*?[]", r"[\g<0>]", piece) for piece in pieces))
        elif _WILDCARD.search(text):
            raise LeftOut("A right answer has the wildcard *, which we lack.", f"“{text}”")
        elif heeds_case and text.lower() != text.upper():
            raise LeftOut("Letter case counts in it, and never does here.", f"“{text}”")
        elif any(fnmatchcase(text.lower().replace(r"\*", "*"), pattern) for pattern in earlier):
            raise LeftOut("An earlier answer with less credit also fits a right one.", f"“{text}”")
    return words(found, [answer._replace(text=answer.text.replace(r"\*", "*")) for answer in answers])


def numeric(found: Findings, answers: Sequence[Answer]) -> Part:
    """The first answer that is within its tolerance gives the mark."""
    check_size(len(answers), MOST_ANSWERS, "answers")
    right, earlier = list[tuple[Fraction, Fraction]](), list[Answer]()
    for answer in answers:
        if answer.credit < FULL:
            earlier.append(answer)
        elif answer.text == ANYTHING:
            raise LeftOut("Any number is right in it.")
        elif any(_overlap(answer, other) for other in earlier):
            raise LeftOut("An earlier answer with less credit also fits a right one.", answer.text)
        else:
            right.append((number(answer.text), abs(answer.tolerance)))
    if not right:
        raise LeftOut(_NO_KEY)
    keys, tolerance = _with_one_tolerance(found, right)
    _note_other_credit(found, answers)
    found.differs("A number may be typed in more ways here, such as 1/2, 50%, 2+3 or “5 moves”.")
    ends = {key + side * tolerance for key in keys for side in (-1, 1)}
    beyond = (end + side * TOLERANCE_UNIT for end in ends for side in (-1, 1))
    return Part(
        "short",
        {"notation": "number", "answer": list(map(written, keys))},
        list(_feedback(answers, True)),
        tolerance=tolerance,
        right=list(map(written, sorted(ends))),
        wrong=[written(near) for near in beyond if all(abs(near - key) > tolerance for key in keys)],
    )


def between(low: Fraction, high: Fraction, credit: Fraction, feedback: str) -> Answer:
    return Answer(written((low + high) / 2), credit, feedback, abs(high - low) / 2)


def labelled(label: str, text: str) -> str:
    """Feedback, after the case in which the source showed it."""
    is_one_line = "\n" not in text
    return text and label + (" " if is_one_line else "\n\n") + text


def _choice(answers: Sequence[Answer], are_right: Sequence[bool], shuffle: bool) -> Part:
    if not 2 <= len(answers) <= len(ascii_uppercase):
        raise LeftOut("A choice here has 2 to 26 options.", f"it has {len(answers)}")
    if not any(are_right):
        raise LeftOut(_NO_KEY)
    if not all(answer.text for answer in answers):
        raise LeftOut("One of its choices is empty.")
    right = {answer.text for answer, is_right in zip(answers, are_right, strict=True) if is_right}
    for answer, is_right in zip(answers, are_right, strict=True):
        if answer.text in right and not is_right:
            raise LeftOut("A right and a wrong choice read the same here.", f"“{answer.text}”")
    letters = " ".join(letter for letter, right in zip(ascii_uppercase, are_right, strict=False) if right)
    fields = {"choices": [answer.text for answer in answers], "answer": letters, "shuffle": shuffle}
    return Part("choice", fields, list(_feedback(answers, False)))


def _note_other_credit(found: Findings, answers: Sequence[Answer]) -> None:
    if partly := [
        f"“{one.text[:40]}” earned {float(one.credit):.0%}" for one in answers if 0 < one.credit < FULL
    ]:
        found.differs("An answer that earned partial credit earns nothing here.", ", ".join(partly))
    if any(answer.credit < 0 for answer in answers):
        found.differs("A wrong answer took points away, and here it earns 0.")


def _feedback(answers: Sequence[Answer], is_typed: bool) -> Iterator[str]:
    for answer in answers:
        if is_typed:
            name = "any other answer" if answer.text == ANYTHING else inline_text.code(answer.text)
        elif "\n" in answer.text or "![" in answer.text:
            name = "a right choice" if answer.credit > 0 else "a wrong choice"
        else:
            name = f"“{answer.text}”"
        yield labelled(f"For {name}:", answer.feedback)


def _overlap(right: Answer, other: Answer) -> bool:
    reach = abs(right.tolerance) + abs(other.tolerance)
    return other.text == ANYTHING or abs(number(right.text) - number(other.text)) <= reach


def _with_one_tolerance(
    found: Findings, right: Sequence[tuple[Fraction, Fraction]]
) -> tuple[list[Fraction], Fraction]:
    """The keys and the tolerance that accept what these values do, each with its own."""
    widest = max(tolerance for _, tolerance in right)
    stored = ceil(widest / TOLERANCE_UNIT) * TOLERANCE_UNIT
    keys = list(dict.fromkeys(key for key, tolerance in right if tolerance == widest))
    if not all(any(abs(value - key) + tolerance <= widest for key in keys) for value, tolerance in right):
        if any(stored > abs(value) * NEGLIGIBLE for value, _ in right):
            raise LeftOut("Its right answers have different tolerances, and a question here has one.")
        found.differs(
            "All its right answers now share its widest tolerance, which is under a billionth of each."
        )
        return list(dict.fromkeys(value for value, _ in right)), stored
    if stored > WIDEST_TOLERANCE or stored - widest > max(widest / 1000, min(map(abs, keys)) * NEGLIGIBLE):
        raise LeftOut("Its tolerance is over a million, or needs more than 12 places.", f"{float(widest):g}")
    if stored != widest:
        found.differs("Its tolerance is rounded up at the twelfth decimal place.")
    return keys, stored
