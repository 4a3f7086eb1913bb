"""What a batch was read against, and how often an item was handed to markers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("batch", sa.Column("revision", sa.Text(), nullable=True))
    op.add_column("claim", sa.Column("handouts", sa.Integer(), nullable=False, server_default="0"))
