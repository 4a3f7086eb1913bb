"""Random histories, on twin assignments: one whose workers keep up, and one whose jobs run in any order.

They include pages that were left open, second devices and requests that are repeated.
"""

from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import select

from gamegrader.grader.db.models import Job
from gamegrader.grader.worker import leases
from tests.grader.harness.doors import CHOICE, COURSE, ESSAY, JOSE, PDF, ZOE, rows, run
from tests.grader.harness.recomputation import recompute

FILE = f"""
title = "Twin"
due = 2030-01-10T00:00:00
closes = 2030-01-13T00:00:00
late = {{ per_day = 10 }}
retry_penalty = 25
attempts = 2

[[question]]
id = "game"
problem = "matrix.solve"
points = 3
parts = ["value"]
instance = {{ matrix = [[2, -1], [1, 3]] }}
{CHOICE}{ESSAY}"""

HISTORIES = 3

students = st.sampled_from([ZOE, JOSE])
questions = st.sampled_from(["game", "mc", "why"])
values = st.sampled_from(["7/5", "1", "2"])
choices = st.sampled_from(["First", "Second", "Nobody"])


def action(name, **fields):
    return st.tuples(st.just(name), st.fixed_dictionaries(fields))


actions = st.one_of(
    action("extend", student=students, due=st.sampled_from(["2030-01-11 12:00", "2030-01-14 00:00"])),
    action("extend", student=students, attempts=st.just(1)),
    action("override", student=students, question=questions, points=st.sampled_from(["0", "1/3", "2"])),
    action("full-credit", student=students, question=questions),
    action("refund-attempts", question=questions),
    action("regrade", never_lower=st.booleans()),
    action(
        "correct-key",
        question=st.just("mc"),
        key=st.sampled_from([{"answer": "A"}, {"answer": "C"}]),
        never_lower=st.booleans(),
    ),
    action("rubric-item", question=st.just("why"), item=st.just("steal"), points=st.sampled_from([1, 4])),
    action("reissue", student=students, question=questions),
    action("drop", question=st.just("game")),
    action("excuse", student=st.just(JOSE)),
)
numbers = count()
Shown = namedtuple("Shown", "based_on text files handling attempts_left")


class Twins(RuleBasedStateMachine):
    def __init__(self, games, clock):
        super().__init__()
        self.games, self.clock, self.now = games, clock, datetime.fromisoformat("2030-01-09 00:00")
        self.slugs = self.prompt, self.slow = f"prompt{next(numbers)}", f"slow{next(numbers)}"
        self.backlog, self.done, self.pages, self.previews = set(), [], [], []
        clock(str(self.now))
        for slug in self.slugs:
            games.publish(f'slug = "{slug}"{FILE}')
        for student in (ZOE, JOSE):
            self.open_a_page(student)

    def queued(self):
        with self.games.site.read() as db:
            return set(db.scalars(select(Job.id).filter_by(status="queued")))

    def on_both(self, act):
        """The first twin's jobs are done at once, and the second's pile up."""
        results = [act(self.prompt)]
        for job in sorted(self.queued() - self.backlog):
            leases.run(self.games.site, job)
        results.append(act(self.slow))
        self.backlog = self.queued()
        return results

    def post(self, who, slug, path, **options):
        headers = {"Authorization": f"Bearer {self.games.token(who)}"}
        response = self.games.app.test_client().post(
            f"{COURSE}/assignments/{slug}/{path}", headers=headers, **options
        )
        refusals = "closed on", "reissued", "from elsewhere"
        assert response.status_code < 300 or any(r in response.json["detail"] for r in refusals), (
            response.text
        )
        return response.json

    def submit(self, student, slug, question, **body):
        return self.post(student, slug, f"questions/{question}/submissions", json=body)

    def grades(self, slug):
        return {
            row["student_id"]: row["grades"][slug]
            for row in self.games.get("ta", f"{COURSE}/grades")["items"]
        }

    @rule(hours=st.sampled_from([5, 24]))
    def time_passes(self, hours):
        self.now += timedelta(hours=hours)
        self.clock(str(self.now))

    @rule(student=students, days=st.integers(0, 2))
    def accommodate(self, student, days):
        self.games.post("instructor", f"{COURSE}/accommodations", json={"student": student, "days": days})

    @rule(student=students, value=values)
    def double_click(self, student, value):
        def twice(slug):
            with ThreadPoolExecutor(2) as tabs:
                receipts = tabs.map(
                    lambda _: self.submit(student, slug, "game", answers={"value": value}), "ab"
                )
            assert sum(r["parts"]["value"]["handling"] == "charged" for r in receipts if "parts" in r) <= 1

        self.games.token(student)
        self.on_both(twice)

    @rule(student=students, choice=choices)
    def choose(self, student, choice):
        letter = self.games.letter
        self.on_both(
            lambda s: self.submit(student, s, "mc", answers={"answer": letter(student, "mc", choice, s)})
        )

    @rule(student=students, text=st.sampled_from(["Steal.", "No draw."]), with_file=st.booleans())
    def write(self, student, text, with_file):
        files = [self.games.post(student, f"{COURSE}/uploads", data=PDF)["digest"]] * with_file
        self.on_both(
            lambda slug: self.submit(student, slug, "why", answers={"essay": text}, files={"essay": files})
        )

    def essay(self, student, slug):
        """What a page would be based on and show, and the attempts left."""
        question = self.games.get(student, f"{COURSE}/assignments/{slug}")["questions"][2]
        answer = (part := question["parts"][0])["answer"] or {"text": "", "files": [], "handling": ""}
        return Shown(
            question["based_on"], answer["text"], answer["files"], answer["handling"], part["attempts_left"]
        )

    @rule(student=students)
    def open_a_page(self, student):
        self.pages.append((student, {slug: self.essay(student, slug) for slug in self.slugs}))

    @rule(index=st.integers(0, 9), text=st.sampled_from([None, "Steal.", "Pair up."]), twice=st.booleans())
    def send_from_an_old_page(self, index, text, twice):
        """With new text, or else with a photo and the text that the page was opened with."""
        student, pages = self.pages[index % len(self.pages)]
        photo = self.games.post(student, f"{COURSE}/uploads", data=PDF)["digest"]

        def send(slug):
            page, before = pages[slug], self.essay(student, slug)
            body = {
                "answers": {"essay": text or page.text},
                "files": {"essay": page.files if text else [photo]},
            }
            for _ in range(1 + twice):
                receipt = self.submit(student, slug, "why", based_on=page.based_on, **body)
            after = self.essay(student, slug)
            if "parts" not in receipt:
                assert after == before
                return
            assert page.based_on.split(".")[0] == before.based_on.split(".")[0]
            assert before.attempts_left - after.attempts_left in (0, 1)
            if "no-attempts" not in (page.handling, before.handling, after.handling):
                assert after.text == before.text or before.text == page.text
                assert after.files == before.files or before.files == page.files

        self.on_both(send)

    @rule(student=students, value=values, when=st.sampled_from(["", "2030-01-11 06:00"]))
    def upload_answers(self, student, value, when):
        file = f"student_id,game.value,submitted_at\n{student},{value},{when}"
        self.on_both(lambda slug: self.post("ta", slug, "batches", data=file))

    @rule(items=st.lists(st.sampled_from(["steal", "draw", "vague"]), min_size=1, unique=True))
    def mark_an_essay(self, items):
        def mark(slug):
            if item := self.post("ta", slug, "marking/next")["item"]:
                self.games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": items})

        self.on_both(mark)

    @precondition(lambda self: self.backlog)
    @rule(order=st.randoms(use_true_random=False))
    def a_worker_finishes(self, order):
        leases.run(self.games.site, order.choice(sorted(self.backlog)))
        self.backlog = self.queued()

    def adjust(self, slug, name, fields):
        """The action's id, having checked that a dry run changes nothing and predicts what applying does."""
        if name in ("regrade", "correct-key"):
            self.finish_batches()
        before = self.grades(slug)
        predicted = self.games.adjust(name, slug, dry_run=True, **fields)
        assert self.grades(slug) == before
        applied = self.games.adjust(name, slug, based_on=predicted["based_on"], **fields)
        after = self.grades(slug)
        self.previews.append((slug, name, fields | {"based_on": predicted["based_on"]}))
        assert applied["movements"] == predicted["movements"]
        changed = {who: (before[who], after[who]) for who in before if before[who] != after[who]}
        assert {one["student_id"]: (one["before"], one["after"]) for one in applied["movements"]} == changed
        return applied["action"]

    @precondition(lambda self: self.previews)
    @rule(index=st.integers(0, 99))
    def press_an_old_apply_again(self, index):
        slug, name, fields = self.previews[index % len(self.previews)]
        listing = f"{COURSE}/assignments/{slug}/actions"
        before = self.games.get("ta", listing)
        is_job = name in ("regrade", "correct-key", "reissue", "undo")
        self.games.adjust(name, slug, status=202 if is_job else 409, **fields)
        assert self.games.get("ta", listing) == before

    def finish_batches(self):
        with self.games.site.read() as db:
            jobs = db.scalars(select(Job.id).filter_by(status="queued", kind="batch")).all()
        for job in reversed(jobs):
            leases.run(self.games.site, job)

    @rule(chosen=actions, regret=st.booleans())
    def put_right(self, chosen, regret):
        if chosen[0] == "drop" and any(name == "drop" for name, _ in self.done):
            return
        before = self.grades(self.prompt)
        self.done.append(
            (chosen[0], dict(zip(self.slugs, self.on_both(lambda s: self.adjust(s, *chosen)), strict=True)))
        )
        if regret:
            self.undo(len(self.done) - 1)
            assert self.grades(self.prompt) == before

    @precondition(lambda self: self.done)
    @rule(index=st.integers(0, 9))
    def undo(self, index):
        _, ids = self.done.pop(index % len(self.done))
        self.on_both(lambda slug: self.adjust(slug, "undo", {"action": ids[slug]}))

    @invariant()
    def api_export_and_recomputation_agree(self):
        api = self.grades(self.prompt)
        export = {
            row["student_id"]: row[self.prompt]
            for row in rows(self.games.call("ta", "GET", f"{COURSE}/grades?format=csv").text)
        }
        for student in (ZOE, JOSE):
            with self.games.site.read() as db:
                expected = recompute(db, self.prompt, student)
            if isinstance(expected, str):
                assert (api[student]["state"], export[student] or "missing") == (expected, expected)
            else:
                rounded = Fraction(int(expected * 100 + Fraction(1, 2)), 100)
                page = self.games.get("ta", f"{COURSE}/assignments/{self.prompt}?student={student}")
                assert Fraction(str(page["points"])) == rounded
                assert Fraction(export[student]) == Fraction(str(api[student]["points"])) == rounded

    def teardown(self):
        for job in sorted(self.queued(), reverse=True):
            leases.run(self.games.site, job)
        export = rows(run("grades", "export", "games").stdout)
        assert [row[self.prompt] for row in export] == [row[self.slow] for row in export]


@pytest.mark.slow
def test_random_histories(games, clock):
    budget = settings(
        max_examples=HISTORIES,
        stateful_step_count=30,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Twins(games, clock), settings=budget)
