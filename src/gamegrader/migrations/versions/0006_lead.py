"""Forms that were sent."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0006", "0005"


def upgrade() -> None:
    op.create_table(
        "sent_form",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("location", sa.Text),
        sa.Column("sent_at", sa.DateTime, nullable=False, index=True),
    )
