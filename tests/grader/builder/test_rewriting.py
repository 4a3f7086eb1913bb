"""Edits keep a file's comments, and the spelling of what they do not touch."""

from copy import deepcopy
from decimal import Decimal
from random import Random

import pytest

from gamegrader.grader.assignments.file import backslashes
from gamegrader.grader.assignments.file.toml_rewriting import rewrite, values_of
from gamegrader.grader.builder.merging import Merge
from tests.paths import ROOT

FILE = """\
# For week 3.
slug = "a"  # Keep it short.
title = 'A'

# The warm-up.
[[question]]
id = "x"
points = 1.50  # Not more.
options = { bits = 0x5, piles = 3 }

# The hard one.
[[question]]
id = "y"
points = 2

[question.instance]
text = '''
[[question]]
'''
choices = [
  "One",  # Tempting.
  "Two",
  "Three",  # Right.
]"""


def edited(source, edit):
    edit(wanted := values_of(source))
    text = rewrite(source, wanted)
    assert values_of(text) == wanted
    return text


def test_one_value_changes_and_nothing_else():
    text = edited(FILE, lambda values: values["question"][0]["options"].update(piles=4))
    assert text == FILE.replace("piles = 3", "piles = 4") + "\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_questions_comments_go_where_it_goes(end):
    text = edited(FILE.replace("\n", end), lambda values: values["question"].reverse())
    assert (
        '# The hard one.\n[[question]]\nid = "y"' in text and '# The warm-up.\n[[question]]\nid = "x"' in text
    )
    text = edited(FILE, lambda values: values["question"].pop(0))
    assert "# The hard one." in text and "# The warm-up." not in text
    assert "# Not more." in edited(FILE, lambda values: values["question"][0].update(id="z"))


def test_the_other_rows_of_a_list_keep_their_comments():
    text = edited(FILE, lambda values: values["question"][1]["instance"]["choices"].pop(1))
    assert '"One",  # Tempting.' in text and '"Three",  # Right.' in text


@pytest.mark.parametrize(
    "text", [r"$\frac12 \ne \beta$", "$x\ne$ ends in '", "\"''' \\times\x0c\t\r\n\x00\x7f😀"]
)
def test_any_text_is_kept_as_typed(text):
    assert list(backslashes.lost_commands(edited(FILE, lambda values: values.update(intro=text)))) == []


def test_a_table_after_the_questions_keeps_its_comments():
    source = f"{FILE}\n[secret_number]\ndigits = [4]  # The fourth.\n"
    assert "# The fourth." in edited(source, lambda values: values["question"][0].update(points=3))


def containers(value):
    yield value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            yield from containers(inner)


def test_random_edits_of_the_examples_keep_every_value_and_heading_comment():
    rng, values = (
        Random(0),
        [1, Decimal("0.10"), "a\nb", "", [], {}, [[1], [2]], {"a b": {"c": [1]}}, [{"d": 1}]],
    )
    for path in sorted((ROOT / "examples").glob("*.toml")):
        text = path.read_text("utf-8").replace("[[question]]\n", "# Above.\n[[question]]\n# Below.\n")
        for _ in range(40):
            wanted = values_of(text)
            target, value = (
                rng.choice(list(containers(rng.choice(wanted["question"])))),
                deepcopy(rng.choice(values)),
            )
            keys = [key for key in target if key != "id"] if isinstance(target, dict) else range(len(target))
            if keys and rng.random() < 0.4:
                del target[rng.choice(keys)]
            elif isinstance(target, dict):
                target[rng.choice([*keys, "instance", "versions", "new"])] = value
            else:
                target.insert(rng.randint(0, len(target)), value)
            text = rewrite(text, wanted)
            assert values_of(text) == wanted
            assert text.count("# Above.") == text.count("# Below.") == len(wanted["question"])


@pytest.mark.parametrize(
    ("mine", "theirs", "both"),
    [
        ("abcx", "abcy", "abcxy"),
        ("axbc", "ac", "axc"),
        ("cba", "abyc", "cbya"),
        ("ac", "bca", "ca"),
        ("", "abcy", "y"),
    ],
)
def test_questions_that_two_people_add_move_and_remove(mine, theirs, both):
    merge = Merge()
    merged = merge.of(*([{"id": name} for name in side] for side in ("abc", mine, theirs)))
    assert ("".join(table["id"] for table in merged), merge.clashes) == (both, [])


def test_moving_a_choice_clashes_with_a_new_key_but_rewording_it_does_not():
    base = {"choices": ["a", "b", "c"], "answer": ["A"]}
    for choices, clashes in ((["a", "c", "b"], 1), (["a", "c"], 1), (["a", "bee", "c"], 0)):
        (merge := Merge()).of(base, base | {"choices": choices}, base | {"answer": ["B"]})
        assert len(merge.clashes) == clashes
