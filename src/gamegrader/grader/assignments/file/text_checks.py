"""Checks of a new file's text: LaTeX that lost a backslash, and too many figures. Stored text skips them."""

from collections.abc import Iterator
from itertools import islice

from gamegrader.generators.documents.blocks import MOST_FIGURES_A_PAGE
from gamegrader.generators.documents.instructor_text import MOST_FIGURES_A_TEXT, figure_sources
from gamegrader.grader.assignments.file import backslashes
from gamegrader.grader.assignments.file.checks import Faults
from gamegrader.grader.assignments.file.reader import AssignmentFile
from gamegrader.grader.support.errors import MOST_FAULTS_SHOWN, BadFile, Fault
from gamegrader.grader.support.validation import Path


def check(file: AssignmentFile, published_source: str = "") -> None:
    if lost := list(islice(_lost_commands(file.source, published_source), MOST_FAULTS_SHOWN)):
        raise BadFile(lost)
    if faults := list(_figure_faults(file)):
        raise file.refuse(faults)


def _lost_commands(source: str, published_source: str) -> Iterator[Fault]:
    for string, command in backslashes.lost_commands(source):
        # Only a reissue can mend a published choice, and that must not hold up other edits.
        if string[0] not in published_source:
            cause = f"in double quotes, {command} loses its backslash; put the text in single quotes"
            yield Fault(source.count("\n", 0, string.start()) + 1, cause)


def _figure_faults(file: AssignmentFile) -> Faults:
    # A student's page has one table of each group: they are given one of a question's versions.
    groups: list[dict[Path, object]] = [{("intro",): file.settings["intro"]}]
    for columns in file.questions:
        root, versions = ("question", columns["position"]), columns["versions"] or []
        groups.append({(*root, "prompt"): columns["prompt"]})
        groups.append({(*root, "explain", "prompt"): columns["explain_prompt"]})
        if len(versions) == 1:
            groups.append({(*root, "instance"): versions[0]})
        elif versions:
            groups.append({(*root, "versions", n): version for n, version in enumerate(versions)})
    on_page = 0
    for group in groups:
        counted = [dict(_figure_counts(path, value)) for path, value in group.items()]
        for path, count in (pair for counts in counted for pair in counts.items()):
            if count > MOST_FIGURES_A_TEXT:
                yield path, f"has {count:,} figures, and a text may have {MOST_FIGURES_A_TEXT} at most"
                return
        on_page += max(sum(counts.values()) for counts in counted)
        if on_page > MOST_FIGURES_A_PAGE:
            yield next(iter(group)), f"an assignment may show a student {MOST_FIGURES_A_PAGE} figures at most"
            return


def _figure_counts(path: Path, value: object) -> Iterator[tuple[Path, int]]:
    if isinstance(value, str):
        yield path, len(figure_sources(value))
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _figure_counts((*path, step), inner)
