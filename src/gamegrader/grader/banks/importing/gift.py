"""Reading GIFT, as Moodle does."""

import html
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import groupby

from gamegrader.grader.banks.importing import inline_text, markup, parts
from gamegrader.grader.banks.importing.model import (
    Answer,
    Bank,
    Entry,
    Findings,
    LeftOut,
    Part,
    Question,
    number,
)
from gamegrader.grader.banks.importing.moodle_xml import category_name

# A noncharacter stands for each escaped sign while the question is taken apart.
_STAND_INS = {sign: chr(0xFDD2 + place) for place, sign in enumerate("\\:#={}~n")}
_RESTORED = str.maketrans({stand_in: sign.replace("n", "\n") for sign, stand_in in _STAND_INS.items()})
_FORM = re.compile(r"\[(html|markdown|plain|moodle)\]")
_WEIGHT = re.compile(r"%(-?[0-9]+\.?[0-9]*)%")
_ORDERING = re.compile(r">\s*([0-9]{0,4})[ \t]*([A-Z]*)[^\n]*\n(.*)", re.S)
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read(source: str) -> Bank:
    entries, category = [], ""
    numbered = enumerate(inline_text.UNWANTED.sub("", source).split("\n"), 1)
    for _, block in groupby(numbered, lambda line: not line[1].strip()):
        lines = {place: line for place, line in block if not line.lstrip().startswith("//")}
        text = "\n".join(lines.values()).strip()
        if text.startswith("$CATEGORY:"):
            line, _, text = text.partition("\n")
            category = category_name(line.removeprefix("$CATEGORY:"))
        if text := re.sub(r"\\([\\:#={}~n])", lambda escape: _STAND_INS[escape[1]], text.strip()):
            named = re.match(r"::(.*?)::(.*)", text, re.S)
            name, text = named.groups() if named else ("", text)
            name = html.unescape(name.translate(_RESTORED))
            place = f"{category}, line {min(lines)}".removeprefix(", ")
            entries.append(Entry(name, place, partial(_question, text.strip())))
    return Bank("GIFT", entries)


def _question(text: str, found: Findings) -> list[Question]:
    form = _FORM.match(text)
    source = _Source(found, form[1] if form else "moodle")
    if "{" not in text and "}" not in text:
        return [Question(source.text(text))]
    if not (pieces := re.fullmatch(r"([^{}]*)\{([^{}]*)\}([^{}]*)", text)):
        raise LeftOut(
            "It needs one pair of braces, with no blank line inside, and a backslash before any other brace.",
            text.translate(_RESTORED),
        )
    before, inside, after = pieces.groups()
    inside, feedback = inside.rsplit("####", 1) if "####" in inside else (inside, "")
    stem = source.text(f"{before}_____{after}" if after else before)
    return [Question(stem, source.parts(inside.strip()), feedback=[source.feedback(feedback)])]


@dataclass(frozen=True)
class _Source:
    found: Findings
    form: str

    def text(self, text: str) -> str:
        return markup.to_markdown(self.found, *self._with_form(text))

    def feedback(self, text: str) -> str:
        return markup.feedback(self.found, *self._with_form(text))

    def parts(self, inside: str) -> list[Part]:
        if not inside:
            return [Part("essay", {})]
        if ordering := _ORDERING.fullmatch(inside):
            lines = [self.text(line) for line in ordering[3].split("\n") if line.strip()]
            shown = None if ordering[2] in ("ALL", "EXACT") else int(ordering[1] or 0) or 6
            return [parts.ordering(self.found, lines, shown)]
        if inside.startswith("#"):
            return [self._numeric(inside[1:])]
        if "~" in inside:
            return [self._choice(inside)]
        if "=" in inside and "->" in inside:
            return self._matching(inside)
        truth, if_wrong, if_right, *_ = *inside.split("#", 2), "", ""
        if (is_true := _TRUTH.get(truth.strip())) is not None:
            feedback = (if_right, if_wrong) if is_true else (if_wrong, if_right)
            return [parts.true_or_false(self.found, is_true, *map(self.feedback, feedback))]
        answers = (self._answer(text, 1) for text in _split(inside, "="))
        typed = [answer._replace(text=self._with_form(answer.text)[0]) for answer in answers]
        return [parts.patterns(self.found, typed, heeds_case=False)]

    def _choice(self, inside: str) -> Part:
        answers = [
            self._answer(text.removeprefix("="), int(text.startswith("=")), not text.startswith("="))
            for text in _split(inside.replace("=", "~="), "~")
        ]
        choices = [answer._replace(text=self.text(answer.text)) for answer in answers]
        if inside.count("=") > 1:
            self.found.differs("Each = without a backslash starts a right choice, as in Moodle: check them.")
        choose = parts.one_choice if "=" in inside else parts.several_choices
        return choose(self.found, choices, True)

    def _matching(self, inside: str) -> list[Part]:
        pairs = [text.partition("->") for text in _split(inside, "=")]
        if not all(arrow for _, arrow, _ in pairs):
            raise LeftOut("One of its pairs has no ->.")
        return parts.matching(self.found, [(self.text(item), self.text(match)) for item, _, match in pairs])

    def _numeric(self, inside: str) -> Part:
        inside, _, otherwise = inside.partition("~")
        answers = []
        for answer in (self._answer(text, 1) for text in _split(inside, "=")):
            low, dots, high = answer.text.partition("..")
            value, _, tolerance = answer.text.partition(":")
            if dots:
                answers.append(parts.between(number(low), number(high), answer.credit, answer.feedback))
            else:
                answers.append(answer._replace(text=value.strip(), tolerance=number(tolerance or "0")))
        feedback = self.feedback(otherwise.partition("#")[2])
        return parts.numeric(self.found, [*answers, Answer(parts.ANYTHING, Fraction(0), feedback)])

    def _answer(self, text: str, usual: int, may_have_weight: bool = True) -> Answer:
        credit = Fraction(usual)
        if may_have_weight and (weight := _WEIGHT.match(text)):
            credit, text = number(weight[1]) / 100, text[weight.end() :]
        text, _, feedback = text.partition("#")
        return Answer(text.strip(), credit, self.feedback(feedback))

    def _with_form(self, text: str) -> tuple[str, str]:
        own = _FORM.match(text := text.strip())
        return text[own.end() if own else 0 :].translate(_RESTORED), own[1] if own else self.form


def _split(text: str, sign: str) -> list[str]:
    return [piece.strip() for piece in text.split(sign) if piece.strip()]
