"""A snapshot of the names that programs rely on. `python -m tests.public` rewrites it."""

import tempfile
from contextlib import closing
from importlib import import_module
from pathlib import Path

import click

from gamegrader.generators import registry
from gamegrader.grader.assignments.file.json_schema import json_schema
from gamegrader.grader.cli import gamegrader
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings

SNAPSHOT = Path(__file__).parent / "data/public.txt"
MODULES = "generators", "generators.notation", "generators.documents", "generators.conformance"


def snapshot(app):
    lines = [*commands(gamegrader, "gamegrader"), *api(app.spec), *assignment_file(), *problem_types()]
    lines.append(line("settings", Settings().as_environment()))
    lines += [line(f"python {name}", import_module(f"gamegrader.{name}").__all__) for name in MODULES]
    return "".join(f"{text}\n" for text in lines)


def line(subject, names, required=()):
    """A name that must be given has a star."""
    return " ".join([f"{subject}:", *(name + "*" * (name in required) for name in names)])


def commands(command, name):
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")
        return
    names = {
        parameter: parameter.name.upper() if isinstance(parameter, click.Argument) else parameter.opts[-1]
        for parameter in command.params
    }
    ordered = sorted(names.values(), key=lambda name: name if name.startswith("-") else "")
    yield line(name, ordered, [names[parameter] for parameter in names if parameter.required])


def api(spec):
    for path, operations in sorted(spec["paths"].items()):
        for method, operation in sorted(operations.items()):
            query = [parameter for parameter in operation.get("parameters", ()) if parameter["in"] == "query"]
            required = [parameter["name"] for parameter in query if parameter.get("required")]
            yield line(f"{method.upper()} {path}", sorted(parameter["name"] for parameter in query), required)
    for name, schema in sorted(spec["components"]["schemas"].items()):
        # A model is described again within each one that holds it.
        if "." not in name:
            yield keys(f"json {name}", schema)


def assignment_file():
    schema = json_schema()
    yield keys("assignment file", schema)
    question = schema["properties"]["question"]["items"]["$ref"].rpartition("/")[2]
    yield keys("assignment file question", schema["$defs"][question])


def problem_types():
    for kind in sorted(registry.built_in(), key=lambda kind: kind.name):
        yield line(f"{kind.name} parts", kind.weights)
        yield keys(f"{kind.name} instance", kind.model_json_schema())
        yield keys(f"{kind.name} options", kind.Options.model_json_schema())


def keys(subject, schema):
    return line(subject, sorted(schema.get("properties", ())), schema.get("required", ()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, closing(Site(Settings(home=home))) as site:
        SNAPSHOT.write_text(snapshot(create_app(site)), "utf-8")
