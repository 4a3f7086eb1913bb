"""Writes the reference of problem types, with its figures, from the types themselves."""

import json
import re
from collections.abc import Iterator, Mapping
from inspect import getdoc
from pathlib import Path
from typing import Any

from gamegrader.generators import Problem, registry
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.documents import Block, Figure, Table, to_svg

DOCS = Path(__file__).parent
INTRO = """# Problem types

<!-- Written by `make docs` from the types themselves. -->

Each sample is drawn at the default options. [Answers](answers.md) says how answers are typed and how sets and
tables earn partial credit. `gamegrader show --solution` prints a worked solution.
"""


def files() -> dict[str, str]:
    """The text of each file, by its path under `docs`."""
    kinds, figures = sorted(registry.built_in(), key=lambda kind: kind.name), dict[str, str]()
    index = [[f"[`{k.name}`](#{k.name.replace('.', '')})", registry.describe(k)["summary"]] for k in kinds]
    sections = [text for kind in kinds for text in entry(kind, figures)]
    return {
        "problem-types.md": "\n\n".join([INTRO.strip(), table(["Type", "Task"], index), *sections]) + "\n",
        **figures,
    }


def entry(kind: type[Problem], figures: dict[str, str]) -> Iterator[str]:
    sample, described = Sampler(kind).draw(0), registry.describe(kind)
    yield f"## {kind.name}"
    yield getdoc(kind) or ""
    if kind.guessable:
        share, reason = kind.guessable
        yield f"A student who does no work earns about {float(share):.0%}. {reason}"
    statement = "\n\n".join(markdown(block, kind.name, figures) for block in sample.statement())
    yield "\n".join(f"> {line}".rstrip() for line in statement.split("\n"))
    asked = {name: sample.ask(name) for name in kind.weights}
    parts = [[f"`{n}`", str(kind.weights[n]), p.prompt, escaped(p.notation.form)] for n, p in asked.items()]
    yield table(["Part", "Weight", "Asks", "Typed as"], parts)
    for title, keys in (("Instance", described["fields"]), ("Option", described["options"])):
        if rows := [[f"`{name}`", default(key), meaning(key)] for name, key in keys.items()]:
            yield table([title, "Default", "Meaning"], rows)
    if kind.mistakes:
        yield table(["Code", "Mistake"], [[f"`{code}`", text] for code, text in kind.mistakes.items()])


def markdown(block: Block, name: str, figures: dict[str, str]) -> str:
    if isinstance(block, Table):
        return table(list(map(escaped, block.header)), [list(map(escaped, row)) for row in block.rows])
    if isinstance(block, Figure):
        path = f"figures/{name}-{1 + sum(known.startswith(f'figures/{name}-') for known in figures)}.svg"
        # A file has no page to take its colours from, and may be shown on a dark one.
        figures[path] = (
            to_svg(block).replace("><", '><rect width="100%" height="100%" fill="white"/><', 1) + "\n"
        )
        return f"![{escaped(block.description().partition('. ')[0])}]({path})"
    return str(block)


def default(key: Mapping[str, Any]) -> str:
    return f"`{json.dumps(key['default'], ensure_ascii=False)}`" if "default" in key else ""


def meaning(key: Mapping[str, Any]) -> str:
    if "enum" in key:
        return f"{key['description']} One of {', '.join(f'`{choice}`' for choice in key['enum'])}."
    has_range = "minimum" in key and "maximum" in key
    return (
        f"{key['description']} {key['minimum']:,} to {key['maximum']:,}." if has_range else key["description"]
    )


def escaped(text: str) -> str:
    return re.sub(r"[\\*_\[\]<`$]", r"\\\g<0>", text)


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        f"| {' | '.join(' '.join(c.split()).replace('|', '&#124;') for c in line)} |" for line in lines
    )


if __name__ == "__main__":
    for old in (DOCS / "figures").glob("*.svg"):
        old.unlink()
    for path, text in files().items():
        (DOCS / path).write_text(text, "utf-8")
