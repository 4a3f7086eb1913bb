"""Saying, in the transaction that may change a grade, that the platform's copy needs a look."""

from sqlalchemy import ColumnElement, Insert, insert, select

from gamegrader.grader.db.models import Column, Notice


def noticing(which: ColumnElement[bool]) -> Insert:
    return insert(Notice).from_select(["column_id"], select(Column.id).where(which))
