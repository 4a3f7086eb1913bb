"""Lets each test's app and engines reuse what earlier ones compiled, as a running service does.

Without it, nearly half the time of a typical test goes on compiling the same routes and SQL again.
"""

from functools import partial

from sqlalchemy import create_engine
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule

from gamegrader.grader.db import database


def share_compiled_routes(patch):
    builders, compile_builder = {}, Rule._compile_builder

    def remembered(rule, append_unknown):
        if (key := (rule.rule, repr(rule.defaults), append_unknown)) not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    patch.setattr(Rule, "_compile_builder", remembered)


def share_compiled_sql(patch):
    # The cache's keys include the engine's own dialect object.
    patch.setattr(DefaultDialect, "__eq__", lambda one, other: type(one) is type(other))
    patch.setattr(DefaultDialect, "__hash__", lambda dialect: hash(type(dialect)))
    shared = {"compiled_cache": LRUCache(5000)}
    patch.setattr(database, "create_engine", partial(create_engine, execution_options=shared))
