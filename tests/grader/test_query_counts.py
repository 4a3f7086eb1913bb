"""Work that is done for each student must not load the whole class each time."""

import pytest
from sqlalchemy import event

from gamegrader.grader.db.models import Member
from tests.grader.harness.doors import DECLARATION, QUIZ, QUIZ_FILE, ROSTER, ZOE, run

IDS = [f"s{number}" for number in range(40)]


@pytest.fixture
def crowd(games):
    more = "".join(f"{one},N,{one}@Example.edu\n" for one in IDS)
    run("roster", "import", "games", "-", input=f"{ROSTER}{more}s99,N,\u00c9mile@example.edu\n")
    games.publish(QUIZ_FILE + DECLARATION)
    games.token(ZOE)
    return games


def test_a_file_of_extensions_reads_the_roster_as_often_whatever_its_length(crowd):
    def readings(ids):
        statements.clear()
        text = "\n".join(["student_id,attempts", *(f"{one},1" for one in ids)])
        assert len(crowd.post("instructor", f"{QUIZ}/extensions?reason=r", data=text)["granted"]) == len(ids)
        return sum("FROM member" in statement for statement in statements)

    statements = []
    event.listen(crowd.site.reader, "before_cursor_execute", lambda *sent: statements.append(sent[2]))
    assert 0 < readings(IDS[:1]) == readings(IDS[1:])


def test_naming_a_group_loads_only_its_members(crowd):
    def note(member, _):
        loaded.add(member.student_id)

    loaded = set()
    event.listen(Member, "load", note)
    try:
        receipt = crowd.send("honour", group="S1, s2@example.edu")
    finally:
        event.remove(Member, "load", note)
    assert receipt["parts"]["group"]["status"] == "queued"
    assert loaded == {"s1", "s2"}


def test_a_classmate_is_found_whatever_the_case_of_an_accented_address(crowd):
    assert crowd.answer("honour", group="\u00e9mile@example.edu")["group"]["status"] == "correct"
