"""Making a command from an operation's declaration."""

from collections.abc import Collection
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gamegrader.grader.cli.database import open_course
from gamegrader.grader.cli.output_files import save
from gamegrader.grader.cli.terminal import FILE, ID, echo_table, say
from gamegrader.grader.files.downloads import File
from gamegrader.grader.operations import Listing, Operation

_ARGUMENT_TYPES = {"file": FILE, "batch": ID, "action": ID}
_METAVARS = {"map": "HEADING=MEANING", "due": "TIME", "closes": "TIME"}
_METAVARS |= dict.fromkeys(("student", "students", "user"), "PERSON")
_HELP = {
    "dry_run": "Show what would happen, and change nothing.",
    "map": "Say what a column is; HEADING= ignores it.",
}
_LAST = "reason", "map", "dry_run", "yes"


def command(
    usage: str, operation: Operation, *options: click.Option, says: str = "", prints: str = "", help: str = ""
) -> click.Command:
    """Offer an operation under a `usage` such as "add COURSE EMAIL". See `parameters` for the rest.

    It writes a listing as CSV, and a file to `--out` or standard output. `says` is a message for standard
    error, and `prints` is for standard output; each is a template for the command's values and the `result`.
    """
    name, _, arguments = usage.partition(" ")
    renamed = dict(word.lower().split("=") for word in arguments.split() if "=" in word)
    is_listing = get_origin(operation.output) is Listing

    def callback(out: Any = None, **values: Any) -> None:
        result = run(operation, **{renamed.get(key, key): value for key, value in values.items()})
        if is_listing:
            echo_table(get_args(operation.output)[0], result)
        elif isinstance(result, File):
            save(result, out)
        if prints:
            click.echo(prints.format(result=result, **values))
        if says:
            say(says.format(result=result, **values))

    help = help or (f"{operation.summary.rstrip('.')}, as CSV." if is_listing else operation.summary)
    params = parameters(arguments, operation.input, *options)
    return click.Command(name, params=params, callback=callback, help=help)


def run(operation: Operation, course: str, **values: Any) -> Any:
    """Do an operation with a command's values. An option that was not given has its declared default."""
    with open_course(course) as context:
        return operation.run(context, **{key: value for key, value in values.items() if value is not None})


def parameters(
    arguments: str, model: type[BaseModel] | None, *options: click.Option, without: Collection[str] = ()
) -> list[click.Parameter]:
    """A command's arguments, and an option for each other field of its input, unless `options` has one.

    An argument is named after its field, or is written as NAME=field. One that ends in _ID is a number.
    """
    words = arguments.lower().split()
    taken = {*(word.rpartition("=")[2] for word in words), *without, "based_on"}
    fields = {
        name: field for name, field in (model.model_fields if model else {}).items() if name not in taken
    }
    by_name = {name: _option(name, field) for name, field in fields.items()}
    by_name |= {str(option.name): option for option in options}
    in_order = sorted(by_name, key=lambda name: _LAST.index(name) if name in _LAST else -1)
    return [*(_argument(word.partition("=")[0]) for word in words), *(by_name[name] for name in in_order)]


def _argument(name: str) -> click.Argument:
    if name.endswith("_id") and name != "student_id":
        return click.Argument([name], type=ID, metavar="ID")
    return click.Argument([name], type=_ARGUMENT_TYPES.get(name))


def _option(name: str, field: FieldInfo) -> click.Option:
    kind, flag = field.annotation, f"--{name.replace('_', '-')}"
    if get_origin(kind) in (Union, UnionType):
        kind = next(choice for choice in get_args(kind) if choice is not NoneType)
    settings: dict[str, Any] = {"help": _HELP.get(name, field.description), "metavar": _METAVARS.get(name)}
    if kind is bool:
        settings["is_flag"] = True
    elif kind is int:
        settings["type"] = int
    elif get_origin(kind) is Literal:
        settings["type"] = click.Choice(get_args(kind))
    elif get_origin(kind) is list:
        flag, settings["multiple"] = flag.removesuffix("s"), True
    if field.is_required():
        settings["required"] = True
    elif field.default:
        settings |= {"default": field.default, "show_default": True}
    return click.Option([flag, name], **settings)
