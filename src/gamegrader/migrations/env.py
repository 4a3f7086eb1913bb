"""Run by Alembic on the connection that `gamegrader.grader.db.migrate` has locked."""

from alembic import context

from gamegrader.grader.db.database import Base

# SQLite cannot alter most things in place, so migrations are written to rebuild a table where needed.
context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
