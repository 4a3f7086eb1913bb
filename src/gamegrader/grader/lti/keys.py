"""The keys with which we sign what we send to a platform."""

from collections.abc import Mapping
from typing import Any

from jwcrypto.jwk import JWK
from pylti1p3.registration import Registration
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gamegrader.grader.db.models import ToolKey
from gamegrader.grader.db.site import Site

_NEWEST_FIRST = select(ToolKey).order_by(ToolKey.id.desc())


def published(site: Site) -> list[Mapping[str, Any]]:
    """The public keys, as JWKs. The first is made if there is none."""
    signing(site)
    with site.read() as db:
        return [Registration.get_jwk(key.public_pem) for key in db.scalars(_NEWEST_FIRST)]


def signing(site: Site) -> ToolKey:
    with site.read() as db:
        if key := db.scalar(_NEWEST_FIRST):
            return key
    with site.write() as db:
        return db.scalar(_NEWEST_FIRST) or rotate(db)


def rotate(db: Session) -> ToolKey:
    """Makes a new signing key. The previous one stays published, for messages in flight."""
    if previous := db.scalar(_NEWEST_FIRST):
        db.execute(delete(ToolKey).where(ToolKey.id < previous.id))
    pair = JWK.generate(kty="RSA", size=2048)
    key = ToolKey(
        private_pem=pair.export_to_pem(private_key=True, password=None).decode(),
        public_pem=pair.export_to_pem().decode(),
    )
    db.add(key)
    return key
