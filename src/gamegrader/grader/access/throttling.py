"""Limits on guessing passwords. They are kept in the database, so every web process shares them.

A lecture hall has one address, so an address is never refused: a name that has not failed gets a try.
"""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from gamegrader.grader.access.credentials import digest
from gamegrader.grader.db.models import SignInTry
from gamegrader.grader.support.errors import TooMany
from gamegrader.grader.support.times import now

WINDOW = timedelta(minutes=10)
TRIES_FROM_ONE_ADDRESS, TRIES_FROM_ALL = 8, 40
NOISY_ADDRESS, TRIES_WHEN_NOISY = 500, 3
RESETS_A_WINDOW = 3
_RESET = "reset "


def count_try(db: Session, login: str, address: str, most: int = TRIES_FROM_ONE_ADDRESS) -> None:
    """Counts a sign-in, or refuses it. Call it before checking the password, or parallel tries get past."""

    def tries(*which: ColumnElement[bool]) -> int:
        return db.scalars(select(func.count()).select_from(SignInTry).where(*which)).one()

    db.execute(delete(SignInTry).where(SignInTry.at < now() - WINDOW))
    by_name, by_address = SignInTry.login_digest == _login_digest(login), SignInTry.address == address
    allowed = min(most, TRIES_WHEN_NOISY) if tries(by_address) >= NOISY_ADDRESS else most
    if tries(by_name, by_address) >= allowed or tries(by_name) >= TRIES_FROM_ALL:
        raise TooMany(f"there have been too many tries for this name; wait {WINDOW.seconds // 60} minutes")
    db.add(SignInTry(login_digest=_login_digest(login), address=address))


def forgive(db: Session, login: str, address: str) -> None:
    db.execute(delete(SignInTry).filter_by(login_digest=_login_digest(login), address=address))


def count_reset(db: Session, login: str, address: str) -> None:
    count_try(db, _RESET + login, address, RESETS_A_WINDOW)


def forget(db: Session, logins: Collection[str]) -> None:
    """Deletes every try at these logins, with the addresses that they came from."""
    digests = [_login_digest(prefix + login) for login in logins for prefix in ("", _RESET)]
    db.execute(delete(SignInTry).where(SignInTry.login_digest.in_(digests)))


def _login_digest(login: str) -> str:
    # People type passwords into the wrong box.
    return digest(login.strip().casefold())
