"""Accounts, their passwords, and the single-use links that set them.

Whoever runs a course can download its invitations, so an invitation proves membership of that course and
nothing about an email address. Members are therefore never joined to an account by their address, and a
password set through an invitation opens only that course. One login can thus have several accounts. They are
merged when someone shows a right to all of them: by a password that opens them, or by a reset link.

A campus account (see `campus`) is never found by its login, so it takes no part in any of that.
"""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from functools import cache

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, joinedload
from werkzeug.security import check_password_hash, generate_password_hash

from gamegrader.grader.access import credentials
from gamegrader.grader.access.credentials import Kind, digest, new_secret
from gamegrader.grader.courses import service as courses
from gamegrader.grader.db.database import detached
from gamegrader.grader.db.models import Account, AccountKey, Course, Credential, Member
from gamegrader.grader.db.prepared import Prepared
from gamegrader.grader.support.errors import Conflict, Forbidden, NotFound, Refusal
from gamegrader.grader.support.settings import Settings
from gamegrader.grader.support.times import now

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 500
# Signing in hashes the password for each.
MOST_ACCOUNTS_A_LOGIN = 10
SPENT = "this link has been used or has expired; ask for a new one"


class Key(StrEnum):
    SESSION = "session"
    RESET = "reset"
    SETUP = "setup"
    NONCE = "nonce"


_LIFETIMES = {Key.SESSION: timedelta(days=180), Key.RESET: timedelta(hours=2), Key.SETUP: timedelta(days=1)}
_KEY = select(AccountKey).where(AccountKey.digest == bindparam("digest"))
_MEMBERSHIPS = select(Member).filter_by(account_id=bindparam("account"), withdrawn_at=None)
_MEMBERSHIPS = _MEMBERSHIPS.order_by(Member.id.desc()).options(joinedload(Member.course))
_IS_THEIRS = (Member.account_id == Account.id) | (Member.campus_subject == Account.campus_subject)
_IS_IN_COURSE = _IS_THEIRS & Member.withdrawn_at.is_(None)
_SESSION = Prepared(
    select(Account.__table__, Course.__table__, Member.__table__)
    .join_from(AccountKey, Account)
    .outerjoin(Member, _IS_IN_COURSE)
    .outerjoin(Course)
    .where(AccountKey.digest == bindparam("digest"), AccountKey.expires_at > bindparam("at"))
    .where(AccountKey.kind == Key.SESSION)
    .order_by(Member.id.desc())
)


def check_passwords_are_on(settings: Settings) -> None:
    if not settings.has_passwords:
        raise Forbidden(f"this site has no passwords or invitations; sign in with {settings.oidc_name}")


def hashed(password: str) -> str:
    """Checks a password's length and hashes it. scrypt is slow, so call this outside any transaction."""
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise Refusal(f"password: use {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
    return generate_password_hash(password, "scrypt")


def with_password(candidates: Sequence[Account], password: str) -> list[Account]:
    """The accounts that have this password. With no candidates it takes as long, so timing tells nothing."""
    password = password[: LONGEST_PASSWORD + 1]
    if not candidates:
        check_password_hash(_decoy_hash(), password)
    return [account for account in candidates if check_password_hash(account.password_hash, password)]


def named(db: Session, login: str) -> Sequence[Account]:
    """The accounts of a login that have a password, oldest first."""
    same_login = select(Account).filter_by(login=login.strip().casefold(), campus_subject=None)
    return db.scalars(same_login.order_by(Account.number)).all()


def next_number(db: Session, login: str) -> int:
    return db.scalar(select(func.max(Account.number) + 1).where(Account.login == login)) or 0


def merge(db: Session, same_person: Sequence[Account]) -> Account:
    """Moves the memberships of the later accounts to the first."""
    first, *others = same_person
    for other in others:
        db.execute(update(Member).filter_by(account_id=other.id).values(account_id=first.id))
        delete_if_unused(db, other.id)
    return first


def delete_if_unused(db: Session, account_id: int | None) -> None:
    """Deletes an account that is in no course, unless it is an administrator's."""
    is_unused = ~Account.is_admin & ~exists().where(_IS_THEIRS)
    if db.scalar(select(Account.id).where(Account.id == account_id, is_unused)):
        db.execute(delete(AccountKey).filter_by(account_id=account_id))
        db.execute(delete(Account).filter_by(id=account_id))


def memberships(db: Session, account: Account) -> Sequence[Member]:
    """The account's memberships of courses, newest first."""
    return db.scalars(_MEMBERSHIPS, {"account": account.id}).all()


def issue(db: Session, kind: Key, account: Account | None, lifetime: timedelta | None = None) -> str:
    """Makes a key for a session, a reset or the first set-up, and returns its secret."""
    db.execute(delete(AccountKey).where(AccountKey.expires_at < now()))
    secret, owner = new_secret(), account.id if account else None
    expiry = now() + (lifetime or _LIFETIMES[kind])
    db.add(AccountKey(digest=digest(secret), kind=kind, account_id=owner, expires_at=expiry))
    return secret


def spend_nonce(db: Session, nonce: str) -> None:
    """Lets a campus sign-in count once, even if the provider would take its code again."""
    db.add(AccountKey(digest=digest(nonce), kind=Key.NONCE, expires_at=now() + timedelta(days=1)))
    try:
        db.flush()
    except IntegrityError:
        raise Forbidden("this sign-in has been used already") from None


def find_key(db: Session, kind: Key, secret: str) -> AccountKey | None:
    key = db.scalar(_KEY, {"digest": digest(secret)})
    return key if key and key.kind == kind and key.expires_at > now() else None


def find_session(db: Session, secret: str) -> tuple[Account, list[Member]] | None:
    """The account that is signed in, with its `memberships`."""
    account, members = None, []
    for values in map(iter, _SESSION.rows(db, digest=digest(secret), at=now())):
        account, course = detached(Account, values), detached(Course, values)
        member = detached(Member, values, course=course)
        if course.id and (member.account_id == account.id or member.campus_holder):
            members.append(member)
    return (account, members) if account else None


def end_session(db: Session, secret: str) -> None:
    db.execute(delete(AccountKey).filter_by(digest=digest(secret)))


def sign_out_everywhere(db: Session, account_id: int | None, member_ids: Sequence[int] = ()) -> None:
    """Ends every session of an account and of these members. API tokens stay valid."""
    theirs: ColumnElement[bool] = Credential.member_id.in_(member_ids)
    if account_id:
        db.execute(delete(AccountKey).filter_by(account_id=account_id))
        theirs |= Credential.member_id.in_(select(Member.id).filter_by(account_id=account_id))
    db.execute(update(Credential).where(theirs, Credential.kind == Kind.SESSION).values(revoked_at=now()))


def set_password(db: Session, account_id: int, password_hash: str) -> Account:
    account = db.get_one(Account, account_id)
    account.password_hash = password_hash
    sign_out_everywhere(db, account.id)
    return account


def reset(db: Session, secret: str, password_hash: str) -> Account:
    """Spends a reset link. All the login's accounts become one, with the new password."""
    login = db.get_one(Account, _spend_key(db, Key.RESET, secret)).login
    return set_password(db, merge(db, named(db, login)).id, password_hash)


def can_sign_in(settings: Settings, account: Account) -> bool:
    """Turning off passwords, or a provider, shuts their accounts and keeps them."""
    if account.campus_subject:
        return account.campus_subject.startswith(f"{settings.oidc_issuer} ")
    return settings.has_passwords


def has_administrator(db: Session, settings: Settings | None = None) -> bool:
    """With `settings`, one who can sign in."""
    administrators = db.scalars(select(Account).where(Account.is_admin))
    return any(not settings or can_sign_in(settings, account) for account in administrators.all())


def setup_link(db: Session, base_url: str, settings: Settings | None = None) -> str | None:
    """The link that makes the first administrator, or None once there is one."""
    return None if has_administrator(db, settings) else administrator_link(db, base_url)


def administrator_link(db: Session, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/setup/{issue(db, Key.SETUP, None)}"


def reset_link(db: Session, account: Account, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/reset/{issue(db, Key.RESET, account)}"


def spend_setup_link(db: Session, secret: str) -> None:
    _spend_key(db, Key.SETUP, secret)
    db.execute(delete(AccountKey).filter_by(kind=Key.SETUP))


def set_up(db: Session, secret: str, login: str, password_hash: str) -> Account:
    spend_setup_link(db, secret)
    account = _create(db, login, password_hash)
    account.is_admin = True
    return account


def accept(db: Session, secret: str, login: str, password_hash: str) -> Account:
    """Accepts an invitation with a new account, which may reuse the member's earlier login."""
    member = _spend_invitation(db, secret)
    if member.account_id:
        sign_out_everywhere(db, None, [member.id])
    return _join(db, member, _create(db, login, password_hash, member.account_id))


def accept_with(db: Session, secret: str, account: Account) -> Account:
    """Accepts an invitation with an existing account."""
    member = _spend_invitation(db, secret)
    if any(held.course_id == member.course_id and held.id != member.id for held in memberships(db, account)):
        raise Conflict("your account already has a place in this course; this invitation is someone else's")
    return _join(db, member, account)


def _spend_invitation(db: Session, secret: str) -> Member:
    invited = credentials.identify(db, Kind.INVITATION, secret)
    member = invited and invited.member
    if not (invited and member and invited.credential_id in credentials.revoke_invitations(db, member)):
        raise NotFound(SPENT)
    return db.get_one(Member, member.id)


def _join(db: Session, member: Member, account: Account) -> Account:
    former, member.account_id = member.account_id, account.id
    db.flush()
    delete_if_unused(db, former)
    courses.record(db, member.course, member.handle, "invitation accepted", login=account.login)
    return account


def _create(db: Session, login: str, password_hash: str, former_id: int | None = None) -> Account:
    login = login.strip().casefold()
    if not (3 <= len(login) <= 254 and login.isprintable() and " " not in login):
        raise Refusal("login: use 3 to 254 characters, with no space")
    namesakes = named(db, login)
    is_theirs = former_id in [account.id for account in namesakes]
    if namesakes and not (is_theirs and len(namesakes) < MOST_ACCOUNTS_A_LOGIN):
        raise Conflict("login: an account has this name already; sign in with it first, or choose another")
    db.add(account := Account(login=login, number=next_number(db, login), password_hash=password_hash))
    db.flush()
    return account


def _spend_key(db: Session, kind: Key, secret: str) -> int | None:
    """Deletes a key and returns its account's id. Of several callers at once, only one succeeds."""
    live = delete(AccountKey).filter_by(digest=digest(secret), kind=kind).where(AccountKey.expires_at > now())
    if not (spent := db.execute(live.returning(AccountKey.account_id)).first()):
        raise NotFound(SPENT)
    owner: int | None = spent[0]
    return owner


@cache
def _decoy_hash() -> str:
    return generate_password_hash(new_secret(), "scrypt")
