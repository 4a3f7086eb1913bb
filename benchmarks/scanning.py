"""An invented class sits examples/exam.toml. Its papers are scanned and settled, and then typed to compare.

Name a number of students to try in place of 300.
"""

import csv
import io
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from random import Random

from invented_class import EXAMPLES, course, run
from sqlalchemy import select
from sqlalchemy.orm import undefer

from gamegrader.generators.marking import model_answer
from gamegrader.grader.db.models import Answer, Assignment, Instance, Member, PrintedPaper
from gamegrader.grader.db.site import Site
from gamegrader.grader.hand_marking import queue
from gamegrader.grader.paper.bubbles import picks_for
from gamegrader.grader.scanning import stack
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings

sys.path.insert(0, str(EXAMPLES.parent))
from tests.grader.harness import doors, paper_simulator
from tests.grader.harness.browsing import filled, link, post

HOME, PROF = "/courses/games/assignments/exam", "prof@example.edu"
ESSAY, ESSAY_POINTS = "mix.explain", "1"
FILES, MISSING, DOUBLED = 3, 0.005, 0.01


def sit(code):
    """A student's id, habit and untidy answers, what they would have typed, and their scanned pages."""
    with closing(Site(Settings.from_environment())) as site, site.read() as db:
        paper, keys = db.get(PrintedPaper, code, options=[undefer(PrintedPaper.pdf)]), {}
        for instance in db.scalars(select(Instance).filter_by(member_id=paper.member_id)):
            problem = instance.load()
            for part in instance.question.weights:
                notation, key = problem.ask(part).notation, model_answer(problem, part)
                shading = notation.shading(problem.statement())
                keys[f"{instance.question.slug}.{part}"] = (
                    shading and picks_for(notation, shading, key)
                ) or key
        student = db.get(Member, paper.member_id).student_id
    hand, typed, scans = paper_simulator.sit(paper, student, paper_simulator.HELD_OUT, keys)
    return student, (hand.habit, hand.untidy), typed, scans


def accuracy(site, sat):
    """Of the answers on pages that were scanned."""
    outcomes = Counter()
    with site.read() as db:
        for paper in stack.papers(db, db.scalar(select(Assignment))):
            (habit, untidy), typed, scans = sat[paper.holder.student_id]
            for column, taken in paper.answers().items():
                area = paper.printed.layout["areas"][column]
                outcome = "person" if taken.doubt else "right" if taken.text == typed[column] else "MISREAD"
                if outcome == "MISREAD":
                    print(
                        paper.holder.student_id,
                        habit,
                        scans[area["place"][0] - 1][0],
                        column,
                        repr(typed[column]),
                        repr(taken.text),
                    )
                kinds = ["shaded", habit, scans[area["place"][0] - 1][0]] if "shading" in area else ["boxes"]
                kinds += ["shaded, and tidy"] * ("shading" in area and column not in untidy)
                outcomes.update((kind, outcome) for kind in kinds if taken.page)
    for kind in dict.fromkeys(kind for kind, _ in sorted(outcomes)):
        right, person, misread = (outcomes[kind, each] for each in ("right", "person", "MISREAD"))
        every = right + person + misread
        print(f"  {kind}: {every:,} answers, {misread} misread, {person / every:.1%} to a person")


def settle(site, sat):
    """By the forms of the pages, as someone who has the papers beside them."""
    browser = create_app(site).test_client()
    doors.run("staff", "add", "games", PROF, "--role", "instructor")
    address = link(PROF)
    post(browser, address)
    token = filled(browser.get(f"{HOME}/scans").text)["csrf_token"]
    with site.read() as db:
        items = [db.get(Answer, item.id) for item in queue.waiting(db, db.scalar(select(Assignment)))]
        named = [
            (a.id, a.submission.instance.member.student_id, f"{a.submission.instance.question.slug}.{a.part}")
            for a in items
        ]
    headers = {
        "Authorization": f"Bearer {doors.run('token', 'create', 'games', '--role', 'ta').stdout.strip()}"
    }
    for item_id, student, column in named:
        text = sat[student][1][column]
        if column == ESSAY:
            sent = browser.post(
                f"/api/v1/marking/{item_id}", json={"points": ESSAY_POINTS if text else "0"}, headers=headers
            )
        else:
            form = {"csrf_token": token, "student": student, "part": column, "text": text, "replaces": 0}
            sent = browser.post(f"{HOME}/scans/readings", data=form)
        assert sent.status_code < 400, sent.text
    doors.work(site)
    return len(named)


def type_in(sat):
    columns = list(next(iter(sat.values()))[1])
    writer = csv.writer(file := io.StringIO())
    writer.writerow(
        ["student_id", *(f"{column}:points" if column == ESSAY else column for column in columns)]
    )
    for student, (_, typed, _) in sat.items():
        writer.writerow(
            [student, *((typed[c] and ESSAY_POINTS) or "0" if c == ESSAY else typed[c] for c in columns)]
        )
    doors.run("adjust", "void-batch", "games", "exam", "1", "--reason", "To compare", "--yes")
    doors.run("grade", "games", "exam", "-", input=file.getvalue())


def by_part():
    return doors.rows(doors.run("grades", "export", "games", "--by", "part").stdout)


if __name__ == "__main__":
    with course(int(sys.argv[1]) if sys.argv[1:] else 300) as folder:
        run("assignment", "publish", "games", EXAMPLES / "exam.toml")
        print(
            f"Printing: {run('assignment', 'print', 'games', 'exam', '--out', folder / 'exam.pdf')}",
            flush=True,
        )
        with closing(Site(Settings.from_environment())) as site, site.read() as db:
            codes = db.scalars(select(PrintedPaper.code)).all()
        with ProcessPoolExecutor() as pool:
            sat = {student: rest for student, *rest in pool.map(sit, codes)}
            rng = Random(0)
            pages = [data for _, _, scans in sat.values() for _, data in scans if rng.random() > MISSING]
            pages += rng.sample(pages, round(DOUBLED * len(pages)))
            rng.shuffle(pages)
            stacks = [folder / f"stack{number}.pdf" for number in range(FILES)]
            list(pool.map(paper_simulator.as_pdf, [pages[number::FILES] for number in range(FILES)], stacks))
        timed = run("assignment", "scan", "games", "exam", *stacks, status=1)
        size = sum(each.stat().st_size for each in stacks) >> 20
        print(f"Scanning {len(pages):,} pages, {size} MB: {timed}")
        print(doors.run("assignment", "scan", "games", "exam", status=1).stderr, end="", flush=True)
        with closing(Site(Settings.from_environment())) as site:
            accuracy(site, sat)
            began, count = time.perf_counter(), settle(site, sat)
            print(
                f"Settling: {count:,} answers, {1000 * (time.perf_counter() - began) / count:.0f} ms each",
                flush=True,
            )
        scanned = by_part()
        type_in(sat)
        differing = sum(one != other for one, other in zip(scanned, by_part(), strict=True))
        print(f"{differing} of {len(scanned)} students have a mark that differs from what typing gives")
