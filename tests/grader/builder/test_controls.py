"""The forms that are described from the types, and the gallery's cards."""

from typing import Literal

from pydantic import BaseModel, Field

from gamegrader.generators import Problem, registry
from gamegrader.generators.documents import Markdown
from gamegrader.grader.builder import controls
from gamegrader.grader.web import gallery


def walk(fields, prefix=""):
    for field in fields:
        yield prefix + field["name"], field
        if field["control"] in ("list", "group") and "choices" not in field:
            yield from walk(field.get("item", field).get("fields", ()), f"{prefix}{field['name']}.")


def test_every_built_in_type_has_a_picture():
    pictured = {card.name for cards in gallery.cards(False).values() for card in cards if card.has_picture}
    assert pictured >= {kind.name for kind in registry.built_in()}


def test_every_hint_is_for_a_field_and_every_field_has_one():
    used, given = set(), set()
    for kind in registry.built_in():
        hints, about = controls.hints_of(kind), controls.of_type(kind)
        given |= {(id(hints), key) for key in hints}
        for path, field in (*walk(about["fields"]), *walk(about["options"], "options.")):
            hint = hints.of(kind.name, path)
            used |= {(id(hints), key) for key in hints if hints[key] is hint}
            assert hint.label or field["control"] == "hidden" or path.startswith("prompts."), (
                kind.name,
                path,
            )
    assert {key for _, key in given - used} == set()


def test_a_type_with_no_hints_gets_a_form_from_its_schema():
    class Step(BaseModel):
        cost: int

    class Plugged(Problem):
        name = "plugged.in"
        text: Markdown
        side_length: int = Field(3, ge=1, le=5, description="In cells.")
        ratio: float = Field(0.1, title="Odds")
        first: Literal["left-player", "right-player"] = "left-player"
        payoffs: list[list[int]]
        steps: list[Step]
        names: dict[str, bool]

    form = {field["label"]: field for field in controls.of_type(Plugged)["fields"]}
    assert {label: field["control"] for label, field in form.items()} == {
        "Text": "markdown",
        "Side length": "number",
        "Odds": "number",
        "First": "select",
        "Payoffs": "grid",
        "Steps": "list",
        "Names": "table",
    }
    assert (form["Side length"]["help"], form["Side length"]["greatest"]) == ("In cells.", 5)
    assert form["First"]["choices"][0] == ["left-player", "Left player"]
    assert form["Steps"]["item"]["fields"][0]["label"] == "Cost"
