"""Statements that SQLAlchemy compiles once, and that then go straight to the driver.

They are for what runs at every request, or for every row. SQLAlchemy's own way takes several times as long as
the database does. Columns' types and defaults, and the classes of errors, are the same either way.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import cache
from itertools import groupby
from typing import Any

from sqlalchemy import ARRAY, JSON, Dialect, Engine, FunctionElement, Table, bindparam
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Session
from sqlalchemy.pool import PoolProxiedConnection
from sqlalchemy.sql.compiler import SQLCompiler

from gamegrader.grader.db.database import Base, Glance

Row = Sequence[Any]
Values = Mapping[str, Any]

FEW = 3
"""More rows than this go to PostgreSQL in one round trip, which is slow to set up."""


class Prepared:
    """Its values come by `bindparam`. An INSERT or an UPDATE also sets the columns that it is given."""

    def __init__(self, statement: Any) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def rows(self, db: Session, /, **values: Any) -> list[Row]:
        return self.run_for_each(db, [values])

    def column(self, db: Session, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.run_for_each(db, [values])]

    def run_for_each(self, db: Session, several: Sequence[Values]) -> list[Row]:
        """They must all have the same names. It returns their rows, in order."""
        engine: Any = db.bind
        if not (compiled := self._compiled.get(key := (engine.dialect.name, *several[0]))):
            compiled = self._compiled[key] = _Compiled(self._statement, engine.dialect, several[0])
        driver_error = engine.dialect.loaded_dbapi.Error
        try:
            if not isinstance(db, Glance):
                return compiled.run(engine, db.connection().connection, several)
            with closing(engine.raw_connection()) as connection:
                return compiled.run(engine, connection, several)
        except driver_error as error:
            raise DBAPIError.instance(None, None, error, driver_error) from error


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, example: Values) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(example))
        expanded = compiled.construct_expanded_state(example)
        self._sql, self._is_positional = expanded.statement, dialect.positional
        self._names = list(expanded.positiontup or expanded.parameters)
        self._constants = {name: value for name, value in expanded.parameters.items() if name not in example}
        self._defaults = [(column.key, column.default) for column in compiled.insert_prefetch]
        writers = {
            name: bind.type.dialect_impl(dialect).bind_processor(dialect)
            for name, bind in compiled.binds.items()
        }
        self._writers = _by_place([(writers | expanded.processors).get(name) for name in self._names])
        types = [column.type.dialect_impl(dialect) for column in statement.exported_columns]
        self._returns_rows = bool(types)
        self._readers = _by_place([each.result_processor(dialect, None) for each in types])

    def run(self, engine: Engine, connection: PoolProxiedConnection, several: Sequence[Values]) -> list[Row]:
        sent = [self._parameters(values) for values in several]
        for listener in engine.dispatch.before_cursor_execute:
            listener(None, None, self._sql, sent, None, len(sent) > 1)
        with closing(connection.cursor()) as cursor:
            rows = self._execute(cursor, sent)
        return [_converted(list(row), self._readers) for row in rows] if self._readers else rows

    def _execute(self, cursor: Any, sent: Sequence[Any]) -> list[Row]:
        if len(sent) > FEW and hasattr(cursor, "results"):
            cursor.executemany(self._sql, sent, returning=True)
            results = cursor.results()
        else:
            results = (cursor.execute(self._sql, parameters) for parameters in sent)
        return [row for result in results if self._returns_rows for row in result.fetchall()]

    def _parameters(self, given: Values) -> Sequence[Any] | Values:
        values = {**self._constants, **given}
        for name, default in self._defaults:
            values[name] = default.arg(None) if default.is_callable else default.arg
        ordered = _converted([values[name] for name in self._names], self._writers)
        return ordered if self._is_positional else dict(zip(self._names, ordered, strict=True))


def _by_place(converters: Sequence[Callable[[Any], Any] | None]) -> dict[int, Callable[[Any], Any]]:
    return {place: convert for place, convert in enumerate(converters) if convert}


def _converted(values: list[Any], converters: Mapping[int, Callable[[Any], Any]]) -> list[Any]:
    for place, convert in converters.items():
        values[place] = convert(values[place])
    return values


class Among(FunctionElement[Any]):
    """Whether a column is in the list of that name. Unlike IN, it is one statement for any length."""

    inherit_cache = True

    def __init__(self, column: Any, name: str) -> None:
        super().__init__(column, bindparam(name, type_=JSON().with_variant(ARRAY(column.type), "postgresql")))


@compiles(Among)
def _among(element: Among, compiler: SQLCompiler, **options: Any) -> str:
    form = "{} IN (SELECT value FROM json_each({}))" if compiler.dialect.name == "sqlite" else "{} = ANY({})"
    return form.format(*(compiler.process(clause, **options) for clause in element.clauses))


def insert_rows(db: Session, model: type[Base], rows: Sequence[Values]) -> list[int]:
    """Far faster than a flush. Returns their ids, in order."""
    alike = (list(some) for _, some in groupby(rows, key=tuple))
    return [row[0] for some in alike for row in _insert(model.__table__).run_for_each(db, some)]


def insert_all(db: Session, rows: Sequence[Any]) -> None:
    """As `insert_rows`, for new objects of one model. They get their ids, and stay out of the session."""
    if not rows:
        return
    names = [column.name for column in rows[0].__table__.columns if column.name != "id"]
    values = [{name: given[name] for name in names if name in given} for given in map(vars, rows)]
    for row, own_id in zip(rows, insert_rows(db, type(rows[0]), values), strict=True):
        row.id = own_id


@cache
def _insert(table: Table) -> Prepared:
    return Prepared(table.insert().returning(table.c.id))
