"""What all routes share: paging, files as bodies, and Idempotency-Key."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlencode

from flask import Response, jsonify, request
from pydantic import BaseModel, Field, ValidationInfo, field_validator
from sqlalchemy import Select, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from gamegrader.grader.api.access import caller
from gamegrader.grader.db.models import RememberedRequest
from gamegrader.grader.http.context import site
from gamegrader.grader.support.errors import Conflict, Refusal

Row = TypeVar("Row")

LONGEST_KEY = 255


class Paging(BaseModel, extra="forbid"):
    limit: int = Field(200, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Page(BaseModel):
    total: int
    next: str | None = Field(description="The address of the next page, if there is one.")


class WithLists(BaseModel):
    """A query whose list fields may be repeated."""

    @field_validator("*", mode="before")
    @classmethod
    def every_value(cls, first: object, info: ValidationInfo) -> object:
        """APIFlask passes on only the first value of a query's parameter."""
        name = info.field_name or ""
        return request.args.getlist(name) if cls.model_fields[name].annotation == list[str] else first


def page(
    db: Session, rows: Select[Row] | Sequence[Row], paging: Paging
) -> tuple[Sequence[Row], dict[str, Any]]:
    """The rows of one page, and the fields of `Page`."""
    end = paging.offset + paging.limit
    if isinstance(rows, Select):
        total = db.scalars(select(func.count()).select_from(rows.order_by(None).subquery())).one()
        shown = db.scalars(rows.slice(paging.offset, end)).all()
    else:
        total, shown = len(rows), rows[paging.offset : end]
    address = f"{request.path}?{urlencode(request.args.to_dict() | {'offset': str(end)})}"
    return shown, {"total": total, "next": address if end < total else None}


def file_body() -> bytes:
    if request.mimetype.startswith("multipart/"):
        raise Refusal("send the file itself as the body, not as a form (with curl, --data-binary @FILE)")
    return request.get_data()


def once(status: int, action: Callable[[Session], BaseModel | None], holds_secret: bool = False) -> Response:
    """Do `action` in one transaction. With an Idempotency-Key, a repeat gets the first response instead."""
    try:
        with site().write() as db:
            remembered = _remember(db)
            body = result.model_dump(mode="json") if (result := action(db)) else {}
            if remembered and not holds_secret:
                remembered.response = body
    except IntegrityError:
        # The key was taken, by a request that may have been in flight until now.
        if earlier := replayed(status):
            return earlier
        raise
    return _json(body, status)


def replayed(status: int) -> Response | None:
    """The response to an earlier request with the same Idempotency-Key, if there was one."""
    if (key := _key()) is None:
        return None
    with site().glance() as db:
        remembered = db.get(RememberedRequest, (caller().credential_id, key))
    if remembered is None:
        return None
    if remembered.digest != _digest():
        raise Refusal("this Idempotency-Key was used for a different request")
    if remembered.response is None:
        raise Conflict("this request was already carried out, and the secret that it made is shown only once")
    return _json(remembered.response, status)


def _remember(db: Session) -> RememberedRequest | None:
    if (key := _key()) is None:
        return None
    remembered = RememberedRequest(credential_id=caller().credential_id, key=key, digest=_digest())
    db.add(remembered)
    db.flush()
    return remembered


def _key() -> str | None:
    key = request.headers.get("Idempotency-Key") if request.method == "POST" else None
    if key is not None and not 0 < len(key) <= LONGEST_KEY:
        raise Refusal(f"an Idempotency-Key has 1 to {LONGEST_KEY} characters")
    return key


def _digest() -> str:
    # How long the caller will wait for the result does not change what is asked.
    query = b"&".join(pair for pair in request.query_string.split(b"&") if not pair.startswith(b"wait="))
    return sha256(request.path.encode() + b"?" + query + b"\0" + request.get_data()).hexdigest()


def _json(body: dict[str, Any], status: int) -> Response:
    response = Response() if status == HTTPStatus.NO_CONTENT else jsonify(body)
    response.status_code = status
    return response
