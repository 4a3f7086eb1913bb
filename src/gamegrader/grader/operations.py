"""Declaring an operation once, for the command line, the API and the pages.

An operation is a function in the `operations.py` of its feature:

    @writes(INSTRUCTORS)
    def correct_id(db: Session, context: Context, given: IdCorrection) -> MemberView:
        '''Correct a student's id.'''

The decorator says who may do it, and the docstring is its help. `given` is its typed input: a command's
arguments and options, a route's body or query, a form's fields. It may also take `assignment`, which is
found by its slug, `data`, which is a file's content, and ids that a route has in its path. It returns a
model, a `Listing`, a `File`, nothing, or the `Job` that will do the work.

A door offers it with `cli.operations.command`, `api.operations.add_route` or `web.operations.add_form`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import getdoc
from typing import Any, Generic, Literal, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import Session

from gamegrader.grader.assignments import service as assignments
from gamegrader.grader.db.models import Course, Member, Role
from gamegrader.grader.db.site import Site
from gamegrader.grader.support import tables
from gamegrader.grader.support.errors import Forbidden
from gamegrader.grader.support.validation import validate

Result = TypeVar("Result")
Roles = tuple[Role, ...]
Commit = Callable[[Session], Result]
"""The part of an operation that runs in its transaction."""


@dataclass(frozen=True)
class Context:
    """Who is doing an operation, and in which course."""

    site: Site
    course: Course
    actor: str
    """Their name in the history."""
    role: Role = Role.INSTRUCTOR
    member: Member | None = None


@dataclass(frozen=True)
class Listing(Generic[Result]):
    """Rows that the API gives by the page, and a command as CSV."""

    rows: Select[Any] | Sequence[Any]
    view: Callable[[Any], Result]


class DryRun(BaseModel, extra="forbid"):
    dry_run: bool = Field(False, description="Report what would happen, and change nothing.")


class TableInput(DryRun):
    map: list[str] = Field(
        [], description="`HEADING=MEANING` for a column of another name; `HEADING=` ignores it."
    )

    @property
    def mapping(self) -> dict[str, str]:
        return tables.mapping_of(self.map)


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    roles: Roles
    mode: Literal["reads", "writes", "plans"]
    returns_secret: bool = False
    """Its result is shown once, and never stored."""
    after: Callable[[Site], Iterable[str]] = lambda _: ()
    """Work for once it has committed, which yields any warnings."""

    @property
    def summary(self) -> str:
        return getdoc(self.function) or ""

    @cached_property
    def parameters(self) -> dict[str, Any]:
        return get_type_hints(self.function)

    @property
    def input(self) -> type[BaseModel] | None:
        return self.parameters.get("given")

    @property
    def output(self) -> Any:
        returned = self.parameters["return"]
        return get_args(returned)[-1] if self.mode == "plans" else returned

    def run(self, context: Context, **values: Any) -> Any:
        """Validate the values, and do it in a transaction of its own. A `Listing` comes back as a list."""
        names = {"slug" if name == "assignment" else name for name in self.parameters}
        arguments = {name: values.pop(name) for name in names & values.keys()}
        if self.input:
            arguments["given"] = validate(self.input, values, "")
        commit = self.plan(context, **arguments)
        with context.site.read() if self.mode == "reads" else context.site.write() as db:
            if not isinstance(result := commit(db), Listing):
                return result
            rows = db.scalars(result.rows) if isinstance(result.rows, Select) else result.rows
            return list(map(result.view, rows))

    def plan(self, context: Context, slug: str | None = None, **arguments: Any) -> Commit[Any]:
        """Do what comes before the transaction, and return the rest."""
        if context.role not in self.roles:
            raise Forbidden(f"this is for the role {' or '.join(self.roles)}")

        def call(db: Session) -> Any:
            if slug is not None:
                is_staff = context.role != Role.STUDENT
                arguments["assignment"] = assignments.find(db, context.course, slug, is_staff)
            return self.function(db, context, **arguments)

        if self.mode != "plans":
            return call
        with context.site.read() as db:
            commit: Commit[Any] = call(db)
        return commit


Declare = Callable[[Callable[..., Any]], Operation]


def reads(roles: Roles) -> Declare:
    """Declare an operation that changes nothing."""
    return lambda function: Operation(function, roles, "reads")


def writes(roles: Roles, **options: Any) -> Declare:
    """Declare an operation that runs in one transaction. The options are fields of `Operation`."""
    return lambda function: Operation(function, roles, "writes", **options)


def plans(roles: Roles) -> Declare:
    """Declare an operation that does its slow part with no lock held, and returns a `Commit`."""
    return lambda function: Operation(function, roles, "plans")
