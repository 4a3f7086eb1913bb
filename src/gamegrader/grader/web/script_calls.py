"""What the builder's scripts send, and what they are sent back."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

from flask import get_template_attribute, request
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape
from pydantic import AfterValidator

from gamegrader.generators.documents import parse_markdown, to_html
from gamegrader.grader.assignments.file.toml_rewriting import Values
from gamegrader.grader.builder import documents, wording
from gamegrader.grader.builder.changes import Change
from gamegrader.grader.builder.faults import Faults
from gamegrader.grader.publishing import allowed_changes
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import from_json
from gamegrader.grader.support.validation import Model, validate
from gamegrader.grader.web.forms import sentence


def _document(values: Values) -> Values:
    documents.check_shape(values)
    return values


Table = Annotated[
    Values,
    AfterValidator(lambda values: {n: documents.from_browser(v) for n, v in values.items() if v is not None}),
]
Document = Annotated[Table, AfterValidator(_document)]


def posted(model: type[Model]) -> Model:
    """The JSON comes as a file, since a form's text may have only a megabyte."""
    try:
        data = from_json(request.files["json"].read())
    except (KeyError, ValueError):
        raise Refusal("this page needs scripts") from None
    return validate(model, data, "")


def for_script(*parts: dict[str, Any]) -> Markup:
    """For an attribute in single quotes. Jinja's `tojson` would sort the keys of an instructor's tables."""
    return htmlsafe_json_dumps({name: value for part in parts for name, value in part.items()})


def faults_for_browser(document: Values, faults: Faults) -> list[dict[str, Any]]:
    """A question is named by its id, since it may have moved by the time that these arrive."""
    listed = []
    for path, cause in faults:
        named = (
            ("question", document["question"][path[1]]["id"], *path[2:])
            if path[0:1] == ("question",) and path[1:]
            else path
        )
        place, is_forbidden = (
            wording.place(document, path),
            cause in (allowed_changes.ISSUED, allowed_changes.FIXED),
        )
        words = {
            "cause": sentence(wording.cause(document, path, cause)),
            "place": str(place),
            "field": ", ".join(place.labels),
        }
        listed.append({"path": named, "isForbidden": is_forbidden, **words})
    return listed


def rendered(text: str, files: dict[str, str] | None = None) -> Markup:
    """An instructor's Markdown, which may have a figure that cannot be drawn yet."""
    with suppress(ValueError):
        return Markup(to_html(parse_markdown(text), files))
    return escape(text)


def table_of(changes: Iterable[Change], before: str = "Before", after: str = "After") -> Markup:
    return Markup(
        get_template_attribute("builder/changes.html", "table")(list(changes), before, after, rendered)
    )
