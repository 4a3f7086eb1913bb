"""Saying, in the transaction that may change a grade, that the platform's copy needs a look."""

from sqlalchemy import ColumnElement, insert, select
from sqlalchemy.orm import Session

from gamegrader.grader.lti.models import Column, Notice


def notice(db: Session, which: ColumnElement[bool]) -> None:
    db.connection().execute(insert(Notice).from_select(["column_id"], select(Column.id).where(which)))
