"""Campus accounts, and the members that are tied to them."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("account", sa.Column("campus_subject", sa.Text()))
    op.create_index("ix_account_campus_subject", "account", ["campus_subject"], unique=True)
    op.add_column("member", sa.Column("campus_subject", sa.Text()))
    op.add_column("member", sa.Column("campus_match", sa.Text()))
    op.create_index("ix_member_campus_subject", "member", ["campus_subject"])
