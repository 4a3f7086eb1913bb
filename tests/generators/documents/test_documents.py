import json
from xml.etree import ElementTree

import pytest

from gamegrader.generators.documents import Piles, Table, parse_markdown, to_html, to_svg, to_text
from gamegrader.generators.documents.blocks import Excerpt, from_json, to_json
from gamegrader.generators.games.hex.figure import HexBoard

SCRIPT = "<script>alert(1)</script>"
BOARD = HexBoard(size=3, black=["a1"], white=["c3"], to_move="white", play=["b2", "c1"], marked=["a3"])


@pytest.mark.parametrize(
    "block",
    [
        SCRIPT,
        rf"$\text{{{SCRIPT}}}$",
        r"$\href{javascript:alert(1)}{x}$",
        '$\\text{<img src="x" onerror="alert(1)">}$',
        Table(header=[SCRIPT], rows=[[SCRIPT]]),
        Excerpt.of(SCRIPT, 0, SCRIPT),
    ],
)
def test_text_stays_text(block):
    html = to_html([block])
    assert not any(unsafe in html for unsafe in ("<script", "href=", "<img"))


def test_maths_becomes_mathml_and_money_does_not():
    assert "<mfrac>" in to_html([r"$\frac{1}{2}$"])
    assert to_html(["$5 or $10"]).strip() == "<p>$5 or $10</p>"


def test_plain_text():
    document = [r"A **bold** $1 - \frac{1}{2^{k-1}}$", Table(header=["", "x"], rows=[["one", "10"]]), BOARD]
    assert to_text(document).split("\n") == [
        "A bold 1 − 1/(2^(k−1))",
        "",
        "        x",
        "  one  10",
        "",
        "     a   b   c",
        "   1  B   .   B2",
        "     2  .   W1  .",
        "       3  *   .   W",
    ]


def test_an_excerpt_points_at_the_place():
    assert to_text([Excerpt.of("first\n1 + ?", 10, "No.")]) == "No.\n  1 + ?\n      ^"


@pytest.mark.parametrize(
    ("figure", "circles"), [(BOARD, 5), (Piles(sizes=[3, 0, 12]), 15), (Piles(sizes=[10**9]), 0)]
)
def test_a_figure_is_svg_with_a_description(figure, circles):
    svg = ElementTree.fromstring(to_svg(figure))
    assert svg.get("aria-label") == figure.description()
    assert len(svg.findall("{*}circle")) == circles


def test_feedback_survives_storage():
    document = ["text", BOARD, Piles(sizes=[1]), Table(header=["a"], rows=[["b"]]), Excerpt.of("x", 0, "y")]
    assert from_json(json.loads(json.dumps(to_json(document)))) == document


@pytest.mark.parametrize(
    ("kind", "keys", "said"),
    [
        ("tree", 'tree = [[1, 2], 3]\nplayers = ["MAX", "MIN"]\ncut = ["2"]', "B (MIN) leads to 1, 2 [cut]"),
        ("graph", 'edges = [["A", "B"]]', "A leads to B"),
        ("tictactoe", 'board = "x...o...."', "X: a1"),
        ("tiles", 'cols = 2\npanels = [["Start", [1, 2, 0, 3]]]', "Start"),
        ("coins", "coins = [1, 4]", "coins on 1, 4"),
    ],
)
def test_an_instructor_draws_a_figure_and_it_survives_storage(kind, keys, said):
    (figure,) = parse_markdown(f"```{kind}\n{keys}\n```")
    assert said in ElementTree.fromstring(to_svg(figure)).get("aria-label")
    assert to_svg(*from_json(json.loads(json.dumps(to_json([figure]))))) == to_svg(figure)


def test_nested_lists_keep_their_depth_as_text():
    assert to_text(["1. a\n   - b\n     - c\n2. d"]).split("\n") == ["1. a", "   - b", "     - c", "2. d"]
