import pytest

from gamegrader.grader.assignments.file import reader, text_checks
from gamegrader.grader.support.errors import BadFile

HEAD = 'slug = "quiz"\ntitle = "A quiz"\n[[question]]\nid = "q"\npoints = 1\n'


def file(problem, keys):
    return reader.read(f'{HEAD}problem = "{problem}"\n{keys}\n'.encode(), "UTC")


@pytest.mark.parametrize(
    ("problem", "keys"),
    [
        ("nim.winning-moves", r"prompt = 'See $\foo$.'"),
        ("general.essay", r"instance = { text = 'Why?', answer = 'As $\foo$.' }"),
        ("general.choice", r"instance = { text = 'Which?', choices = ['a', '$\foo$'], answer = 'A' }"),
        ("general.formula", r"instance = { text = '$\foo$ {{a}}', answer = 'a', variables.a = '1..9' }"),
    ],
)
def test_a_formula_that_cannot_be_typeset_is_refused_unless_it_is_published(problem, keys):
    new = file(problem, keys)
    with pytest.raises(BadFile) as refusal:
        text_checks.check(new)
    (fault,) = refusal.value.faults
    assert fault.line == 7 and r"the formula $\foo$ cannot be typeset: unknown command “\foo”" in fault.cause
    text_checks.check(new, published_source=new.source)


@pytest.mark.parametrize(
    ("problem", "keys"),
    [
        ("general.short", r"instance = { text = 'Type `$\foo$`.', answer = ['$\foo$'] }"),
        (
            "general.formula",
            "instance = { text = '${{a_b_c % 2}}$', answer = '1', variables.a_b_c = '1..9' }",
        ),
    ],
)
def test_what_only_looks_like_bad_latex_is_accepted(problem, keys):
    text_checks.check(file(problem, keys))
