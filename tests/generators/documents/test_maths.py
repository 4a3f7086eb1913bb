import random
import re
import time
from xml.etree import ElementTree

import pytest

from gamegrader.generators.documents import parse_markdown, to_html, to_text
from gamegrader.generators.documents.maths import latex
from gamegrader.generators.documents.prose import formulas
from gamegrader.generators.documents.student_text import written_answer
from tests.generators.documents.corpus import CORPUS, ESSAY
from tests.paths import ROOT

SOUP = r"""
{ } {} x 1 ^ _ ' & \\ \hline \left( \right) \right. \middle| \frac \sqrt \text{ $ \big( \sum \limits \hat
\underbrace \boxed \phantom \binom \begin{array}{c|c} \end{array} \begin{cases} \end{cases} \! < [ \tag{a}
\multicolumn{2}{c} \cline{1-1} \substack{ \xrightarrow \not 王 \operatorname \displaystyle \over
"""


def page(document):
    return ElementTree.fromstring(f"<div>{to_html(document).replace('<wbr>', '')}</div>")


@pytest.mark.parametrize("name", CORPUS)
def test_the_corpus_is_typeset_with_only_what_pages_allow(name):
    found = list(formulas(CORPUS[name]))
    assert found and [latex.fault(one.latex, one.is_display) for one in found] == [None] * len(found)
    shown = page([CORPUS[name]])
    assert not any({"style", "href", "columnalign", "columnlines"} & set(tag.attrib) for tag in shown.iter())
    sheet = (ROOT / "src/gamegrader/grader/web/static/css/documents.css").read_text("utf-8")
    classes = {name for tag in shown.iter() for name in tag.get("class", "").split()}
    assert [name for name in classes if f".{name} " not in sheet and f".{name}," not in sheet] == []


def test_a_payoff_table_has_its_rules_in_the_terminal_and_on_the_page():
    table = r"""\[\begin{array}{r|c|c|} \multicolumn{1}{r}{} & \multicolumn{2}{c}{\text{Bob}} \\ \cline{2-3}
        U & 1, 2 & -1 \\ \cline{2-3} \end{array}\]"""
    assert to_text([table]).split("\n") == [
        "          Bob",
        "     ┌──────┬────┐",
        "   U │ 1, 2 │ −1 │",
        "     └──────┴────┘",
    ]
    _, bob, row, payoff, _ = page([table]).iter("mtd")
    assert (bob.get("columnspan"), row.get("class")) == ("2", "align-right solid-right")
    assert payoff.get("class") == "align-center solid-right solid-top solid-bottom"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "So $$\\begin{aligned} ab &= c\n- d \\\\ &< e \\end{aligned}$$ here",
            "So\n  ab = c − d\n     < e\nhere",
        ),
        (r"$$\begin{cases} 1 & \text{if $n$ is odd} \\ 0 \end{cases}$$", "  ⎧ 1  if n is odd\n  ⎩ 0"),
        (r"$$x = 1 \tag{2}$$", "  x = 1    (2)"),
        (r"\(\frac12 x^2 y + \frac{1}{2n} + 2^{2n}\)", "(1/2)x^2 y + 1/(2n) + 2^(2n)"),
        (r"$n \log n, \binom{n}{2}, f'(x), a \equiv b \pmod 3$", "n log n, C(n, 2), f′(x), a ≡ b (mod 3)"),
        (r"$5, or $10 ($x$ each), $5-$6, or \$y\$", "$5, or $10 (x each), $5-$6, or $y$"),
        ("`$a$` <https://example.org/$a$b>\n\n    $b$", "$a$ https://example.org/$a$b\n\n$b$"),
        ("| $|S|$ | b |\n|--:|:--|\n| 1 | long |", "  |S|  b\n    1  long"),
        ("3. a\n4. b\n\n> $c$ $$a\n> + b$$", "3. a\n4. b\n\n> c\n>   a + b"),
        (r"$\foo$ and $\color{red}{x}$", r"$\foo$ and x"),
    ],
)
def test_in_the_terminal(typed, shown):
    assert to_text([typed]) == shown


def test_a_formula_over_several_lines_does_not_move_a_figure():
    before, figure, after = parse_markdown("$$\na\n$$\n\n```piles\nsizes = [1]\n```\nb")
    assert (before.strip(), list(figure.sizes), after) == ("$$\na\n$$", [1], "b")


def test_only_a_wide_formula_is_a_stop_for_the_keyboard():
    long = " + ".join("abcdefghijkl")
    assert "tabindex" not in to_html([f"$$x$$ ${long}$"]) and "<wbr>" in to_html([f"${long}$"])
    assert to_html([rf"$${long}$$ $\sqrt{{{long}}}$"]).count('tabindex="0"') == 2


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        (r"\foo", r"unknown command “\foo”"),
        (r"\href{https://example.org}{x}", r"unknown command “\href”"),
        (r"\begin{tikzpicture}\end{tikzpicture}", "unknown environment “tikzpicture”"),
        (r"\begin{cases} a \end{array}", r"\begin{cases} has no \end{cases}"),
        (r"\frac{1", "a “}” is missing"),
        (r"\def\a{\a\a}\a", "commands cannot be defined"),
        (r"\textcolor{red}{x}", "paper has no colours"),
        ("x % y", "leave comments out"),
        (r"\sqrt " * 13 + "x", "nested too deeply"),
        (r"\begin{matrix}" * 4 + "x" + r"\end{matrix}" * 4, "nested too deeply"),
        # The library would overflow its stack.
        (r"\bf" * 1300 + " x", "more than 250 commands"),
        ("{" * 3000, "nested too deeply"),
        ("&" * 39 + r"\\" * 500, "too many empty cells"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(formula, cause):
    assert cause in latex.fault(formula, is_display=True)


def test_any_latex_is_shown_somehow():
    rng, typeset = random.Random(0), 0
    for _ in range(2000):
        formula = " ".join(rng.choices(SOUP.split(), k=rng.randint(1, 5)))
        typeset += page([f"$${formula}$$"]).find(".//math") is not None
        to_text([f"$${formula}$$"])
    assert typeset > 100


@pytest.mark.parametrize(
    "unit",
    ["$", "$a ", "$$a\n", r"\(", r"\[", "`a``", r"\begin{align}", r"$\text{", "$x$ ", "$" + "x(" * 24 + "$ "],
)
def test_a_hostile_text_takes_little_time(unit):
    text, start = unit * (20_000 // len(unit)), time.process_time()
    to_html([text, *written_answer(text)])
    assert time.process_time() - start < 3


def test_an_essay_loses_nothing_but_the_latex_that_is_typeset():
    shown = page(written_answer(ESSAY))
    assert len(shown.findall(".//math")) == 3
    for formula in shown.iter("math"):
        formula[:], formula.text = [], "§"
    assert {tag.tag for tag in shown.iter()} == {"div", "p", "span", "math", "pre", "code"}
    prose, tree = re.sub(r"\$x.*?\$|\\\(y\\\)|\n\$\$.*\$\$\n", "§", ESSAY).rstrip().split("\n\n")
    assert ["".join(block.itertext()) for block in shown[0]] == [prose, tree]
    assert shown.findtext(".//pre/code") == tree and to_text(written_answer(ESSAY)).endswith(tree)


@pytest.mark.parametrize(
    "text",
    [
        r"I win $a lot and he wins b$",
        r"$x % and more$",
        r"$x \label{more}$",
        r"$\color{white} x$",
        "```piles\nsizes = [1]\n```",
        "1. a\n1. b\n---\n\n\n\n&amp; \\* \\$",
    ],
)
def test_what_would_be_lost_is_shown_as_typed(text):
    assert to_text(written_answer(text)) == text


def test_writing_cannot_steer_a_terminal():
    assert to_text(written_answer("a\x1b[2J\u202eb\r\n\tc")) == "a\ufffd[2J\ufffdb\n    c"


@pytest.mark.parametrize(
    ("formula", "typeset"),
    [("$x+yz$", 1666), ("$" + r"\begin{cases}" * 3 + "x" + r"\end{cases}" * 3 + "$", 14)],
)
def test_only_so_much_of_an_essay_is_typeset(formula, typeset):
    assert to_text(written_answer(f"{formula} " * 2000)).count(formula) == 2000 - typeset
