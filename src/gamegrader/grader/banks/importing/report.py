"""What an import left out or changed. It heads the assignment file as a comment, and is read from there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from gamegrader.generators.documents import printable

OPENING = "Imported from "
LEFT_OUT, CHANGED = "Left out", "Brought in with a difference"
LONGEST_NAME, LONGEST_DETAIL = 80, 160

Causes = dict[str, list[str]]
"""For each reason, the questions that it applies to."""


@dataclass
class Report:
    summary: list[str] = field(default_factory=list)
    sections: dict[str, Causes] = field(default_factory=lambda: {LEFT_OUT: {}, CHANGED: {}})

    def add(self, section: str, cause: str, question: str, detail: str = "") -> None:
        detail = one_line(detail, LONGEST_DETAIL)
        self.sections[section].setdefault(cause, []).append(f"{question}: {detail}" if detail else question)

    def lines(self) -> Iterator[str]:
        yield from self.summary
        for section, causes in self.sections.items():
            yield from ("", f"{section}:") if causes else ()
            for cause, questions in causes.items():
                yield from (f"  {cause}", *(f"    {question}" for question in questions))

    def as_comment(self) -> str:
        return "".join(f"# {line}".rstrip() + "\n" for line in self.lines())

    @classmethod
    def heading(cls, source: str) -> "Report | None":
        """The report at the top of an assignment file, if it has one."""
        if not source.startswith(f"# {OPENING}"):
            return None
        report, causes, questions = cls(), Causes(), list[str]()
        for line in takewhile(lambda line: line.startswith("#"), source.split("\n")):
            if line.startswith("#     "):
                questions.append(line[1:].strip())
            elif line.startswith("#   "):
                questions = causes.setdefault(line[1:].strip(), [])
            elif (text := line[1:].strip()).removesuffix(":") in report.sections:
                causes = report.sections[text.removesuffix(":")]
            elif text:
                report.summary.append(text)
        return report


def one_line(text: str, longest: int) -> str:
    """Fit for a comment, which a line break would end."""
    line = printable(" ".join(text[: 10 * longest].split()))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
