"""Putting a bank's questions together as one assignment file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from gamegrader.generators.documents import Markdown
from gamegrader.grader.assignments.file.reader import LARGEST_ASSIGNMENT
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.banks.importing import tables
from gamegrader.grader.banks.importing.model import Bank, Entry, Findings, Group, LeftOut, Question
from gamegrader.grader.banks.importing.report import (
    CHANGED,
    LEFT_OUT,
    LONGEST_DETAIL,
    LONGEST_NAME,
    OPENING,
    Report,
    one_line,
)

MOST_QUESTIONS, MOST_READ = 200, 1000
# The rest of the file is for the report.
MOST_BYTES = LARGEST_ASSIGNMENT * 5 // 8
MOST_SETS_IN_A_POOL = 10

_MARKDOWN = TypeAdapter[str](Markdown)
_ALWAYS = (
    "Each question has one attempt. Dates, time limits and penalties for retrying are not imported.",
    "A question's name is now its title, which students see, unless it contains the answer.",
)


class Imported(NamedTuple):
    source: str
    """Empty if no question came in."""
    files: dict[str, bytes]
    report: Report


@dataclass
class _Read:
    """An entry of the bank, and what it became: a passage, some tables, or a reason."""

    number: int
    entry: Entry
    found: Findings = field(default_factory=Findings)
    passage: str | None = None
    tables: list[Values] = field(default_factory=list)
    are_alternatives: bool = False
    fault: LeftOut | None = None

    @property
    def label(self) -> str:
        name = one_line(self.entry.name, LONGEST_NAME)
        return f"q{self.number} “{name}”" if name else f"q{self.number}"

    @property
    def label_and_place(self) -> str:
        place = one_line(self.entry.place, LONGEST_NAME)
        return f"{self.label} ({place})" if place else self.label

    def leave_out(self, fault: LeftOut) -> None:
        self.fault, self.tables, self.passage = fault, [], None


def assemble(bank: Bank, file_name: str, settings: Values, start: int) -> Imported:
    """From the entry numbered `start`, as many as one assignment holds."""
    settings, done, passages = settings | {"attempts": 1}, list[_Read](), list[_Read]()
    texts, count, size, rest = list[str](), 0, 0, None
    for reads in _batches(bank.entries, start):
        questions, pool = _questions(reads)
        if questions and passages:
            words = _words(passages)
            if texts:
                questions = [(read, {"prompt": words} | table) for read, table in questions]
            else:
                settings["intro"] = words
        text = "".join(_commented(read, table) for read, table in questions)
        text += f"\n[[pool]]\n{tables.to_toml(pool)}" if pool else ""
        if len(questions) > MOST_QUESTIONS or len(text.encode()) > MOST_BYTES:
            for read in reads:
                read.leave_out(read.fault or LeftOut("It is too large for one assignment."))
            questions, text = [], ""
        count, size = count + len(questions), size + len(text.encode())
        if count > MOST_QUESTIONS or size > MOST_BYTES or (done and len(done) + len(reads) > MOST_READ):
            rest = (passages or reads)[0].number
            done = [read for read in done if read.number < rest]
            break
        done += reads
        texts += [text] if text else []
        passages = [] if questions else _held(passages, reads)
    for read in () if rest else passages:
        read.leave_out(LeftOut("It is only a passage of text, and no question follows it."))
    report = _report(bank, file_name, done, rest)
    files = {name: data for read in done if not read.fault for name, data in read.found.files.items()}
    source = f"{report.as_comment()}\n{tables.to_toml(settings)}{''.join(texts)}" if texts else ""
    return Imported(source, {name: data for name, data in files.items() if name in source}, report)


def _batches(entries: Sequence[Entry], start: int) -> Iterator[list[_Read]]:
    """Each group whole, and each other entry alone. An entry is read only when its turn comes."""
    reads = (_Read(number, entry) for number, entry in enumerate(entries, 1) if number >= start)
    for _, members in groupby(reads, lambda read: read.entry.group or read.number):
        batch = list(members)
        for place, read in enumerate(batch):
            try:
                if place >= MOST_READ:
                    raise LeftOut(f"Its group has more than {MOST_READ:,} questions.")
                _convert(read)
            except LeftOut as fault:
                read.leave_out(fault)
        yield batch


def _convert(read: _Read) -> None:
    found, group = read.found, read.entry.group
    variants = read.entry.read(found)
    if group and (group.pick < 1 or not variants[0].parts):
        raise LeftOut("It is in a group that asks no question, or is only a passage of text in a group.")
    if not variants[0].parts:
        read.passage = variants[0].text
        found.differs("It is only a passage of text, so it is shown above the next question.")
        return
    if group and group.points is not None:
        variants = [replace(variant, points=group.points) for variant in variants]
    if len(variants) == 1:
        read.tables = tables.of_question(found, variants[0])
    else:
        _convert_calculated(read, variants)
    if group and len(read.tables) > 1:
        raise LeftOut("It would be split into several questions, which a pool cannot keep together.")
    if title := _title(read.entry.name, variants):
        read.tables = [{"title": title} | table for table in read.tables]


def _convert_calculated(read: _Read, variants: list[Question]) -> None:
    """A tolerance belongs to a question, so a relative one needs a question for each set of values."""
    is_relative = len({variant.parts[0].tolerance for variant in variants}) > 1
    most = len(variants) if not is_relative else 1 if read.entry.group else MOST_SETS_IN_A_POOL
    each = [tables.of_question(read.found, variant)[0] for variant in variants[:most]]
    merged = tables.as_versions(each)
    read.tables, read.are_alternatives = [merged] if merged else each, not merged
    if is_relative:
        how = (
            "Its tolerance is relative, so each set of values is a question of its own, and students get one."
        )
        read.found.differs(how, f"{len(each)} of its {len(variants)} sets")


def _title(name: str, variants: Sequence[Question]) -> str:
    """The platforms hide a question's name, and students see a title. So one with the answer is not used."""
    title, keys = one_line(name, 200), list[str]()
    for part in variants[0].parts:
        if part.kind == "choice":
            keys += [
                part.fields["choices"][ord(letter) - ord("A")] for letter in part.fields["answer"].split()
            ]
        elif part.kind == "short":
            keys += part.fields["answer"]
    tells = any(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", title, re.I) for key in keys if key[1:])
    return "" if tells or title.lower() == "question" else title


def _questions(reads: list[_Read]) -> tuple[list[tuple[_Read, Values]], Values | None]:
    """The tables of one batch with their ids, and their pool if they need one."""
    kept, group = [read for read in reads if read.tables], reads[0].entry.group
    questions = [
        (read, {"id": f"q{read.number}{f'-{place}' if len(read.tables) > 1 else ''}"} | table)
        for read in kept
        for place, table in enumerate(read.tables, 1)
    ]
    if group and kept:
        return _grouped(group, questions, lacks_some=len(kept) < len(reads))
    return questions, _pool(questions, 1) if kept and kept[0].are_alternatives else None


def _grouped(
    group: Group, questions: list[tuple[_Read, Values]], lacks_some: bool
) -> tuple[list[tuple[_Read, Values]], Values | None]:
    first, table = questions[0]
    if lacks_some:
        first.found.differs("Its group lacks the questions that were left out.", group.name)
    if len(questions) <= group.pick:
        return questions, None
    if any(other["points"] != table["points"] for _, other in questions):
        first.found.differs("Its group's questions have unequal points, so every student gets them all.")
        return questions, None
    unnamed = [{k: v for k, v in other.items() if k not in ("id", "title")} for _, other in questions]
    if group.pick > 1 or not (merged := tables.as_versions(unnamed)):
        return questions, _pool(questions, group.pick)
    # One comment then speaks for all the versions.
    found = Findings({how: detail for read, _ in questions for how, detail in read.found.differences.items()})
    title = {"title": name} if (name := one_line(group.name, 200)) else {}
    whole = replace(first, entry=first.entry._replace(name=group.name), found=found)
    return [(whole, {"id": table["id"], **title, **merged})], None


def _pool(questions: list[tuple[_Read, Values]], pick: int) -> Values:
    ids = [table["id"] for _, table in questions]
    return {"id": f"pool{questions[0][0].number}", "pick": pick, "questions": ids}


def _held(passages: list[_Read], reads: list[_Read]) -> list[_Read]:
    """The passages that wait for a question."""
    if reads[0].passage is None:
        return passages
    try:
        _MARKDOWN.validate_python(_words([*passages, reads[0]]))
    except ValidationError:
        reads[0].leave_out(LeftOut("A text in it is too long."))
        return passages
    return [*passages, reads[0]]


def _words(passages: list[_Read]) -> str:
    return "\n\n".join(filter(None, (read.passage for read in passages)))


def _commented(read: _Read, table: Values) -> str:
    lines = [read.label_and_place]
    for how, detail in read.found.differences.items():
        lines.append(f"Differs: {how} ({one_line(detail, LONGEST_DETAIL)})" if detail else f"Differs: {how}")
    first = {name: table[name] for name in ("id", "title", "problem") if name in table}
    comment = "".join(f"# {line}\n" for line in lines)
    return f"\n{comment}[[question]]\n{tables.to_toml(first | table, 'question')}"


def _report(bank: Bank, file_name: str, done: list[_Read], rest: int | None) -> Report:
    report, kept = Report(), [read for read in done if not read.fault]
    for read in done:
        if read.fault:
            report.add(LEFT_OUT, read.fault.cause, read.label_and_place, read.fault.detail)
    for read in kept:
        for how, detail in read.found.differences.items():
            report.add(CHANGED, how, read.label, detail)
    changed = sum(bool(read.found.differences) for read in kept)
    report.summary.append(
        f"{OPENING}{one_line(file_name, LONGEST_NAME)} ({bank.format}): "
        f"{len(kept):,} of {len(done):,} came in, {changed:,} of them with a difference."
    )
    if rest:
        report.summary.append(
            f"One assignment holds no more. For the other {len(bank.entries) - rest + 1:,}, "
            f"import the file again, starting at question {rest}."
        )
    if kept:
        report.summary += _ALWAYS
    return report
