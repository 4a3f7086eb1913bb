"""An assignment's revision, and indexes for finding one student's rows in a large class."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("assignment", sa.Column("revision", sa.Text(), nullable=False, server_default=""))
    op.create_index("ix_hand_mark_identity", "hand_mark", ["identity"])
    op.create_index("ix_credential_member_id", "credential", ["member_id"])
