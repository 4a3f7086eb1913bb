import pytest

from tests.grader.harness.browsing import sign_in
from tests.grader.harness.doors import run


@pytest.fixture
def instructor(games):
    run("staff", "add", "games", "prof@example.edu", "--role", "instructor")
    return sign_in(games, "prof@example.edu")
