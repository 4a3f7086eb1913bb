"""A small exam, which a careful student fills in and a good copier scans."""

import io
from dataclasses import replace
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import undefer

from gamegrader.generators.notation import Shading
from gamegrader.grader.db.models import Member, PrintedPaper
from tests.grader.harness import paper_simulator
from tests.grader.harness.doors import CHOICE, ESSAY, QUIZ

EXAM = f"""slug = "quiz"
title = "An exam"
mode = "paper"
{CHOICE.replace(" }", ", shuffle = false }")}
[[question]]
id = "steps"
problem = "general.parts"
points = 4
[question.instance]
text = "Take 6 and 7."
parts = [
  {{ id = "total", text = "Add them.", answer = "13" }},
  {{ id = "times", kind = "formula", text = "Times k?", symbols = {{ k = "1..20" }}, answer = "total * k" }},
]
{ESSAY}"""
CAREFUL = replace(
    paper_simulator.TUNED_ON, habits=(("neat", 1),), changes_mind=0, stray=0, rules_out=0, fold=0, streak=0
)


class Exam:
    """Four pages each: the cover, the first two questions, the essay, and one for working."""

    def __init__(self, games):
        self.games = games

    def print(self, **asked):
        job = self.games.post("ta", f"{QUIZ}/prints", 202, json=asked)
        self.games.work()
        download = self.games.get("ta", f"/api/v1/jobs/{job['id']}")["result"]["download"]
        return self.games.call("ta", "GET", f"/api/v1/downloads/{download}").data

    def paper(self, whose):
        """The last that was printed for a student, or with None, a spare."""
        with self.games.site.read() as db:
            member_id = whose and db.scalar(select(Member.id).filter_by(student_id=whose))
            printed = (
                select(PrintedPaper)
                .filter_by(member_id=member_id, is_rehearsal=False)
                .options(undefer(PrintedPaper.pdf))
            )
            return db.scalar(printed.order_by(PrintedPaper.printed_at.desc()))

    def filled(self, whose, mc="", total="", times="", essay=""):
        paper, written = self.paper(whose), {"steps.times": times, "why.essay": essay}
        grid = Shading(**paper.layout["areas"]["steps.total"]["shading"])
        answers = written | {"mc.answer": [mc], "steps.total": grid.picks([total]) or total}
        hand = paper_simulator.Hand(Random(1), CAREFUL)
        return [
            hand.fill_in(paper.pdf, paper.layout, n, answers) for n in range(1, paper.layout["pages"] + 1)
        ]

    def sit(self, whose, **answers):
        return copied(self.filled(whose, **answers))

    def scan(self, pages, query=""):
        """The report."""
        if not isinstance(pages, bytes):
            paper_simulator.as_pdf(pages, file := io.BytesIO())
            pages = file.getvalue()
        job = self.games.post("ta", f"{QUIZ}/scans{query}", 202, data=pages)
        self.games.work()
        return self.games.get("ta", f"/api/v1/jobs/{job['id']}")["result"]

    def standing(self, whose):
        return next(
            line for line in self.games.get("ta", f"{QUIZ}/scans")["papers"] if line["paper"] == whose
        )

    def waiting(self):
        """The id of each item of the marking queue, by its part."""
        return {
            f"{one['question']}.{one['part']}": one["id"]
            for one in self.games.get("ta", f"{QUIZ}/marking")["items"]
        }


def copied(pages, seed=0):
    rng = Random(seed)
    return [paper_simulator.scanned(page, rng, CAREFUL, "grey copier")[1] for page in pages]
