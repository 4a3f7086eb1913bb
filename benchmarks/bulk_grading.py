"""`gamegrader grade` on examples/hw1.toml, beside `gamegrader check` on the same answers.

One answer in five is the next student's. Both times include start-up. Name other class sizes to try those.
"""

import json
import sys
from random import Random

from invented_class import EXAMPLES, course, keys, run, save


def lines_to_check(rows):
    from gamegrader.grader.assignments import service as assignments
    from gamegrader.grader.cli.database import open_assignment

    answers = {row["student_id"]: row for row in rows}
    with open_assignment("games", "hw1") as (site, assignment), site.read() as db:
        for instance in assignments.instances(db, assignment.questions).values():
            question, row = instance.question, answers[instance.member.student_id]
            typed = {part: row[f"{question.slug}.{part}"] for part in question.weights}
            yield json.dumps({"problem": question.problem, "instance": instance.data, "answers": typed})


def measure(students):
    with course(students) as folder:
        run("assignment", "publish", "games", EXAMPLES / "hw1.toml")
        right, rng = keys("hw1"), Random(0)
        rows = [
            {name: other[name] if "." in name and rng.random() < 0.2 else cell for name, cell in own.items()}
            for own, other in zip(right, right[1:] + right[:1], strict=True)
        ]
        (folder / "lines.jsonl").write_text("\n".join(lines_to_check(rows)))
        count = students * (len(rows[0]) - 1)
        graded, checked = (
            run("grade", "games", "hw1", save(folder / "answers.csv", rows)),
            run("check", folder / "lines.jsonl"),
        )
        stored, bare = count / graded.seconds, count / checked.seconds
        print(f"{students:,} students, {count:,} answers: {stored:,.0f} stored a second ({graded})")
        print(f"  check: {bare:,.0f} a second; grade ÷ check = {stored / bare:.2f}")
        for report in ("results", "sharing"):
            print(f"  insight {report}: {run('insight', report, 'games', 'hw1')}", flush=True)


if __name__ == "__main__":
    for size in sys.argv[1:] or (1000, 10_000):
        measure(int(size))
