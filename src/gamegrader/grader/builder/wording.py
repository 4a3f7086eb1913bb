"""Places in an assignment, and what is wrong at them, in the words of the builder's forms.

Elsewhere these messages are written for someone who has the file and the command line.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamegrader.generators import registry
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import controls
from gamegrader.grader.builder.controls import Control
from gamegrader.grader.publishing import allowed_changes
from gamegrader.grader.support.validation import Path

_ISSUED = (
    "students already have this question. Use “Correct the key” or “Replace the question” to change this"
)
_NUMBERS = "students have answered to these numbers and figures. Keep them, or use “Replace the question”"
_REWORDINGS = {
    re.escape(allowed_changes.ISSUED): _ISSUED,
    re.escape(allowed_changes.NUMBERS): _NUMBERS,
    r"the rubric item “.*” was changed by `.*": "an item was changed while marking; change it there again",
    r"marks may use the rubric item “.*?”;": "marks may use a rubric item that you removed; put it back, and",
    r"^is missing|^string should have at least 1 character": "this is needed",
    r"^should be a valid integer.*": "this should be a whole number",
    r"^should be a valid (decimal|number).*|^decimal input should be an integer.*": "this should be a number",
    r"^should be greater than or equal to (.*)": r"this should be \1 or more",
    r"^should be less than or equal to (.*)": r"this should be \1 or less",
    r"^should be a date and a time.*": "this should be a date and a time",
    r"^should be a number from (.*), or a table.*": r"this should be a whole number from \1",
    r"^should be \[least, greatest\]": "the least comes first",
    r"^list should have at least (\d+) items?.*": r"there should be at least \1",
    r"^(?:list|dictionary) should have at most (\d+) items?.*": r"there may be \1 at most",
    r"^string should match pattern.*": "this has a character that is not allowed, or is blank",
    r"^(?:string|decimal input) should": "this should",
    r"^the answer is given by letter.*": "tick the right choice",
    r"^has either “per_day” or “steps”": "give a penalty, or choose to have none",
    r"^applies between “due”.*": "a penalty needs a due date, and a later date for late answers",
    r"^“after-due” needs.*": "this needs a due date",
    r"^there is no earlier question.*": "choose a question that comes before this one",
    r"^“.*” has no position of its own.*": "that question has no position of its own",
    r"^there is no problem type.*": "this type of question is no longer installed",
    r"^there is no file (“.*”) beside.*": r"the course has no file \1",
    r"^cannot be issued: ": "no problem can be made from this: ",
    r"; did you mean “explain.rubric”\?": "",
    r"\b(the|this) id\b": r"\1 short name",
    r" \(write a third as \"1/3\"\)": "",
    r"\bwins_for\b": "“wins_for”",
    r"\binstances\b": "different problems",
    r"^(should|is|has) ": r"this \1 ",
}


class Place(NamedTuple):
    question: str
    """Its heading, or nothing for the assignment's settings."""
    labels: list[str]
    control: Control | None

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.question, ", ".join(self.labels)]))


def title(question: Values) -> str:
    return str(question.get("title") or "").strip() or registry.title(str(question.get("problem")))


def place(document: Values, path: Path) -> Place:
    """A question in the path is named by its place or by its id."""
    if path[:1] == ("question",) and path[1:]:
        for index, question in enumerate(document["question"]):
            if path[1] in (index, question["id"]):
                return Place(f"{index + 1}. {title(question)}", *_follow(_controls_of(question), path[2:]))
    return Place("", *_follow(controls.of_assignment(), path))


def cause(document: Values, path: Path, text: str) -> str:
    """A fault at that path, with labels in place of the names of keys and types."""
    is_in_question = path[:1] == ("question",) and path[1:] and int(path[1]) < len(document["question"])
    if path == ("question",) and not document["question"]:
        return "add a question"
    for pattern, words in _REWORDINGS.items():
        text = re.sub(pattern, words, text)
    fields = _controls_of(document["question"][path[1]]) if is_in_question else controls.of_assignment()
    names = dict(_labels([field for field in fields if field["name"] in path[2:3]] or fields))
    return _with_titles(re.sub(r"“(\w+)”", lambda name: f"“{names.get(name[1], name[1])}”", text))


def refusal(document: Values, message: str) -> list[str]:
    """The lines of a refusal of the file, such as `line 3: question[1].points: is missing`."""
    lines = []
    for line in message.splitlines():
        if found := re.fullmatch(r"line \d+: ([\w.\[\]-]+): (.*)", line):
            steps = re.findall(r"[^.\[\]]+", found[1])
            path = tuple(int(step) - 1 if step.isdecimal() else step for step in steps)
            lines.append(f"{place(document, path)}: {cause(document, path, found[2])}")
        else:
            lines.append(remark(document, line))
    return lines


def remark(document: Values, text: str) -> str:
    """A warning or a refusal that starts with the id of a question, or the slug of the assignment."""
    name = re.split(r"[: ]", text, maxsplit=1)[0]
    if any(question["id"] == name for question in document["question"]):
        text = str(place(document, ("question", name))) + text.removeprefix(name)
    elif name == document.get("slug"):
        text = f"“{document.get('title')}”{text.removeprefix(name)}"
    text = re.sub(r"at the default parts and options of \S+,", "with the usual parts and options,", text)
    return _with_titles(re.sub(r"\btoo few instances\b", "too few different problems", text))


def _with_titles(text: str) -> str:
    known = registry.problem_types()
    return re.sub(
        r"\w+\.[\w-]+", lambda name: f"“{registry.title(name[0])}”" if name[0] in known else name[0], text
    )


def _controls_of(question: Values) -> list[Control]:
    """A question's controls, with those of its type in their places."""
    if not (kind := registry.problem_types().get(str(question.get("problem")))):
        return controls.of_question()
    about = controls.of_type(kind)
    content = {"options": {"fields": about["options"]}, "instance": {"fields": about["fields"]}}
    content["versions"] = {"item": content["instance"]}
    return [field | content.get(field["name"], {}) for field in controls.of_question()]


def _follow(fields: Sequence[Control], path: Path) -> tuple[list[str], Control | None]:
    labels: list[str] = []
    control: Control = {"fields": fields}
    parent: Control = {}
    for step in path:
        if isinstance(step, int) and "grid" in (control.get("control"), parent.get("control")):
            labels.append(f"{'Column' if parent.get('control') == 'grid' else 'Row'} {step + 1}")
            parent, control = control, control["item"]
        elif isinstance(step, int) and "item" in control:
            labels[-1:] = [f"{control.get('noun', 'item').capitalize()} {step + 1}"]
            control = control["item"]
        elif inner := next((field for field in control.get("fields", ()) if field["name"] == step), None):
            is_only_a_holder = control.get("name") in ("options", "instance")
            labels[len(labels) - is_only_a_holder :] = [inner["label"]]
            control = inner
        else:
            return labels, None
    return labels, control


def _labels(fields: Sequence[Control]) -> Iterator[tuple[str, str]]:
    for field in fields:
        yield from _labels(field.get("item", field).get("fields", ()))
        yield field["name"], field["label"]
