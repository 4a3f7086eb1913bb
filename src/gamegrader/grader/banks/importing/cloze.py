"""Moodle's embedded answers, such as `{2:NUMERICAL:=1.5:0.1#Good~%50%2}`."""

import html
import re
from dataclasses import replace
from fractions import Fraction

from gamegrader.grader.banks.importing import markup, parts
from gamegrader.grader.banks.importing.model import Answer, Findings, LeftOut, Part, blank, number

_KINDS = {
    "number": "NUMERICAL|NM",
    "words": "SHORTANSWER|SA|MW",
    "cased": "SHORTANSWER_C|SAC|MWC",
    "one": "MULTICHOICE(?:_(?:[VH]S?|S))?|MC[VH]?S?",
    "several": "MULTIRESPONSE(?:_(?:HS?|S))?|MRH?S?",
}
_START = re.compile(r"\{([0-9]{0,100}):([A-Z_]+):")
# A backslash or an ampersand before one of these makes it part of the answer.
_END, _NEXT, _FEEDBACK = (re.compile(rf"(?<![\\&])(?<!&amp;){sign}") for sign in (r"\}", "~", "#"))
_CREDIT = re.compile(r"=|%(-?[0-9]+(?:[.,][0-9]*)?)%")


def read(found: Findings, text: str, fetch: markup.Fetch) -> tuple[str, list[Part]]:
    """The text with a blank in place of each box, and the part for each."""
    pieces, boxes, done = list[str](), list[Part](), 0
    while start := _START.search(text, done):
        if not (end := _END.search(text, start.end())):
            raise LeftOut("One of its embedded answers has no closing brace.")
        part = _part(found, start[2], _NEXT.split(text[start.end() : end.start()]), fetch)
        boxes.append(replace(part, weight=int(start[1] or 1)))
        pieces += text[done : start.start()], blank(len(boxes))
        done = end.end()
    if not boxes:
        raise LeftOut("It has no embedded answer.")
    return "".join([*pieces, text[done:]]), boxes


def _part(found: Findings, name: str, alternatives: list[str], fetch: markup.Fetch) -> Part:
    kind = next((kind for kind, names in _KINDS.items() if re.fullmatch(names, name)), None)
    if not kind:
        raise LeftOut("It has a kind of embedded answer that we lack.", name)
    answers = [_answer(found, text) for text in alternatives if text.strip()]
    if kind == "number":
        return parts.numeric(found, list(map(_with_tolerance, answers)))
    if kind in ("words", "cased"):
        return parts.patterns(found, answers, heeds_case=kind == "cased")
    answers = [one._replace(text=markup.to_markdown(found, one.text, fetch=fetch)) for one in answers]
    if kind == "one":
        return parts.one_choice(found, answers, shuffle=name.endswith("S"))
    # Right ticks are scaled to add up to 1. Unless percentages are given, a wrong tick cancels a right one.
    total = sum(one.credit for one in answers if one.credit > 0) or 1
    is_plain = not any(text.startswith("%") for text in alternatives)
    credits = (
        one.credit / total if one.credit > 0 else one.credit - Fraction(is_plain, total) for one in answers
    )
    answers = [one._replace(credit=credit) for one, credit in zip(answers, credits, strict=True)]
    return parts.several_choices(found, answers, shuffle=name.endswith("S"))


def _answer(found: Findings, text: str) -> Answer:
    credit = Fraction(0)
    if (given := _CREDIT.match(text)) and text[given.end() :]:
        credit, text = number(given[1] or "100") / 100, text[given.end() :]
    answer, *feedback = (
        html.unescape(piece).replace(r"\}", "}").replace(r"\#", "#")
        for piece in _FEEDBACK.split(text, maxsplit=1)
    )
    return Answer(answer.strip(), credit, markup.feedback(found, "".join(feedback)))


def _with_tolerance(answer: Answer) -> Answer:
    value, _, tolerance = answer.text.partition(":")
    return answer._replace(text=value, tolerance=number(tolerance or "0"))
