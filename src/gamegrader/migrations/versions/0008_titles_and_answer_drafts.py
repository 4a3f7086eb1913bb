"""Questions' titles, students' drafts, whether a reply to an appeal was seen, and a dry run's grades."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("question", sa.Column("title", sa.Text(), nullable=False, server_default=""))
    op.add_column("appeal", sa.Column("reply_seen_at", sa.DateTime()))
    op.execute("UPDATE appeal SET reply_seen_at = replied_at")
    op.add_column("batch_row", sa.Column("grades", sa.JSON()))
    op.add_column("batch_row", sa.Column("lowers_grade", sa.Boolean()))
    op.drop_column("draft", "earlier")
    op.create_table(
        "answer_draft",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("based_on", sa.Text(), nullable=False),
        sa.Column("page", sa.Text(), nullable=False),
        sa.Column("serial", sa.Integer(), nullable=False),
        sa.Column("saved_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_answer_draft_member_id"),
        sa.PrimaryKeyConstraint("member_id", "subject", "part", name="pk_answer_draft"),
    )
