import pytest

from gamegrader.generators.notation import OTHERS, Branch, Cell, MoveTree, Unreadable

TREE = MoveTree(Cell(4, 4, may_pass=True))
WORDS = "*", "else", "Otherwise", "other", "others", "any", "every other reply", "anything else", "the rest"
SPELLINGS = {
    "b2 (a3 b3, * a3)": [
        *(f"b2 (a3 b3, {word} a3)" for word in (*WORDS, "all other moves", "any other")),
        *(f"b2\n  a3 b3\n  {word} a3" for word in WORDS),
        "b2\n  a3\n    b3\n  *\n    a3",
        "- b2\n  - a3: b3\n  - *: a3",
        "- b2\n  - a3 b3\n  * a3",
        "* b2\n  * a3 b3\n  * * a3",
        "- b2\n  * a3 b3\n  * else a3",
        "b2\n├─ a3\n│  └─ b3\n└─ *\n   └─ a3",
        "b2 (\n  a3 b3\n  * a3\n)",
        "b2 (a3 → b3; else -> a3;)",
        "b2 (a3-b3) (*-a3)",
        "(b2 ((a3 b3), (* a3)))",
        "1. Black b2\n  if White plays a3 then b3 wins\n  otherwise a3",
        "B: b2 (W: a3 B: b3, W: * B: a3)",
        "b2 a3 b3\nb2 * a3",
    ],
    "b2 (a3 b3, b3 a3, c3 a3)": ["b2 (a3 b3, b3/c3 a3)", "b2 (a3 b3, b3 or c3: a3)"],
    "b2 * a3": ["b2 else a3", "b2\n  * a3", "b2 (* (a3 ()))"],
    "* pass": ["* pass", "any: Black passes"],
}


@pytest.mark.parametrize(("read_as", "text"), [(key, t) for key, texts in SPELLINGS.items() for t in texts])
def test_reads(read_as, text):
    assert TREE.write(TREE.read(text)) == read_as
    assert TREE.read(read_as) == TREE.read(text)


def test_the_short_form_is_a_branch():
    assert TREE.read("b2 else a3") == (Branch("b2", (Branch(OTHERS, (Branch("a3"),)),)),)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("b2\n  * a3 b3\n  * b3 a3", "only once"),
        ("* a1\n  * pass", "bullet"),
        ("b2 (a3 b3 else a3)", "comma"),
        ("b2 (\n  a3 b3\n    c3 d3\n  b3 a3\n)", "indenting"),
        ("a1/a2 " * 90, "10,000 moves"),
        ("b2 (a3 b3) c3", "cannot be read"),
    ],
    ids=lambda value: value[:20],
)
def test_what_could_mean_two_things_is_unreadable(text, reason):
    with pytest.raises(Unreadable) as fault:
        TREE.read(text)
    assert reason in fault.value.reason
