"""How many copiers `insight sharing` flags, and how many honest students, in simulated classes of 500.

Everyone slips on each question of examples/hw1.toml with a chance of their own, from 5% to 55%. A slip
changes one number or cell of the answer, or gives the whole key of an instance that nobody has. Forty
students also copy one, two, three or all five questions from one classmate each, slips and all.
"""

import json
import re
import sys
from collections import Counter
from random import Random

from invented_class import EXAMPLES, course, keys, run, save

STUDENTS, COPIERS_OF_EACH_KIND = 500, 10
COPIED = 1, 2, 3, 5


def slipped(rng, text):
    if not (numbers := list(re.finditer(r"\d+", text))):
        return text
    found = rng.choice(numbers)
    return f"{text[: found.start()]}{max(1, int(found[0]) + rng.choice((-2, -1, 1, 2)))}{text[found.end() :]}"


def simulate(rng, right, non_classmates):
    """The rows, and how many questions each copier took."""
    questions = {}
    for column in list(right[0])[1:]:
        questions.setdefault(column.partition(".")[0], []).append(column)
    rows = [dict(row) for row in right]
    for row, stranger in zip(rows, non_classmates, strict=True):
        carelessness = rng.uniform(0.05, 0.55)
        for columns in (columns for columns in questions.values() if rng.random() < carelessness):
            column = rng.choice(columns)
            row |= (
                {name: stranger[name] for name in columns}
                if rng.randrange(2)
                else {column: slipped(rng, row[column])}
            )
    counts = COPIED * COPIERS_OF_EACH_KIND
    for row, count in zip(rows, counts, strict=False):
        source = rng.choice(rows[len(counts) :])
        row |= {
            name: source[name] for columns in rng.sample(list(questions.values()), count) for name in columns
        }
    return rows, {row["student_id"]: count for row, count in zip(rows, counts, strict=False)}


if __name__ == "__main__":
    found, classes = Counter(), int(sys.argv[1]) if sys.argv[1:] else 10
    for seed in range(classes):
        with course(STUDENTS) as folder:
            (folder / "other.toml").write_text(
                (EXAMPLES / "hw1.toml").read_text().replace('"hw1"', '"other"')
            )
            for file in (EXAMPLES / "hw1.toml", folder / "other.toml"):
                run("assignment", "publish", "games", file)
            rows, copiers = simulate(Random(seed), keys("hw1"), keys("other")[::-1])
            run("grade", "games", "hw1", save(folder / "answers.csv", rows))
            matches = json.loads(run("insight", "sharing", "games", "hw1", "--json").output)["matches"]
        flagged = Counter(copiers.get(match["student"], 0) for match in matches if match["flagged"])
        found += flagged
        print(f"class {seed}: {flagged[0]} honest students flagged", flush=True)
    for count in COPIED:
        print(f"copied {count} of 5 questions: {found[count] / (classes * COPIERS_OF_EACH_KIND):.0%} found")
