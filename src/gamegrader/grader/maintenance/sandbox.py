"""Building the sandbox before a student's code needs it, where a course has code questions."""

import logging
import time
from contextlib import suppress

from sqlalchemy import exists, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from gamegrader.generators.sandbox.cache import NoSandbox, ensure_guest
from gamegrader.grader.db.models import Question
from gamegrader.grader.db.site import Site

log = logging.getLogger(__name__)

# By name, since loading every type to ask it would slow the start.
CODE_TYPES = ("general.code", "general.code-blanks", "code.player")
LOOK_SECONDS = 5


def is_needed(db: Session) -> bool:
    return bool(db.scalar(select(exists().where(Question.problem.in_(CODE_TYPES)))))


def watch(site: Site) -> None:
    """Builds the sandbox once any machine publishes a code question."""
    while not build_if_needed(site):
        time.sleep(LOOK_SECONDS)


def build_if_needed(site: Site) -> bool:
    needed = False
    with suppress(SQLAlchemyError), site.read() as db:
        needed = is_needed(db)
    if needed:
        try:
            ensure_guest()
        except NoSandbox as error:
            log.error("answers to code questions will go to staff: %s", error)
    return needed
