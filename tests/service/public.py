"""All that programs may rely on, one promise to a line. `python -m tests.service.public` records new ones."""

import inspect
import re
import tempfile
from contextlib import closing
from importlib import import_module
from pathlib import Path

import click

from gamegrader import solvers
from gamegrader.generators import registry
from gamegrader.grader.assignments.file.json_schema import json_schema
from gamegrader.grader.cli import gamegrader
from gamegrader.grader.db.site import Site
from gamegrader.grader.server.app import create_app
from gamegrader.grader.support.settings import Settings

RECORD = Path(__file__).parent.parent / "data/public.txt"
MODULES = "generators", "generators.notation", "generators.documents", "generators.conformance"


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


def promises(app):
    settings = (f"setting {name}" for name in Settings().as_environment())
    file = json_schema()
    file = described("file", {"properties": file["properties"], "required": file["required"]}, file)
    return {*commands(gamegrader), *routes(app), *api(app.spec), *settings, *file, *types(), *python()}


def commands(command, name="gamegrader"):
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    for place, argument in enumerate(arguments, 1):
        yield f"{name} argument {place} {argument.name}"
    for option in (one for one in command.params if one not in arguments):
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{name} {flag}{'' if option.is_flag else ' VALUE'}"
        yield from (f"{name} {option.opts[-1]} {choice}" for choice in getattr(option.type, "choices", ()))
    yield needs(name, (one.name for one in command.params if one.required))
    for own, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {own}")


def needs(subject, names):
    """One line for them all, so that a new requirement breaks it."""
    return f"{subject} needs {' '.join(sorted(names)) or 'nothing'}"


def routes(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield f"route {method} {re.sub(r'<.*?>', '*', rule.rule)}"


def api(spec):
    for path, operations in spec["paths"].items():
        for method, operation in operations.items():
            name, parameters = f"api {method.upper()} {path}", operation.get("parameters", ())
            yield needs(name, (one["name"] for one in parameters if one.get("required")))
            for one in (one for one in parameters if one["in"] != "path"):
                yield from described(f"{name} {one['in']} {one['name']}", one["schema"])
            bodies = {"takes": operation.get("requestBody", {}), **operation["responses"]}
            for status, body in bodies.items():
                for media_type, content in body.get("content", {}).items():
                    yield from described(f"{name} {status} {media_type}", content.get("schema", {}))
    taken = str([one.get("requestBody") for own in spec["paths"].values() for one in own.values()])
    for name, schema in spec["components"]["schemas"].items():
        if f"/{name.partition('.')[0]}'" not in taken:
            # A response may gain fields, but must keep those that it always had.
            yield from (f"api {name} always has {field}" for field in schema.get("required", ()))
            schema = schema | {"required": ()}
        yield from described(f"api {name}", schema)


def described(name, schema, root=None):
    """What a JSON Schema allows. References are followed within `root`, and otherwise only named."""
    if not isinstance(schema, dict):
        return
    if target := schema.get("$ref", "").rpartition("/")[2]:
        if root and (definition := root["$defs"].get(target)):
            yield from described(name, definition, {"$defs": root["$defs"] | {target: None}})
        elif not root:
            yield f"{name} is {target}"
    if "type" in schema:
        yield f"{name} is {schema['type']}"
    yield from (f"{name} may be {value}" for value in schema.get("enum", ()))
    if "properties" in schema:
        yield needs(name, schema.get("required", ()))
    for key, own in schema.get("properties", {}).items():
        yield from described(f"{name}.{key}", own, root)
    for own in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from described(name, own, root)
    for key in ("items", "additionalProperties"):
        yield from described(f"{name}[]", schema.get(key), root)


def types():
    for kind in registry.built_in():
        yield from (f"type {kind.name} part {part}" for part in kind.weights)
        for what, model in (("instance", kind), ("options", kind.Options)):
            fields = model.model_fields
            yield from (f"type {kind.name} {what} {name}" for name in fields)
            yield needs(f"type {kind.name} {what}", (name for name in fields if fields[name].is_required()))


def python():
    for module in (import_module(f"gamegrader.{name}") for name in MODULES):
        for name in module.__all__:
            yield from signature(f"python {module.__name__}.{name}", thing := getattr(module, name))
            if inspect.isclass(thing) and module.__name__.endswith("generators"):
                for own, member in vars(thing).items():
                    if not own.startswith(("_", "model_")):
                        yield from signature(f"python {module.__name__}.{name}.{own}", member)
    yield from (f"python gamegrader.solvers.{name}" for name in vars(solvers) if name[0].isupper())


def signature(name, thing):
    yield name
    try:
        parameters = list(inspect.signature(getattr(thing, "__func__", thing)).parameters.values())
    except (TypeError, ValueError):
        return
    for place, one in enumerate(parameters, 1):
        yield f"{name} takes {one.name}" + ("" if one.kind >= one.KEYWORD_ONLY else f" as argument {place}")
    yield needs(name, (one.name for one in parameters if one.default is one.empty))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, closing(Site(Settings(home=home))) as site:
        lines = recorded() | promises(create_app(site))
    RECORD.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")
