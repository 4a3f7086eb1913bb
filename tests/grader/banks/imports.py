"""Writing small banks, and marking answers to what they become."""

import io
from base64 import b64encode
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from gamegrader.generators import marking
from gamegrader.grader.assignments.file import reader, text_checks
from gamegrader.grader.assignments.file.toml_rewriting import values_of
from gamegrader.grader.banks.importing.report import CHANGED, LEFT_OUT
from gamegrader.grader.banks.importing.service import import_bank
from gamegrader.grader.support.problem_types import precision, problem_type


class Result:
    def __init__(self, bank, **options):
        data = bank if isinstance(bank, bytes) else bank.encode()
        self.source, self.files, self.report = import_bank(data, "bank.txt", **options)
        self.left_out = " ".join(self.report.sections[LEFT_OUT])
        self.differences = " ".join(self.report.sections[CHANGED])
        self.values = values_of(self.source)
        self.questions = self.values.get("question", [])
        if self.source:
            text_checks.check(file := reader.read(self.source.encode(), "UTC"))
            assert file.files.keys() == self.files.keys()

    @property
    def instance(self):
        return self.questions[0]["instance"]

    def score(self, *answers, question=0, version=0):
        """Of one answer to each part, with the choices in the file's order."""
        table = self.questions[question]
        instance = table.get("instance") or table["versions"][version]
        problem = problem_type(table["problem"]).model_validate(instance)
        weights = table.get("weights") or problem.part_weights()
        given = dict(zip(weights, answers, strict=True))
        exactness = precision(table.get("exact", False), table.get("tolerance"))
        scores = {name: marking.mark(problem, name, given, exactness).score for name in weights}
        return marking.weighted(scores, weights)

    def scores(self, *answers, **which):
        return [self.score(answer, **which) for answer in answers]


def picture(form="PNG"):
    Image.new("RGB", (40, 20), "teal").save(saved := io.BytesIO(), form)
    return saved.getvalue()


def zipped(members):
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def text(html, name="text"):
    return f"<{name}><![CDATA[{html}]]></{name}>"


def moodle(*questions):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(questions)}</quiz>'


def question(kind, *more, stem="Which?", name="Task", files=None):
    attached = "".join(
        f'<file name="{path}" path="/" encoding="base64">{b64encode(data).decode()}</file>'
        for path, data in (files or {}).items()
    )
    asked = f'<questiontext format="html">{text(stem)}{attached}</questiontext>'
    return f'<question type="{kind}"><name>{text(name)}</name>{asked}{"".join(more)}</question>'


def answer(words, percent=100, feedback="", **settings):
    more = "".join(f"<{name}>{value}</{name}>" for name, value in settings.items())
    return f'<answer fraction="{percent}">{text(words)}<feedback>{text(feedback)}</feedback>{more}</answer>'
