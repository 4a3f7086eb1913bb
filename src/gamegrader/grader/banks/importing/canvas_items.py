"""Reading one question of Canvas's. Canvas marks by a question's kind, so the QTI only supplies its key."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from gamegrader.grader.banks.importing import inline_text, markup, parts
from gamegrader.grader.banks.importing.model import (
    Answer,
    Findings,
    LeftOut,
    Part,
    Question,
    blank,
    check_size,
    number,
)

MOST_SETS, MOST_TAGS = 200, 5000

_PROFILES = {
    "cc.multiple_choice.v0p1": "multiple_choice_question",
    "cc.multiple_response.v0p1": "multiple_answers_question",
    "cc.true_false.v0p1": "true_false_question",
    "cc.fib.v0p1": "short_answer_question",
    "cc.essay.v0p1": "essay_question",
}
_FEEDBACK = {"general_fb": "", "correct_fb": "If right:", "general_incorrect_fb": "If wrong:"}
_PLAIN_COMPARISONS = None, "Equivalence", "TextInChoices"


class Quiz(NamedTuple):
    title: str
    shuffles: bool
    fetch: markup.Fetch
    is_survey: bool = False


def metadata(element: Element) -> dict[str, str]:
    fields = (*element.findall("itemmetadata/qtimetadata/*"), *element.findall("qtimetadata/*"))
    return {
        each.findtext("fieldlabel", "").strip(): each.findtext("fieldentry", "").strip() for each in fields
    }


def read(item: Element, quiz: Quiz, found: Findings) -> list[Question]:
    check_size(len(list(item.iter())), MOST_TAGS, "XML tags")
    if quiz.is_survey:
        raise LeftOut("It is in a survey, where no answer is wrong, whatever key the file gives.")
    about = metadata(item)
    kind = about.get("question_type") or _PROFILES.get(about.get("cc_profile", ""), "")
    source = _Source(item, quiz, found, kind, number(about.get("points_possible") or "1"))
    return list(source.calculated()) if kind == "calculated_question" else [source.question()]


@dataclass(frozen=True)
class _Source:
    item: Element
    quiz: Quiz
    found: Findings
    kind: str
    points: Fraction
    names: dict[str, str] = field(default_factory=dict)
    """What goes in the text in place of each `[name]`."""

    def question(self) -> Question:
        if self.kind not in ("fill_in_multiple_blanks_question", "multiple_dropdowns_question"):
            return self._asking(self._parts())
        boxes = {_words(box.find("material")).strip(): box for box in self.item.iter("response_lid")}
        if not boxes:
            raise LeftOut("It has no embedded answer.")
        stem = _words(self.item.find("presentation/material"))
        names = sorted(boxes, key=lambda name: stem.find(f"[{name}]"))
        marked = replace(self, names={name: blank(place) for place, name in enumerate(names, 1)})
        return marked._asking([self._blank(boxes[name]) for name in names])

    def calculated(self) -> Iterator[Question]:
        """Canvas gives each student one of the stored sets of values, and marks by its stored answer."""
        margin = self.item.findtext(".//answer_tolerance", "").strip() or "0"
        if not (sets := list(self.item.iter("var_set"))):
            raise LeftOut("It is calculated, but the file has no values for it.")
        for each in sets[:MOST_SETS]:
            key, tolerance = each.findtext("answer", "").strip(), number(margin.removesuffix("%"))
            tolerance *= number(key) / 100 if margin.endswith("%") else 1
            values = {var.get("name", ""): (var.text or "").strip() for var in each.findall("var")}
            part = self._numeric([Answer(key, Fraction(1), tolerance=tolerance)])
            yield replace(self, names=values)._asking([part])

    def _asking(self, asked: list[Part]) -> Question:
        feedback = [(label, self._feedback(name)) for name, label in _FEEDBACK.items()]
        labelled = [parts.labelled(label, text) if label else text for label, text in feedback]
        return Question(self._text(self.item.find("presentation")), asked, self.points, labelled)

    def _parts(self) -> list[Part]:
        found, boxes = self.found, list(self.item.iter("response_lid"))
        match self.kind:
            case "text_only_question":
                return []
            case "multiple_choice_question" | "true_false_question":
                shuffles = self.quiz.shuffles and self.kind != "true_false_question"
                return [parts.one_choice(found, self._choices(self.item), shuffles or self._is_shuffled())]
            case "multiple_answers_question":
                choices = self._choices(self.item)
                share = Fraction(1, sum(one.credit > 0 for one in choices) or 1)
                choices = [one._replace(credit=share if one.credit > 0 else -share) for one in choices]
                return [parts.several_choices(found, choices, self.quiz.shuffles or self._is_shuffled())]
            case "short_answer_question":
                typed = self._credits(None).items()
                return [parts.words(found, [Answer(t, credit, self._comment(t)) for t, credit in typed])]
            case "numerical_question":
                return [self._numeric([self._number(*each) for each in self._scoring()])]
            case "matching_question":
                return self._matching(boxes)
            case "ordering_question":
                lines = {label.get("ident"): self._text(label) for label in self.item.iter("response_label")}
                if sorted(order := list(self._credits(None))) != sorted(map(str, lines)):
                    raise LeftOut("Its key does not put every line in order.")
                return [parts.ordering(found, [lines[name] for name in order])]
            case "file_upload_question":
                found.differs("It has no word limit here, and takes only photos and PDFs as attachments.")
                return [Part("essay", {})]
            case "essay_question":
                return [Part("essay", {})]
        raise LeftOut("It is a kind of question that we lack.", self.kind or "its kind is not given")

    def _is_shuffled(self) -> bool:
        return any(each.get("shuffle", "").lower() == "yes" for each in self.item.iter("render_choice"))

    def _blank(self, box: Element) -> Part:
        labels = list(box.iter("response_label"))
        is_chosen = any(label.get("answer_type") in ("dropdown", "wordbank") for label in labels)
        if is_chosen or self.kind == "multiple_dropdowns_question":
            return parts.one_choice(self.found, self._choices(box), self.quiz.shuffles)
        for label in labels:
            if (rule := label.get("scoring_algorithm")) not in _PLAIN_COMPARISONS:
                raise LeftOut("It compares words by a rule that we lack.", str(rule))
        # Every spelling that is listed is right, though the QTI scores only the first.
        answers = [Answer(_words(each), Fraction(1), self._comment(each.get("ident"))) for each in labels]
        return parts.words(self.found, answers)

    def _matching(self, boxes: list[Element]) -> list[Part]:
        pairs, others, comments = [], [], []
        for box in boxes:
            choices, item = self._choices(box, with_feedback=False), self._text(box)
            if not item:
                raise LeftOut("One of its choices is empty.")
            pairs.append((item, next((one.text for one in choices if one.credit > 0), "")))
            others += [("", one.text) for one in choices]
            name = box.get("ident", "").removeprefix("response_")
            comments.append([parts.labelled("If wrong:", self._feedback(f"{name}_fb"))])
        if self.item.find(".//setvar[@action='Set']") is not None:
            self.found.differs("It was marked all or nothing, and here each pair earns its share.")
        asked = parts.matching(self.found, pairs + others)
        return [replace(part, feedback=comment) for part, comment in zip(asked, comments, strict=True)]

    def _choices(self, box: Element, with_feedback: bool = True) -> list[Answer]:
        credits = self._credits(None if box is self.item else box.get("ident"))
        # The parts of one question each add their share of 100.
        whole = Fraction(1) if box is self.item else max(credits.values(), default=Fraction(1))
        return [
            Answer(
                self._text(label),
                credits.get(label.get("ident", ""), 0) / whole,
                self._comment(label.get("ident")) if with_feedback else "",
            )
            for label in box.iter("response_label")
        ]

    def _scoring(self) -> Iterator[tuple[Element, Fraction]]:
        """Each condition that earns something, with its share of full marks."""
        most = self.item.find("resprocessing/outcomes/decvar[@maxvalue]")
        whole = number("100" if most is None else most.attrib["maxvalue"]) or 100
        for condition in self.item.iter("respcondition"):
            if (score := number(condition.findtext("setvar") or "0")) > 0:
                yield condition, score / whole

    def _credits(self, box: str | None) -> dict[str, Fraction]:
        credits = {}
        for condition, credit in self._scoring():
            negated = {each for denial in condition.iter("not") for each in denial.iter("varequal")}
            for each in condition.iter("varequal"):
                if each not in negated and box in (None, each.get("respident")):
                    credits[inline_text.UNWANTED.sub("", each.text or "").strip()] = credit
        return credits

    def _numeric(self, answers: list[Answer]) -> Part:
        """Canvas rounds what is typed to four places, which a key such as 0.3333 relies on."""
        part = parts.numeric(self.found, answers)
        keys = map(number, part.fields["answer"])
        if (part.tolerance or 0) < Fraction(1, 20_000) and any(round(key, 3) != key for key in keys):
            self.found.differs("What was typed was rounded to four places, and here it is not.")
        return part

    def _number(self, condition: Element, credit: Fraction) -> Answer:
        def bound(*names: str) -> str:
            return next(filter(None, (condition.findtext(f".//{name}") for name in names)), "").strip()

        links = (each.get("linkrefid", "") for each in condition.iter("displayfeedback"))
        feedback = self._feedback(next((name for name in links if name not in _FEEDBACK), ""))
        low, high, exact = bound("vargte", "vargt"), bound("varlte", "varlt"), bound("varequal")
        if not (low or high):
            return Answer(exact, credit, feedback)
        if bound("vargt", "varlt"):
            self.found.differs("It compared significant digits, and here has a range.", f"{low} to {high}")
        return parts.between(number(low), number(high), credit, feedback)

    def _comment(self, answer: str | None) -> str:
        for condition in self.item.iter("respcondition"):
            if condition.findtext("conditionvar/varequal", "").strip() == answer:
                for link in condition.iter("displayfeedback"):
                    if (name := link.get("linkrefid", "")) not in _FEEDBACK:
                        return self._feedback(name)
        return ""

    def _feedback(self, name: str) -> str:
        own = (each for each in self.item.findall("itemfeedback") if each.get("ident") == name)
        return self._converted([text for each in own for text in each.iter("mattext")], markup.feedback)

    def _text(self, owner: Element | None) -> str:
        paths = "material/*", "flow/material/*", "flow_mat/material/*"
        pieces = [] if owner is None else [each for path in paths for each in owner.findall(path)]
        if other := next((each.tag for each in pieces if each.tag != "mattext" or len(each)), None):
            raise LeftOut("It has a script, a recording or something else that is not text.", f"<{other}>")
        return self._converted(pieces, markup.to_markdown)

    def _converted(self, pieces: list[Element], convert: Callable[..., str]) -> str:
        def one(piece: Element) -> str:
            text = re.sub(r"\[([^][]+)\]", lambda name: self.names.get(name[1], name[0]), piece.text or "")
            form = "html" if piece.get("texttype") == "text/html" else "plain"
            return convert(self.found, text, form, self.quiz.fetch)

        return "\n\n".join(filter(None, map(one, pieces)))


def _words(owner: Element | None) -> str:
    return "" if owner is None else inline_text.UNWANTED.sub("", owner.findtext(".//mattext", ""))
