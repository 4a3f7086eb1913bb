"""The commands of `json_lines` as a job for the API, since the web process never searches."""

import secrets
from collections.abc import Iterator
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field, field_validator

from gamegrader.grader.authoring import json_lines
from gamegrader.grader.db.job_queue import Payload, Progress, Save
from gamegrader.grader.db.site import Site
from gamegrader.grader.support.json_input import Json, as_text

MOST_LINES = 1000


class Generate(BaseModel, extra="forbid"):
    problem: str
    count: int = Field(1, ge=1, le=MOST_LINES)
    seed: str = Field(default_factory=secrets.token_hex, coerce_numbers_to_str=True)
    options: Json = {}


class Process(BaseModel, extra="forbid"):
    command: Literal["solve", "check", "show"]
    lines: list[dict[str, object]] = Field(max_length=MOST_LINES)
    solution: bool = Field(False, description="For `show`: add the worked solution.")

    @field_validator("lines")
    @classmethod
    def keep_digits(cls, given: list[dict[str, object]]) -> list[dict[str, object]]:
        """Storing the job would turn the answer 0.630 into 0.63."""
        for line in given:
            if isinstance(answers := line.get("answers"), dict):
                line["answers"] = {part: as_text(answer) for part, answer in answers.items()}
        return given


def run_job(_: Site, payload: Payload, progress: Progress) -> Save:
    output: Iterator[Json]
    if "command" in payload:
        run = Process.model_validate(payload)
        show = partial(json_lines.show, solution=run.solution)
        command = {"solve": json_lines.solve, "check": json_lines.check}.get(run.command, show)
        output, total = (json_lines.attempt(command, line) for line in run.lines), len(run.lines)
    else:
        asked = Generate.model_validate(payload)
        output = json_lines.generate(asked.problem, asked.options, asked.seed, asked.count)
        total = asked.count
    done = []
    for line in output:
        done.append(line)
        progress(len(done), total)
    return lambda _: {"lines": done}
