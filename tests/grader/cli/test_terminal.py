"""What people typed cannot command a terminal, and files reach a pipe as they are."""

import json
import os
import pty
import subprocess
import tty
from contextlib import suppress

import pytest

from tests.grader.harness.doors import COURSE, ESSAY, GAMEGRADER, PDF, QUIZ, QUIZ_FILE, ZOE, rows, run

pytestmark = pytest.mark.parametrize("mode", ["default"], indirect=True)

TYPED = "Zoë\x1b[2J\x1b]0;title\x07\x9b1A\x08\u202eend"
SHOWN = r"Zoë\u001b[2J\u001b]0;title\u0007\u009b1A\u0008\u202eend"
CONTROLS = set("\x1b\x07\x9b\x08\u202e")


def on_terminal(*arguments):
    """All that the command writes to a terminal."""
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    environment, written = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen([*GAMEGRADER, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        with suppress(OSError):
            while more := os.read(ours, 65536):
                written += more
    os.close(ours)
    return written.decode()


@pytest.fixture
def typed_in(games):
    games.publish(QUIZ_FILE + ESSAY)
    games.answer("why", essay=f"{TYPED}\rover")
    item = games.post("ta", f"{QUIZ}/marking/next")["item"]
    games.post("ta", f"/api/v1/marking/{item['id']}", json={"items": ["steal"], "comment": TYPED})
    games.post(ZOE, f"{QUIZ}/appeals", json={"question": "why", "text": TYPED})
    return games


def test_no_command_passes_an_escape_to_a_terminal(typed_in):
    digest = typed_in.post(ZOE, f"{COURSE}/uploads", data=PDF + TYPED.encode() + b"\xff")["digest"]
    for command in (
        ("appeal", "list", "games", "quiz"),
        ("file", "get", "games", digest),
        ("roster", "withdraw", "games", TYPED),
    ):
        shown = on_terminal(*command)
        assert SHOWN in shown and not CONTROLS & set(shown) and "\rover" not in shown, command
    essay = on_terminal("marking", "show", "games", "1")
    assert "Zoë\ufffd[2J" in essay and not CONTROLS & set(essay) and "\rover" not in essay
    shown = on_terminal("grades", "history", "games", "quiz", ZOE, "--json")
    assert not CONTROLS & set(shown) and json.dumps(TYPED) in json.dumps(json.loads(shown))


def test_a_terminal_that_is_named_as_a_file_is_one_too(games):
    run("roster", "import", "games", "-", input=f"student_id,name\n{ZOE},Zoë\u202eend")
    shown = on_terminal("grades", "export", "games", "--out", "/dev/stdout")
    assert r"Zoë\u202eend" in shown and "José" in shown


def test_a_pipe_gets_text_escaped_and_files_as_they_are(typed_in):
    def piped(*arguments):
        return subprocess.run([*GAMEGRADER, *arguments], capture_output=True)

    shown, photo = SHOWN.replace(r"\u202e", "\u202e"), PDF + TYPED.encode() + b"\xff"
    assert rows(piped("appeal", "list", "games", "quiz").stdout.decode())[0]["text"] == shown
    assert shown in piped("roster", "withdraw", "games", TYPED).stderr.decode()
    digest = typed_in.post(ZOE, f"{COURSE}/uploads", data=photo)["digest"]
    assert piped("file", "get", "games", digest).stdout == photo


def test_the_progress_bar_is_still_drawn(games, tmp_path):
    (file := tmp_path / "quiz.toml").write_text(QUIZ_FILE)
    shown = on_terminal("assignment", "publish", "games", file)
    assert "\x1b[" in shown and "Drawing and solving" in shown and r"\u001b" not in shown
