"""A bank for any platform: which parts go out, and how each variant reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from string import ascii_lowercase
from typing import NamedTuple

from gamegrader.generators.conformance.samples import Sample
from gamegrader.generators.documents import parse_markdown
from gamegrader.grader.assignments.allocation import seed
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.banks.exporting import variants as drawing
from gamegrader.grader.banks.exporting.boxes import Form, Rules, Unfit
from gamegrader.grader.banks.exporting.forms import forms_of
from gamegrader.grader.banks.exporting.markup import Markup
from gamegrader.grader.db.job_queue import Progress
from gamegrader.grader.db.models import Question
from gamegrader.grader.support.process_pool import Mapper

NOT_ASKED = "You do not enter this answer here."


class Asked(NamedTuple):
    form: Form
    points: Fraction


class Item(NamedTuple):
    """One variant, as one question of the platform's."""

    content: Sequence[str | Asked]
    """HTML, with the boxes in their places."""
    solution: str


class Group(NamedTuple):
    """The variants of which each student gets one."""

    name: str
    points: Fraction
    items: Sequence[Item]


@dataclass
class Exported:
    """One question of the file, and what became of each of its parts."""

    question: Question
    variants: Sequence[Sample]
    forms: dict[str, list[Form]] = field(default_factory=dict)
    """By part, one for each variant."""
    reasons: dict[str, str] = field(default_factory=dict)
    """For the parts that need gamegrader."""


@dataclass
class Bank:
    file: AssignmentFile
    rules: Rules
    markup: Markup
    identity: str
    """Tells this export from any other, and does not give its seed away."""
    questions: list[Exported] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)

    @property
    def intro(self) -> str:
        return self.markup.html(parse_markdown(self.file.settings["intro"]))

    def add_together(self, questions: Sequence[Exported]) -> None:
        """One group for questions that share a position, so that a student has the same one in each."""
        if going := [each for each in questions if each.forms]:
            name = "+".join(each.question.slug for each in going)
            self._add(name, [(each, list(each.forms)) for each in going])

    def add_by_part(self, exported: Exported) -> None:
        for part in list(exported.forms):
            try:
                self._add(f"{exported.question.slug}.{part}", [(exported, [part])])
            except Unfit as reason:
                del exported.forms[part]
                exported.reasons[part] = str(reason)

    def _add(self, name: str, asked: Sequence[tuple[Exported, list[str]]]) -> None:
        items, longest = [], self.rules.longest_text
        for at in range(len(asked[0][0].variants)):
            content = [piece for each, parts in asked for piece in self._content(each, parts, at)]
            if longest and sum(len(piece) for piece in content if isinstance(piece, str)) > longest:
                raise Unfit(f"its text is longer than {self.rules.name} allows")
            solutions = (self.markup.html(each.variants[at].problem.solution()) for each, _ in asked)
            items.append(Item(content, "\n<hr>\n".join(solutions)))
        points = (each.question.part_points[part] for each, parts in asked for part in parts)
        self.groups.append(Group(name, sum(points, Fraction(0)), items))

    def _content(self, exported: Exported, parts: Sequence[str], at: int) -> Iterator[str | Asked]:
        """Earlier parts are shown even if they are not asked, since a prompt may speak of “that path”."""
        question, problem = exported.question, exported.variants[at].problem
        names = list(question.weights)
        shown = names[: names.index(parts[-1]) + 1]
        yield f"<h4>{escape(question.shown_title)}</h4>"
        yield self.markup.html([*parse_markdown(question.prompt), *problem.statement()])
        for number, name in enumerate(shown):
            prompt = self.markup.html(parse_markdown(problem.ask(name).prompt))
            label = f"<strong>({ascii_lowercase[number % 26]})</strong> " * (len(shown) > 1)
            yield f"<p>{label}{prompt[3:]}" if prompt.startswith("<p>") else label + prompt
            form = exported.forms[name][at] if name in parts else None
            if remark := form.instruction if form else NOT_ASKED:
                yield f"<p><em>{escape(remark)}</em></p>"
            if form:
                yield Asked(form, question.part_points[name])


def build(
    file: AssignmentFile,
    shown: Mapping[str, bytes],
    rules: Rules,
    count: int,
    secret: str,
    progress: Progress = lambda *_: None,
    mapper: Mapper = map,
) -> Bank:
    """`shown` has the files that the assignment shows. Whoever knows `secret` can work out every key."""
    bank = Bank(file, rules, Markup(shown), seed(secret, file.source, count)[:16])
    for question, variants in drawing.draw(file, count, secret, progress, mapper):
        bank.questions.append(exported := Exported(question, variants))
        for part in question.part_points:
            try:
                exported.forms[part] = forms_of(variants, part, rules)
            except Unfit as reason:
                exported.reasons[part] = str(reason)
    for exported in bank.questions:
        if not rules.has_several_boxes:
            bank.add_by_part(exported)
        else:
            bank.add_together(
                [each for each in bank.questions if each.question.owner == exported.question.slug]
            )
    return bank
