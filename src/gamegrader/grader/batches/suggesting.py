"""A guess at what the columns of a Moodle quiz or a Google Form mean, for staff to confirm."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import chain

from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.batches import columns
from gamegrader.grader.batches.columns import MatchedColumns, UnknownColumns
from gamegrader.grader.courses.headings import IDENTIFIERS, find_columns
from gamegrader.grader.db.models import Assignment
from gamegrader.grader.support.errors import BadFile
from gamegrader.grader.support.tables import IGNORED, Table, heading
from gamegrader.grader.support.tables.notes import mentions_notes

_TIMES = ("completed", "timestamp")
_NOT_ANSWERS = re.compile(
    r"started(on)?|duration|timetaken|grade\d*|(total)?score|(question|rightanswer|q)\d+|"
    r"(whatis)?(your)?(full|first|last)?name"
)
# A Google quiz adds these after each question. One that merely ends in “score” may be a question on Go.
_ABOUT_AN_ANSWER = "[score]", "[feedback]"
_ID = re.compile(r".*student(id|number|no).{0,20}")


class UnconfirmedMapping(BadFile):
    """The file is refused until its mapping is confirmed."""

    def __init__(self, refusal: UnknownColumns, mapping: dict[str, str | None]) -> None:
        super().__init__(refusal.faults)
        self.table, self.mapping = refusal.table, mapping
        """None where there is no guess."""

    def details(self) -> dict[str, object]:
        return super().details() | {"suggested_mapping": self.mapping}


def columns_of(
    db: Session, assignment: Assignment, data: bytes, chosen: Mapping[str, str], accept: bool = False
) -> MatchedColumns:
    """Match a file's columns. Unknown ones raise `UnconfirmedMapping`, unless a guess is accepted."""
    try:
        return columns.of_file(data, assignment, chosen)
    except UnknownColumns as refusal:
        mapping = _suggest(db, assignment, refusal)
        if not (accept and all(mapping.values())):
            raise UnconfirmedMapping(refusal, mapping) from None
    return columns.of_file(data, assignment, {**{t: name or "" for t, name in mapping.items()}, **chosen})


def _suggest(db: Session, assignment: Assignment, refusal: UnknownColumns) -> dict[str, str | None]:
    table, guess = refusal.table, dict[str, str]()
    taken = {name.lower() for name in table.names}
    free = [name for name in columns.targets(assignment) if "." in name and name.lower() not in taken]
    for title in refusal.titles:
        if title.lower().endswith(_ABOUT_AN_ANSWER):
            guess[title] = IGNORED
        elif mentions_notes(title):
            continue
        elif close := get_close_matches(title.lower(), free, n=1, cutoff=0.85):
            guess[title] = close[0]
        elif heading(title) in _TIMES:
            guess[title] = "submitted_at" if assignment.due and "submitted_at" not in taken else IGNORED
        elif _ID.fullmatch(heading(title)) and "student_id" not in find_columns(table.names, IDENTIFIERS):
            guess[title] = "student_id"
        elif _NOT_ANSWERS.fullmatch(heading(title)) and not _is_numbered_answer(title, table.names):
            guess[title] = IGNORED
    unmatched = set(free) - set(guess.values())
    parts = {name: words for name, words in _words_of_parts(db, assignment) if name in unmatched}
    rest = [title for title in refusal.titles if title not in guess and not mentions_notes(title)]
    guess |= _match_by_words(rest, parts)
    left = [part for part in parts if part not in guess.values()]
    questions = [title for title in dict.fromkeys(rest) if title not in guess and _may_be_question(title)]
    guess |= _match_in_order(table, questions, left)
    return {title: guess.get(title) for title in refusal.titles}


def _is_numbered_answer(title: str, names: list[str]) -> bool:
    """Beside “Response 1”, Moodle's “Question 1” is the question's text. In a form it is the answer."""
    return bool(re.fullmatch(r"(question|q)\d+", heading(title))) and "response1" not in map(heading, names)


def _may_be_question(title: str) -> bool:
    """Whether a title may head answers, as `Response 2` or `Who wins?` may and `Seat` may not."""
    return bool(re.search(r"(?i)[\d?=]|\b(answer|response|question|part)\b", title)) or len(title.split()) > 2


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text.casefold()))


def _words_of_parts(db: Session, assignment: Assignment) -> Iterator[tuple[str, set[str]]]:
    for question in assignment.questions:
        problem = assignments.sample_problem(db, question)
        for part in question.part_points:
            prompt = question.prompt_of(problem, part) if problem else ""
            yield f"{question.slug}.{part}", _words(f"{question.slug} {part} {question.prompt} {prompt}")


def _match_by_words(titles: list[str], parts: Mapping[str, set[str]]) -> dict[str, str]:
    """Pair a column and a part where each is the other's one best match. The part's name counts most."""

    def similarity(title: str, part: str) -> float:
        title_words = _words(title)
        shared = sum(1 / sum(word in words for words in parts.values()) for word in title_words & parts[part])
        return shared + 2 * len(title_words & _words(part))

    scores = {(title, part): similarity(title, part) for title in titles for part in parts}
    guess: dict[str, str] = {}
    for (title, part), score in sorted(scores.items(), key=lambda entry: -entry[1]):
        if score < 1 or title in guess or part in guess.values():
            continue
        rivals = chain(
            (scores[other, part] for other in titles if other != title and other not in guess),
            (scores[title, other] for other in parts if other != part and other not in guess.values()),
        )
        if all(score > rival for rival in rivals):
            guess[title] = part
    return guess


def _match_in_order(table: Table, titles: list[str], parts: list[str]) -> dict[str, str]:
    """Pair each column with the next part or whole question, but only if that uses up both."""
    guess, left = {}, list(parts)
    for title in titles:
        if not left:
            return {}
        question, index = left[0].partition(".")[0], table.header.cells.index(title)
        is_whole = any(row.cells[index].startswith("part 1:") for row in table.rows)
        guess[title] = question if is_whole else left[0]
        left = [part for part in left[1:] if not (is_whole and part.startswith(f"{question}."))]
    return {} if left else guess
