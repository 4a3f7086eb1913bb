"""Withdrawn assignments, removed and reworded questions, and what each edit was based on."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("assignment", sa.Column("withdrawn_at", sa.DateTime()))
    op.add_column("assignment", sa.Column("superseded", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("question", sa.Column("removed_at", sa.DateTime()))
    op.add_column("question", sa.Column("rewordings", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("draft", sa.Column("based_on", sa.Text()))
    op.add_column("draft", sa.Column("base", sa.Text()))
    op.add_column("draft", sa.Column("earlier", sa.JSON(), nullable=False, server_default="[]"))
