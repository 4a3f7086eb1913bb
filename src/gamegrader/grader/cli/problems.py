"""Commands on problem types, which need no database."""

import io
import json
import secrets
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

import click

from gamegrader.generators import registry
from gamegrader.grader.authoring import json_lines
from gamegrader.grader.cli.terminal import FILE, say, settings_given
from gamegrader.grader.support.errors import Refusal
from gamegrader.grader.support.json_input import from_json

lines_argument = click.argument("file", type=FILE, default="-")
set_option = click.option(
    "--set", "settings", multiple=True, metavar="OPTION=VALUE", help="Set one of the type's options."
)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Everything about each type, options included.")
def problems(as_json: bool) -> None:
    described = list(map(registry.describe, registry.problem_types().values()))
    if as_json:
        click.echo(json.dumps(described, ensure_ascii=False, indent=2))
        return
    for kind in described:
        options = ", ".join(f"{name}={json.dumps(o.get('default'))}" for name, o in kind["options"].items())
        click.echo(
            f"{kind['name']}\n  {kind['summary']}\n  parts: {', '.join(kind['parts'])}\n  options: {options}"
        )


@click.command()
@click.argument("problem")
@click.option("--count", type=click.IntRange(min=0), default=1, help="How many instances.")
@click.option("--seed", help="The same seed gives the same instances.")
@set_option
def generate(problem: str, count: int, seed: str | None, settings: tuple[str, ...]) -> None:
    options = settings_given(settings)
    for line in json_lines.generate(problem, options, secrets.token_hex() if seed is None else seed, count):
        _echo(line)


@click.command()
@lines_argument
def solve(file: BinaryIO) -> None:
    _process(file, json_lines.solve, _echo)


@click.command()
@lines_argument
def check(file: BinaryIO) -> None:
    _process(file, json_lines.check, _echo)


@click.command()
@lines_argument
@click.option("--solution", is_flag=True, help="Add the worked solution.")
def show(file: BinaryIO, solution: bool) -> None:
    def echo(result: dict[str, Any]) -> None:
        click.echo(f"{result['text']}\n" if "text" in result else json.dumps(result, ensure_ascii=False))

    _process(file, partial(json_lines.show, solution=solution), echo)


def _echo(line: dict[str, Any]) -> None:
    # ASCII, so that no reader takes a character in someone's answer for the end of a line.
    click.echo(json.dumps(line))


def _process(file: BinaryIO, command: Callable[[Any], dict[str, Any]], echo: Callable[[Any], None]) -> None:
    failures = 0
    for number, text in enumerate(_text_lines(file), 1):
        if not text.strip():
            continue
        try:
            if "\ufffd" in text:
                raise Refusal("the text is not UTF-8")
            result = json_lines.attempt(command, from_json(text))
        except json.JSONDecodeError as error:
            result = {"error": f"not JSON: {error.msg}, at column {error.pos + 1}"}
        except ValueError:
            result = {"error": "a number is too long"}
        except Refusal as error:
            result = {"error": str(error)}
        if set(result) == {"error"}:
            failures += 1
            result = {"error": f"line {number}: {result['error']}"}
        echo(result)
    if failures:
        say(f"{failures} of the lines could not be processed.")
        raise SystemExit(1)


def _text_lines(file: BinaryIO) -> Iterator[str]:
    """Each line as it arrives. PowerShell's `>` writes UTF-16."""
    encoding = json.detect_encoding(getattr(file, "peek", lambda _: b"")(4))
    yield from io.TextIOWrapper(file, encoding, errors="replace")
