"""Checks of a new file's text: its LaTeX, and how many figures it has. Stored text skips them."""

import re
from collections.abc import Iterator
from itertools import islice

from gamegrader.generators import registry
from gamegrader.generators.documents.blocks import MOST_FIGURES_A_PAGE
from gamegrader.generators.documents.instructor_text import MOST_FIGURES_A_TEXT, figure_sources
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.prose import formulas
from gamegrader.grader.assignments.file import backslashes
from gamegrader.grader.assignments.file.dates import Faults
from gamegrader.grader.assignments.file.reader import AssignmentFile, Columns
from gamegrader.grader.support.errors import MOST_FAULTS_SHOWN, BadFile, Fault
from gamegrader.grader.support.validation import Path

LONGEST_QUOTE = 40

_PLACEHOLDER = re.compile(r"\{\{[^{}\\]+\}\}")


def check(file: AssignmentFile, published_source: str = "") -> None:
    if lost := list(islice(_lost_commands(file.source, published_source), MOST_FAULTS_SHOWN)):
        raise BadFile(lost)
    if faults := list(_figure_faults(file)) or list(
        islice(_formula_faults(file, published_source), MOST_FAULTS_SHOWN)
    ):
        raise file.refuse(faults)


def _lost_commands(source: str, published_source: str) -> Iterator[Fault]:
    for string, command in backslashes.lost_commands(source):
        # Only a reissue can mend a published choice, and that must not hold up other edits.
        if string[0] not in published_source:
            cause = f"in double quotes, {command} loses its backslash; put the text in single quotes"
            yield Fault(source.count("\n", 0, string.start()) + 1, cause)


def _formula_faults(file: AssignmentFile, published_source: str) -> Faults:
    seen = set[str]()
    for path, text in _words(file):
        for formula in formulas(text) if "$" in text or "\\" in text else ():
            typed = formula.typed
            is_known = (
                typed in seen or typed in published_source or typed.replace("\\", "\\\\") in published_source
            )
            seen.add(typed)
            if not is_known and (
                cause := latex.fault(_PLACEHOLDER.sub("{1}", formula.latex), formula.is_display)
            ):
                line = " ".join(typed.split())
                quote = line if len(line) <= LONGEST_QUOTE else f"{line[:LONGEST_QUOTE]}…"
                yield path, f"the formula {quote} cannot be typeset: {cause}"


def _words(file: AssignmentFile) -> Iterator[tuple[Path, str]]:
    """The Markdown that an instructor wrote. Code and accepted answers may have dollar signs of their own."""
    yield ("intro",), file.settings["intro"]
    for columns in file.questions:
        root, kind = ("question", columns["position"]), registry.problem_type(columns["problem"])
        yield (*root, "prompt"), columns["prompt"]
        yield (*root, "explain", "prompt"), columns["explain_prompt"]
        for path, version in _versions(root, columns["versions"] or []).items():
            words = [pair for name in kind.word_fields for pair in _strings((*path, name), version.get(name))]
            yield from words
            # Choices and lines to put in order are no word fields, since answers depend on them.
            if words and not any(_PLACEHOLDER.search(text) for _, text in words):
                statement = kind.model_validate(version).statement()
                yield from ((path, block) for block in statement if isinstance(block, str))


def _versions(root: Path, versions: list[Columns]) -> dict[Path, Columns]:
    if len(versions) == 1:
        return {(*root, "instance"): versions[0]}
    return {(*root, "versions", number): version for number, version in enumerate(versions)}


def _figure_faults(file: AssignmentFile) -> Faults:
    # A student's page has one table of each group: they are given one of a question's versions.
    groups: list[dict[Path, object]] = [{("intro",): file.settings["intro"]}]
    for columns in file.questions:
        root, versions = ("question", columns["position"]), columns["versions"] or []
        groups.append({(*root, "prompt"): columns["prompt"]})
        groups.append({(*root, "explain", "prompt"): columns["explain_prompt"]})
        groups += [{**_versions(root, versions)}] if versions else []
    on_page = 0
    for group in groups:
        counted = [
            {at: len(figure_sources(text)) for at, text in _strings(path, value)}
            for path, value in group.items()
        ]
        for path, count in (pair for counts in counted for pair in counts.items()):
            if count > MOST_FIGURES_A_TEXT:
                yield path, f"has {count:,} figures, and a text may have {MOST_FIGURES_A_TEXT} at most"
                return
        on_page += max(sum(counts.values()) for counts in counted)
        if on_page > MOST_FIGURES_A_PAGE:
            yield next(iter(group)), f"an assignment may show a student {MOST_FIGURES_A_PAGE} figures at most"
            return


def _strings(path: Path, value: object) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings((*path, step), inner)
