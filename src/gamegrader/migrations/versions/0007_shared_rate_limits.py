"""Counts of requests that every web process shares, and an index for finding a classmate's same problem."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "request_count",
        sa.Column("minute", sa.DateTime(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("minute", "digest", name="pk_request_count"),
    )
    op.create_index("ix_instance_question_id_likeness", "instance", ["question_id", "likeness"])
