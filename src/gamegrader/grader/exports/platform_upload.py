"""Which grades go into the files for a platform, so that importing them harms none that it has.

A blank cell erases a grade there, and no cell means “leave this one”. So a student without a grade is left
out, and two columns share a file only if the same students have a grade in both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gamegrader.grader.db.models import Course, Member
from gamegrader.grader.exports.platform_formats import Column, Platform
from gamegrader.grader.files.downloads import File
from gamegrader.grader.support.errors import Refusal

MOST_IDS_LISTED = 10


class Book(NamedTuple):
    members: Sequence[Member]
    columns: Sequence[Column]

    def only(self, places: Sequence[int]) -> "Book":
        """Of the students at these places."""
        columns = [one._replace(grades=[one.grades[place] for place in places]) for one in self.columns]
        return Book([self.members[place] for place in places], columns)


class Exported(NamedTuple):
    files: list[File]
    warnings: list[str]


def for_platform(
    platform: Platform, course: Course, book: Book, headings: Mapping[str, str], blanks: bool
) -> Exported:
    """`headings` are those that staff gave, by column."""
    warnings: list[str] = []
    book = _known_students(platform, book, warnings)
    book = book._replace(columns=_headed(platform, course, book.columns, headings, warnings))
    warnings += [*platform.cautions(book.columns), *_without_a_grade(platform, book, blanks)]
    books = [book] if blanks else _without_blanks(platform, book)
    stem = f"{course.slug}-{platform.name.lower()}"
    stems = [f"{stem}-{one.columns[0].name}" for one in books] if books[1:] else [stem]
    return Exported([platform.write(name, *one) for name, one in zip(stems, books, strict=True)], warnings)


def _known_students(platform: Platform, book: Book, warnings: list[str]) -> Book:
    """Given a row with no id, a platform stops, guesses by the name, or takes it for the row above."""
    people = [platform.person(member) for member in book.members]
    keys = platform.keys(people)
    is_known = [any(person[key] for key in keys) for person in people]
    wanted, remedy = " or ".join(keys), f"{platform.name}'s own list of students as the roster"
    if people and not any(is_known):
        raise Refusal(f"no student has the {wanted} that {platform.name} finds them by; import {remedy}")
    if unknown := [member for member, known in zip(book.members, is_known, strict=True) if not known]:
        who = f"{len(unknown):,} ({_ids(unknown)})"
        warnings.append(
            f"Left out, with no {wanted} for {platform.name} to find them by: {who}. Import {remedy}."
        )
    return book.only([place for place, known in enumerate(is_known) if known])


def _headed(
    platform: Platform,
    course: Course,
    columns: Sequence[Column],
    given: Mapping[str, str],
    warnings: list[str],
) -> list[Column]:
    """Each has the platform's heading for its title."""
    headed = [one._replace(title=given.get(one.name) or platform.heading(course, one)) for one in columns]
    kept = [one for one in headed if one.title]
    if left_out := ", ".join(one.name for one in headed if not one.title):
        if not kept:
            raise Refusal(f"we know of no column there for {left_out}. {platform.no_new_columns}")
        warnings.append(f"Left out: {left_out}. {platform.no_new_columns}")
    if repeated := [heading for heading, count in Counter(one.title for one in kept).items() if count > 1]:
        raise Refusal(f"two columns would be headed “{repeated[0]}”; give one a heading of its own")
    return kept


def _without_blanks(platform: Platform, book: Book) -> list[Book]:
    by_students = defaultdict[tuple[int, ...], list[Column]](list)
    for column in book.columns:
        if places := tuple(place for place, grade in enumerate(column.grades) if platform.cell(grade)):
            by_students[places].append(column)
    books = [Book(book.members, columns).only(places) for places, columns in by_students.items()]
    return books or [book.only([])]


def _without_a_grade(platform: Platform, book: Book, blanks: bool) -> Iterator[str]:
    for column in book.columns:
        by_state = defaultdict(list)
        for member, grade in zip(book.members, column.grades, strict=True):
            if not platform.cell(grade):
                by_state[grade.state].append(member)
        who = ", ".join(f"{len(some):,} {state} ({_ids(some)})" for state, some in by_state.items())
        if who and blanks:
            yield f"{column.name} is blank for {who}. That can erase what {platform.name} has for them."
        elif who:
            yield f"{column.name} is left out for {who}. {platform.name} keeps what it has for them."


def _ids(members: Sequence[Member]) -> str:
    ids = [str(member.student_id) for member in members[:MOST_IDS_LISTED]]
    return ", ".join(ids) + (", …" if members[MOST_IDS_LISTED:] else "")
