"""A bank's text stays text, and a hostile file is refused."""

import html
from random import Random

import pytest
from bs4 import BeautifulSoup

from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.grader.banks.importing.markup import to_markdown
from gamegrader.grader.banks.importing.model import Findings
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.problem_types import problem_type
from tests.grader.banks.imports import Result, moodle, picture, question, zipped


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("<p>a <b>b </b><i>c</i></p><p>d<br>e</p>", "a **b** *c*\n\nd\\\ne"),
        ("<b>Note:</b>x", "Note:x"),
        ("x<sup>2</sup> a<sub>i</sub>", r"x² a\({}_{\text{i}}\)"),
        (r"\(a_1 &lt;<br> b*c\) $$x$$ $y^2$ $5 or $6", r"\(a_1 < b*c\) \[x\] \(y^2\) \$5 or \$6"),
        (r"\(\nosuch\)", r"`\nosuch`"),
        ("<ol start=3><li>a<ul><li>b</li></ul></li></ol>", "3. a\n\n   - b"),
        ('<ol type="a"><li>x</li><li>y</li></ol>', "(a)\nx\n\n(b)\ny"),
        ("<table><tr><td></td><th>L</th></tr><tr><td>a|b</td><td>1</td></tr></table>",
         "|  | L |\n| --- | --- |\n| a\\|b | 1 |"),
        ("<pre>if a &lt; b:<br>  ```</pre>", "````\nif a < b:\n  ```\n````"),
        ("<![if x]>a<![endif]> <![iffy]>", r"a \<![iffy]>"),
        ("<code>a</code><code>b</code>", "`a` `b`"),
        ("List<String> x<y", r"List\<String> x\<y"),
        ('<a href="javascript:x()">a</a> !<a href="https://example.edu/(1)">b</a>', r"a \![b](https://example.edu/%281%29)"),
        ('a<span style="display: none">key</span><!-- key --><style>p{}</style>', "a"),
    ],
)  # fmt: skip
def test_html_becomes_markdown(source, markdown):
    assert to_markdown(Findings(), source) == markdown


def test_any_plain_text_is_shown_as_it_was():
    rng = Random(0)
    signs = [
        *"*_`~#>-+=|:!<&{}[]()\\\n\n  .1a",
        "```hex\n",
        "{{a}}",
        "<b>",
        "&amp;",
        "](x)",
        "1. ",
        "---",
        "$5",
    ]
    for _ in range(400):
        source = "".join(rng.choices(signs, k=12))
        if r"\(" in source or r"\[" in source:
            continue
        markdown = to_markdown(Findings(), source, "plain")
        page = BeautifulSoup(to_html(parse_markdown(markdown)), "html.parser")
        assert page.get_text().split() == source.split(), markdown
        assert {tag.name for tag in page.find_all(True)} <= {"p", "br"}, markdown
        assert "{{" not in markdown


@pytest.mark.parametrize("form", ["html", "markdown", "plain", "moodle"])
def test_no_text_draws_a_figure(form):
    for source in (
        "```hex\nsize = 3\n```",
        "<pre>```\n```hex\nsize = 3\n```</pre>",
        "$$\n```hex\nsize = 3\n```\n$$",
    ):
        assert all(isinstance(block, str) for block in parse_markdown(to_markdown(Findings(), source, form)))


def test_no_text_shows_a_value():
    stem = (
        r"{{6+36}} {<i></i>{6+36}} <code>{{6+36}}</code> \(x^{{6+36}}\) "
        r"{1:MC:={{6+36\}\}~b} {1:SA:={{6+36\}\}#{{6+36\}\}}"
    )
    bank = Result(moodle(question("cloze", stem=stem)))
    problem = problem_type("general.parts").model_validate(bank.instance)
    shown = str([problem.statement(), problem.ask("blank_1").prompt, problem.solution()])
    assert "6+36" in shown
    assert "42" not in shown
    assert "between the braces" in bank.differences


def test_no_text_adds_to_the_assignment_file():
    attack = "x\n[[question]]\n'''\"\"\"\x7f\\frac\u2028access_code = 'a'"
    bank = Result(
        moodle(
            question("essay", name=attack, stem=f"<pre>{html.escape(attack)}</pre>"), question(attack[:14])
        )
    )
    assert (len(bank.questions), "access_code" in bank.values) == (1, False)


@pytest.mark.parametrize(
    ("stem", "reason"),
    [
        ("<script>alert(1)</script>", "script"),
        ("<div>" * 500, "nested"),
        ("<br>" * 6000, "too long"),
        ("<table>" + "<tr><td colspan=99 rowspan=99>" * 3, "too large"),
        ('<img src="/etc/hostname">', "not in the file"),
        ('<img src="@@PLUGINFILE@@/bad.png">', "damaged"),
        ('<a href="@@PLUGINFILE@@/run.exe">Run</a>', "kind of file"),
    ],
    ids=lambda value: value[:12],
)
def test_one_bad_question_does_not_stop_the_others(stem, reason):
    files = {"bad.png": picture()[:50], "run.exe": b"MZ"}
    bank = Result(moodle(question("essay", stem=stem, files=files), question("essay")))
    assert (reason in bank.left_out, len(bank.questions), bank.files) == (True, 1, {})


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: '<!DOCTYPE quiz [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>', "entities"),
        (
            lambda: '<!DOCTYPE quiz [<!ENTITY a SYSTEM "secret.txt">]><quiz>&a;</quiz>'.encode("utf-16"),
            "entities",
        ),
        (
            lambda: zipped({"a.xml": '<!DOCTYPE questestinterop [<!ENTITY a "a">]><questestinterop/>'}),
            "entities",
        ),
        (lambda: zipped({"a.xml": bytes(60 * 2**20)}), "would unpack to 60 MB"),
        (lambda: zipped({"a/../../b.png": ""}), "leaves its folder"),
        (lambda: zipped({"C:\\b.png": ""}), "leaves its folder"),
        (lambda: moodle(question("essay", files={"../b.png": picture()})), "leaves its folder"),
        (lambda: zipped({"a.txt": "words"})[:-30], "damaged"),
        (lambda: zipped({"a.txt": "words"}), "no quiz"),
        (lambda: "<quiz>" + "<a/>" * 1_000_000, "tags"),
        (lambda: "\n<quiz>\n<question></quiz>", "line 3: mismatched tag"),
        (lambda: "", "empty"),
        (lambda: "<quiz/>", "no questions"),
        (lambda: "name,mark\n", "not Moodle XML"),
        (lambda: 'slug = "a"\n', "assignment file already"),
    ],
)
def test_a_bad_file_is_refused(make, cause):
    with pytest.raises(Refusal, match=cause):
        Result(make())
