"""Time limits, access codes, shuffling, sittings, students' starts and their accommodations."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("assignment", sa.Column("time_limit", sa.Text()))
    op.add_column("assignment", sa.Column("access_code", sa.Text(), nullable=False, server_default=""))
    op.add_column("assignment", sa.Column("shuffle", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("assignment", sa.Column("stored_windows", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("assignment", sa.Column("first_window_opens", sa.DateTime()))
    op.create_table(
        "start",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("is_collected", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name="fk_start_assignment_id"),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_start_member_id"),
        sa.PrimaryKeyConstraint("assignment_id", "member_id", name="pk_start"),
    )
    op.create_index("ix_start_is_collected", "start", ["is_collected"])
    op.create_table(
        "accommodation",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("time_factor", sa.Text(), nullable=False),
        sa.Column("extra_days", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_accommodation_member_id"),
        sa.PrimaryKeyConstraint("member_id", name="pk_accommodation"),
    )
