"""The scripts in the manual, run as they are printed."""

import json
import os
import re
import subprocess
import sys

import pytest
from openpyxl import load_workbook

from tests.grader.harness.doors import JOSE, QUIZ_FILE, ZOE, exported, served
from tests.grader.harness.servers import find_program
from tests.paths import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["default"], indirect=True)
def test_the_scripts_for_tas(games, tmp_path):
    find_program("curl")
    scripts = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs/tas.md").read_text("utf-8")))
    games.publish(QUIZ_FILE.replace('"quiz"', '"hw1"'))
    non_classmates = "".join(f"x{number},1\n" for number in range(200))  # enough for a second page
    (tmp_path / "answers.csv").write_text(f"student_id,game.value\n{ZOE},7/5\n{non_classmates}{JOSE},1\n")
    with served() as (url, _):
        environment = os.environ | {"SITE": url, "TOKEN": games.token("ta"), "no_proxy": "127.0.0.1"}
        options = {"env": environment, "cwd": tmp_path, "text": True}
        assert json.loads(subprocess.check_output(["sh", "-ec", scripts["sh"]], **options))["dry_run"]
        assert ZOE in str(list(load_workbook(tmp_path / "template.xlsx").active.values))
        printed = subprocess.check_output([sys.executable, "-c", scripts["python"]], **options).splitlines()
    assert (len(printed), printed[0], printed[-1]) == (202, f"{ZOE} graded 2.0", f"{JOSE} graded 0.0")
    assert exported("hw1")[ZOE] == "2"
