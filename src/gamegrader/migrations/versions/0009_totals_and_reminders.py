"""Categories, bonus questions, how a course's total is worked out, and who wants reminders."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("course", sa.Column("scheme", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("assignment", sa.Column("category", sa.Text(), nullable=False, server_default=""))
    op.add_column("question", sa.Column("bonus", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column(
        "member", sa.Column("gets_reminders", sa.Boolean(), nullable=False, server_default=sa.true())
    )
