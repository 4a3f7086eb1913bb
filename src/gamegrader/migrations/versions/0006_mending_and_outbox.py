"""Assignments that can be mended, what each edit was based on, and the outbox."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _let_assignments_be_mended()
    _record_what_edits_are_based_on()


def _let_assignments_be_mended() -> None:
    op.add_column("assignment", sa.Column("withdrawn_at", sa.DateTime()))
    op.add_column("assignment", sa.Column("superseded", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("question", sa.Column("removed_at", sa.DateTime()))
    op.add_column("question", sa.Column("rewordings", sa.JSON(), nullable=False, server_default="[]"))


def _record_what_edits_are_based_on() -> None:
    op.add_column("draft", sa.Column("based_on", sa.Text()))
    op.add_column("draft", sa.Column("base", sa.Text()))
    op.add_column("draft", sa.Column("earlier", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("batch", sa.Column("revision", sa.Text()))
    op.add_column("claim", sa.Column("handouts", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "sent_form",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("location", sa.Text),
        sa.Column("sent_at", sa.DateTime, nullable=False, index=True),
    )
