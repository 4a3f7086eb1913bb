"""What an instructor writes for `general.formula`, with the syntax of each field checked."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from gamegrader.generators import Problem
from gamegrader.generators.documents import LONGEST_TEXT
from gamegrader.generators.games.general.helpers.formula_parser import check_placeholders, parse_expression
from gamegrader.generators.games.general.helpers.formula_variables import Domain, parse_variables

MOST_CHOICES = 200


def _text(value: object) -> str:
    """The 0.1 in a file means a tenth, not the nearest float."""
    if isinstance(value, bool | dict | list | tuple | None):
        raise ValueError("should be a number, or an expression in quotes")
    return str(value)


def _domain(value: object) -> Domain:
    if not isinstance(value, list | tuple):
        return _text(value)
    if not 0 < len(value) <= MOST_CHOICES:
        raise ValueError(f"a list has 1 to {MOST_CHOICES} values")
    return tuple(map(_text, value))


Expression = Annotated[str, BeforeValidator(_text, json_schema_input_type=str | float)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
_Domain = Annotated[
    str | tuple[str, ...], BeforeValidator(_domain, json_schema_input_type=str | float | list[str | float])
]
Domains = Annotated[dict[str, _Domain], Field(max_length=30)]


class WrongAnswer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    answer: Expression = Field(description="What the mistake gives.", examples=["a + b"])
    code: str = Field(pattern="^[a-z0-9-]{1,40}$", description="What reports call it.", examples=["added"])
    hint: Text = Field(min_length=1, description="What the student is told.", examples=["No carrying."])


class FormulaFields(Problem):
    variables: Domains = Field({}, description="Each name with a list, a range `2..9` or an expression.")
    symbols: Domains = Field({}, description="If the answer is a formula, its unknowns and their ranges.")
    constraints: tuple[str, ...] = Field((), max_length=30, description="Conditions that every draw meets.")
    text: Text = Field(description="The question. `{{a}}` shows a value, and `{{a:3}}` shows it to 3 places.")
    answer: Expression = Field(description="The answer, in terms of the variables and symbols.")
    wrong_answers: tuple[WrongAnswer, ...] = Field((), max_length=10, description="Mistakes to recognise.")
    explanation: Text = Field("", description="Shown with the answer, once that may be seen.")
    values: dict[str, Expression] = Field({}, description="This student's values, filled in on publishing.")

    @field_validator("*")
    @classmethod
    def check_syntax(cls, value: Any, info: ValidationInfo) -> Any:
        if info.field_name == "variables":
            parse_variables(value)
        # With a fault in the names, every other field would seem to have one too.
        elif "variables" in info.data and (info.field_name == "symbols" or "symbols" in info.data):
            _check(info.field_name, value, list(info.data["variables"]), list(info.data.get("symbols", ())))
        return value


def _check(field: str | None, value: Any, names: list[str], symbols: list[str]) -> None:
    match field:
        case "symbols":
            if set(value) & set(names) or len({symbol.lower() for symbol in value}) < len(value):
                raise ValueError("each symbol needs a name of its own, whatever its case")
            if any(symbol.kind == "definition" for symbol in parse_variables(value, names).values()):
                raise ValueError("a symbol has a range such as “1..20”, or a list of values")
        case "constraints":
            for condition in value:
                parse_expression(condition, names)
        case "text" | "explanation":
            check_placeholders(value, names)
        case "answer":
            parse_expression(value, names + symbols)
        case "wrong_answers":
            for mistake in value:
                parse_expression(mistake.answer, names + symbols)
                check_placeholders(mistake.hint, names)
        case "values":
            for text in value.values():
                parse_expression(text, ())
