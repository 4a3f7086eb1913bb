"""An assignment's revision, tries that an outage spoilt, and indexes for one student's rows."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("assignment", sa.Column("revision", sa.Text(), nullable=False, server_default=""))
    op.add_column("job", sa.Column("spared", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_hand_mark_identity", "hand_mark", ["identity"])
    op.create_index("ix_credential_member_id", "credential", ["member_id"])
