"""Doing an operation from a page, and making a whole page from its declaration."""

from typing import Any

from apiflask import APIBlueprint
from flask import flash
from flask.typing import ResponseReturnValue

from gamegrader.grader.access.credentials import Caller
from gamegrader.grader.http.context import context_of, warnings_after
from gamegrader.grader.http.files import attachment
from gamegrader.grader.operations import Operation
from gamegrader.grader.web import fields
from gamegrader.grader.web.access import page
from gamegrader.grader.web.forms import is_posted, redirect_to, sentence, show, showing_refusals


def run(operation: Operation, who: Caller, **values: Any) -> Any:
    """Do an operation with values from a form that is written by hand."""
    result = operation.run(context_of(who), **values)
    for warning in warnings_after(operation):
        flash(sentence(warning))
    return result


def add_form(
    blueprint: APIBlueprint, path: str, operation: Operation, title: str, says: str, then: str
) -> None:
    """Offer an operation as a page with a field for each of its inputs.

    Once it is done, it `says` a template for the `result`, and goes to the endpoint `then`.
    """

    def view(who: Caller, **arguments: Any) -> ResponseReturnValue:
        form = fields.of(operation.input, {}) if operation.input else []
        if is_posted():
            with showing_refusals():
                flash(says.format(result=run(operation, who, **arguments, **dict(fields.changes(form)))))
                return redirect_to(then)
        return show("staff/operation.html", title=title, about=operation.summary, form=form)

    view.__name__ = operation.function.__name__
    page(blueprint, "GET POST", path, operation.roles)(view)


def add_download(blueprint: APIBlueprint, endpoint: str, path: str, operation: Operation) -> None:
    """Offer an operation that returns a file as a link."""

    def view(who: Caller, **arguments: Any) -> ResponseReturnValue:
        return attachment(run(operation, who, **arguments))

    view.__name__ = endpoint
    page(blueprint, "GET", path, operation.roles)(view)
