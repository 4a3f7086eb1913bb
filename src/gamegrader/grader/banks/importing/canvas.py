"""Reading Canvas's export of quizzes or of a course: which questions it has, and in which groups."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from xml.etree.ElementTree import Element

from gamegrader.grader.banks.importing import canvas_items, markup
from gamegrader.grader.banks.importing.canvas_items import Quiz, metadata
from gamegrader.grader.banks.importing.model import Bank, Entry, Findings, Group, LeftOut, Question, number
from gamegrader.grader.banks.importing.untrusted import Archive
from gamegrader.grader.support.errors import Refusal, TooLarge

FORMAT = "Canvas QTI"
MOST_ENTRIES = 100_000


def read_archive(archive: Archive) -> Bank:
    names = [name for name in archive.names if name.endswith((".xml", ".qti")) and "__MACOSX" not in name]
    files = {name: archive.xml(name) for name in names if b"questestinterop" in archive.read(name)[:2000]}
    # A course's export has each quiz twice, and only this copy has every kind of question.
    whole = {ident for name, root in files.items() if name.endswith(".xml.qti") for ident in _idents(root)}
    roots = [root for name, root in files.items() if name.endswith(".xml.qti") or not whole & _idents(root)]
    if not roots:
        raise Refusal("this zip file has no quiz in QTI 1.2, which is what Canvas exports")
    settings = [archive.xml(name) for name in archive.names if name.endswith("/assessment_meta.xml")]
    return read(roots, {each.get("identifier"): each for each in settings}, partial(_file, archive))


def read(roots: list[Element], settings: dict[str | None, Element], fetch: markup.Fetch) -> Bank:
    quizzes = [quiz for root in roots for quiz in root.findall("assessment")]
    banks = {bank.get("ident"): bank for root in roots for bank in root.findall("objectbank")}
    items = {item.get("ident"): item for bank in banks.values() for item in bank.findall("item")}
    walk, entries = _Walk(banks, items, set(), Quiz("", False, fetch)), list[Entry]()
    for quiz in quizzes:
        own = settings.get(quiz.get("ident"), Element("quiz"))
        is_survey = own.findtext("quiz_type") in ("survey", "graded_survey")
        about = Quiz(quiz.get("title", ""), own.findtext("shuffle_answers") == "true", fetch, is_survey)
        if description := own.findtext("description", "").strip():
            entries.append(Entry(about.title, about.title, partial(_passage, description, fetch)))
        for entry in replace(walk, quiz=about).entries(quiz):
            entries.append(entry)
            # Many groups can name one bank.
            if len(entries) > MOST_ENTRIES:
                raise TooLarge(f"a bank may have {MOST_ENTRIES:,} questions at most")
    for bank in banks.values():
        about = Quiz(metadata(bank).get("bank_title", ""), False, fetch)
        unused = [item for item in bank.findall("item") if item.get("ident") not in walk.used]
        entries += [replace(walk, quiz=about).entry(item, None) for item in unused]
    return Bank(FORMAT, entries, quizzes[0].get("title", "") if len(quizzes) == 1 else "")


@dataclass(frozen=True)
class _Walk:
    banks: dict[str | None, Element]
    items: dict[str | None, Element]
    used: set[str | None]
    """The banks' questions that a quiz has, so that they do not come in twice."""
    quiz: Quiz

    def entries(self, quiz: Element) -> Iterator[Entry]:
        waiting: list[tuple[Element, Group | None]] = [(quiz, None)]
        while waiting:
            element, group = waiting.pop()
            if element.tag == "item":
                yield self.entry(element, group)
            elif element.tag in ("itemref", "bankentry_item"):
                item = self.items.get(element.get("linkrefid") or element.get("item_ref"))
                yield self._absent(element) if item is None else self.entry(item, group)
            elif element.tag in ("assessment", "section"):
                children = list(element)
                if (selection := element.find("selection_ordering/selection")) is not None:
                    group = _group(element.get("title", ""), selection)
                    if (name := selection.findtext("sourcebank_ref")) in self.banks and name:
                        children += self.banks[name].findall("item")
                    elif name:
                        yield self._absent(element)
                waiting += [(child, group) for child in reversed(children)]

    def entry(self, item: Element, group: Group | None) -> Entry:
        self.used.update([item.get("ident"), metadata(item).get("assessment_question_identifierref", "")])
        return Entry(
            item.get("title", ""), self.quiz.title, partial(canvas_items.read, item, self.quiz), group
        )

    def _absent(self, element: Element) -> Entry:
        def refuse(_: Findings) -> list[Question]:
            raise LeftOut(
                "It draws on a bank that is not in the file. An export of the course has its banks."
            )

        return Entry(element.get("title", ""), self.quiz.title, refuse)


def _idents(root: Element) -> set[str | None]:
    return {each.get("ident") for each in root}


def _group(name: str, selection: Element) -> Group | None:
    pick, points = selection.findtext("selection_number"), selection.findtext(".//points_per_item")
    try:
        return Group(name, int(number(pick)), number(points) if points else None) if pick else None
    except LeftOut as fault:
        raise Refusal(f"the group {name[:80]!r} has {fault.detail} where it needs a number") from None


def _passage(html: str, fetch: markup.Fetch, found: Findings) -> list[Question]:
    return [Question(markup.to_markdown(found, html, fetch=fetch))]


def _file(archive: Archive, address: str) -> bytes | None:
    """Only ever a member of the archive, whatever the address says."""
    path = posixpath.normpath(address.replace("$IMS_CC_FILEBASE$", "").replace("$IMS-CC-FILEBASE$", ""))
    ending = "/" + path.removeprefix("../").lstrip("/")
    fitting = (name for name in archive.names if f"/{name}".endswith(ending))
    name = min(fitting, key=len, default=None)
    return archive.read(name) if name else None
