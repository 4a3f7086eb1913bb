"""Reading Moodle XML."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from xml.etree.ElementTree import Element

from gamegrader.grader.banks.importing import attachments, calculated, cloze, inline_text, markup, parts
from gamegrader.grader.banks.importing.model import (
    Answer,
    Bank,
    Entry,
    Findings,
    LeftOut,
    Part,
    Question,
    blank,
    number,
    written,
)
from gamegrader.grader.banks.importing.untrusted import check_path

MOST_SETS = 100

_FORMS = {"html": "html", "markdown": "markdown", "plain_text": "plain", "moodle_auto_format": "moodle"}
_FEEDBACK = {
    "generalfeedback": "",
    "correctfeedback": "If right:",
    "partiallycorrectfeedback": "If partly right:",
    "incorrectfeedback": "If wrong:",
    "hint": "Hint:",
}
_STOCK_FEEDBACK = re.compile(r"Your answer is (partially |in)?correct\.")
_RELATIVE, _GEOMETRIC = "1", "3"
# Moodle adds this share of the key to every tolerance.
_EPSILON = Fraction(1, 10**14)


def read(quiz: Element) -> Bank:
    for file in quiz.iter("file"):
        check_path(file.get("path", "/").lstrip("/") + file.get("name", ""))
    entries, category = [], ""
    for question in quiz.findall("question"):
        if question.get("type") == "category":
            category = category_name(question.findtext("category/text", ""))
        else:
            entries.append(Entry(question.findtext("name/text", ""), category, partial(_variants, question)))
    return Bank("Moodle XML", entries)


def category_name(path: str) -> str:
    return re.sub(r"^(\$\w+\$/?)?(top\b/?)?", "", path.strip())


def _variants(element: Element, found: Findings) -> list[Question]:
    source = _Source(element, found)
    if source.setting("hidden") == "1":
        raise LeftOut("It is hidden in the bank, as a question that was deleted or replaced.")
    if not source.kind.startswith("calculated"):
        return [source.question()]
    if source.setting("synchronize", "0") != "0":
        found.differs("It shared its values with other questions, and here they may not match.")
    return [replace(source, values=values).question() for values in _sets_of_values(element)]


def _sets_of_values(question: Element) -> Iterator[dict[str, str]]:
    """Moodle gives each student one of the sets that are stored with the question."""
    columns = {
        each.findtext("name/text", "").strip(): {
            item.findtext("number", "").strip(): item.findtext("value", "")
            for item in each.iter("dataset_item")
        }
        for each in question.iter("dataset_definition")
    }
    rows = [row for row in next(iter(columns.values()), ()) if all(row in each for each in columns.values())]
    if not rows:
        raise LeftOut("It is calculated, but the file has no values for it.")
    for row in rows[:MOST_SETS]:
        yield {name: written(number(column[row])) for name, column in columns.items()}


@dataclass(frozen=True)
class _Source:
    """A `<question>`, with one set of values if it is calculated."""

    element: Element
    found: Findings
    values: Mapping[str, str] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.element.get("type", "")

    def setting(self, name: str, default: str = "") -> str:
        return self.element.findtext(name, "").strip() or default

    def is_on(self, name: str, default: str) -> bool:
        return self.setting(name, default) not in ("0", "false")

    def question(self) -> Question:
        stem = self.element.find("questiontext")
        text, points = self._raw(stem), number(self.setting("defaultgrade", "1"))
        if self.element.findtext("image_base64", "").strip():
            text += f'<p><img src="data:image/png;base64,{self.setting("image_base64")}"></p>'
        if self.kind in ("cloze", "multianswer"):
            text, asked = cloze.read(self.found, text, partial(_file, stem))
            points = Fraction(sum(part.weight for part in asked))
        elif self.kind in ("gapselect", "ddwtos"):
            text, asked = self._gaps(text)
        else:
            asked = self._parts()
        text = markup.to_markdown(self.found, text, self._form(stem), partial(_file, stem))
        return Question(text + self._unit(), asked, points, list(self._general_feedback()))

    def _parts(self) -> list[Part]:
        found, answers = self.found, self.element.findall("answer")
        match self.kind:
            case "description":
                return []
            case "multichoice" | "calculatedmulti":
                choices = [self._answer(each, self._text(each, _shown_as(each))) for each in answers]
                choose = parts.one_choice if self.is_on("single", "true") else parts.several_choices
                return [choose(found, choices, self.is_on("shuffleanswers", "false"))]
            case "truefalse":
                return [self._true_or_false(answers)]
            case "shortanswer":
                typed = [self._answer(each, self._raw(each)) for each in answers]
                return [parts.patterns(found, typed, self.is_on("usecase", "0"))]
            case "numerical" | "calculated" | "calculatedsimple":
                return [parts.numeric(found, list(map(self._number, answers)))]
            case "matching" | "match":
                pairs = self.element.findall("subquestion")
                matches = (markup.to_markdown(found, pair.findtext("answer/text", "")) for pair in pairs)
                return parts.matching(found, list(zip(map(self._text, pairs), matches, strict=True)))
            case "ordering":
                is_whole = self.setting("selecttype").upper() in ("ALL", "EXACT", "0")
                shown = 0 if is_whole else int(number(self.setting("selectcount", "6")))
                return [parts.ordering(found, list(filter(None, map(self._text, answers))), shown or None)]
            case "essay":
                return [self._essay()]
        raise LeftOut("It is a kind of question that we lack.", self.kind)

    def _true_or_false(self, elements: list[Element]) -> Part:
        """Old exports have the two words in their own language, with true first."""
        answers = [self._answer(each, self._raw(each)) for each in elements]
        if len(answers) == 1 and answers[0].text in ("true", "false"):
            other = "true" if answers[0].text == "false" else "false"
            answers.append(Answer(other, 1 - answers[0].credit))
        if sorted(answer.credit == 1 for answer in answers) != [False, True]:
            raise LeftOut("It does not say whether it is true or false.")
        true, false = reversed(answers) if answers[0].text == "false" else answers
        return parts.true_or_false(self.found, true.credit == 1, true.feedback, false.feedback)

    def _number(self, element: Element) -> Answer:
        text = element.findtext("text", "").strip() or parts.ANYTHING
        tolerance = abs(number(element.findtext("tolerance", "").strip() or "0"))
        if not self.values or text == parts.ANYTHING:
            return self._answer(element, text)._replace(tolerance=tolerance)
        value = calculated.value_of(text, self.values)
        answer = self._answer(element, calculated.shown(value))
        key, kind = number(answer.text), element.findtext("tolerancetype", _RELATIVE).strip()
        reach = tolerance * abs(key) if kind in (_RELATIVE, _GEOMETRIC) else tolerance
        # Cutting a long key to 14 digits could put the true answer outside so small a tolerance.
        is_long = calculated.shown(value, 12) != answer.text or abs(key) * _EPSILON >= 1
        if is_long and reach < 10 * _EPSILON * abs(key):
            return answer._replace(text=repr(value), tolerance=reach + _EPSILON * abs(key))
        if kind == _GEOMETRIC:
            self.found.differs("The key that is shown is the middle of the range of right answers.")
            least = number(calculated.shown(float(key / (1 + tolerance))))
            return parts.between(least, key * (1 + tolerance), answer.credit, answer.feedback)
        return answer._replace(tolerance=reach)

    def _unit(self) -> str:
        """A sentence that names the unit in which the key is, if there is one."""
        units = [
            unit for unit in self.element.findall("units/unit") if unit.findtext("unit_name", "").strip()
        ]
        if not units or self.kind == "calculatedmulti":
            return ""
        name = units[0].findtext("unit_name", "").strip()
        if self.setting("unitgradingtype", "0") != "0" and number(self.setting("unitpenalty", "0.1")):
            raise LeftOut("Its unit is marked, and we mark only the number.", name)
        self.found.differs("Units are not read here, so it now asks for the number alone, in one unit.", name)
        return f"\n\nGive the number alone, in {markup.to_markdown(self.found, name, 'plain')}."

    def _gaps(self, text: str) -> tuple[str, list[Part]]:
        """`[[2]]` is a gap whose answer is the second option. It offers the options of the same group."""
        options = [*self.element.findall("selectoption"), *self.element.findall("dragbox")]
        words = [markup.to_markdown(self.found, self._raw(option)) for option in options]
        groups, asked = [option.findtext("group") for option in options], list[Part]()

        def gap(found: re.Match[str]) -> str:
            if not 0 <= (right := int(found[1]) - 1) < len(options):
                raise LeftOut("One of its gaps has no answer.", found[0])
            offered = dict.fromkeys(
                w for w, group in zip(words, groups, strict=True) if group == groups[right]
            )
            answers = [Answer(word, Fraction(word == words[right])) for word in offered]
            asked.append(parts.one_choice(self.found, answers, self.is_on("shuffleanswers", "1")))
            return blank(len(asked))

        text = re.sub(r"\[\[([0-9]{1,4})\]\]", gap, text)
        if not asked:
            raise LeftOut("It has no embedded answer.")
        return text, asked

    def _essay(self) -> Part:
        if for_markers := self._feedback(self.element.find("graderinfo")):
            self.found.differs(
                "Its notes for markers are its model answer, which students see with solutions."
            )
        if template := self._text(self.element.find("responsetemplate")):
            self.found.differs("The text that its answer box began with is now shown under the question.")
        if any(self.setting(name, "0") != "0" for name in ("minwordlimit", "maxwordlimit", "attachments")):
            self.found.differs("It has no word limit here, and takes only photos and PDFs as attachments.")
        return Part("essay", {}, [for_markers], template)

    def _answer(self, element: Element, text: str) -> Answer:
        credit = number(element.get("fraction") or "0") / 100
        if old_style := element.findtext("fraction", "").strip():
            credit = number(old_style)
        return Answer(text, credit, self._feedback(element.find("feedback")))

    def _general_feedback(self) -> Iterator[str]:
        for name, label in _FEEDBACK.items():
            for text in map(self._feedback, self.element.findall(name)):
                if not _STOCK_FEEDBACK.fullmatch(text):
                    yield parts.labelled(label, text) if label else text

    def _raw(self, element: Element | None, show: Callable[[float], str] = calculated.shown) -> str:
        if element is None or (inner := element.find("text")) is None:
            return ""
        if len(inner):
            raise LeftOut("Its HTML is not escaped in the file, so Moodle cannot read it either.")
        text = inline_text.UNWANTED.sub("", inner.text or "").strip()
        return calculated.filled(text, self.values, show) if self.values else text

    def _form(self, element: Element | None) -> str:
        named = (
            each.get("format") for each in (element, self.element.find("questiontext")) if each is not None
        )
        return _FORMS.get(next(filter(None, named), ""), "html")

    def _text(self, element: Element | None, show: Callable[[float], str] = calculated.shown) -> str:
        text = self._raw(element, show)
        return markup.to_markdown(self.found, text, self._form(element), partial(_file, element))

    def _feedback(self, element: Element | None) -> str:
        return markup.feedback(self.found, self._raw(element), self._form(element))


def _shown_as(answer: Element) -> Callable[[float], str]:
    digits = min(abs(int(number(answer.findtext("correctanswerlength") or "2"))), 14)
    return partial(calculated.shown, digits=digits, are_places=answer.findtext("correctanswerformat") != "2")


def _file(owner: Element | None, address: str) -> bytes | None:
    for file in () if owner is None else owner.findall("file"):
        if address == f"@@PLUGINFILE@@{file.get('path', '/')}{file.get('name')}":
            return attachments.decoded(file.text or "")
    return None
