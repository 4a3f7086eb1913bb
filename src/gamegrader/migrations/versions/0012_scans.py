"""Papers as they were printed, their scanned pages, and what people have read on them."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("batch", sa.Column("source", sa.Text(), nullable=False, server_default="file"))
    op.create_table(
        "printed_paper",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer()),
        sa.Column("spare", sa.Text()),
        sa.Column("is_rehearsal", sa.Boolean(), nullable=False),
        sa.Column("layout", sa.JSON(), nullable=False),
        sa.Column("printed_at", sa.DateTime(), nullable=False),
        sa.Column("pdf", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name="fk_printed_paper_assignment_id"),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_printed_paper_member_id"),
        sa.PrimaryKeyConstraint("code", name="pk_printed_paper"),
    )
    op.create_index("ix_printed_paper_assignment_id", "printed_paper", ["assignment_id"])
    op.create_table(
        "scanned_page",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("batch_id", sa.Integer()),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("paper_code", sa.Text()),
        sa.Column("number", sa.Integer()),
        sa.Column("fault", sa.Text(), nullable=False),
        sa.Column("readings", sa.JSON(), nullable=False),
        sa.Column("is_set_aside", sa.Boolean(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("scanned_at", sa.DateTime(), nullable=False),
        # Last, so that SQLite reads the other columns without going through it.
        sa.Column("image", sa.LargeBinary()),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name="fk_scanned_page_assignment_id"),
        sa.ForeignKeyConstraint(["batch_id"], ["batch.id"], name="fk_scanned_page_batch_id"),
        sa.ForeignKeyConstraint(["paper_code"], ["printed_paper.code"], name="fk_scanned_page_paper_code"),
        sa.PrimaryKeyConstraint("id", name="pk_scanned_page"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_scanned_page_assignment_id", "scanned_page", ["assignment_id"])
    op.create_index("ix_scanned_page_paper_code", "scanned_page", ["paper_code"])
    op.create_table(
        "transcript",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("batch_id", sa.Integer(), nullable=False),
        sa.Column("paper_code", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["batch_id"], ["batch.id"], name="fk_transcript_batch_id"),
        sa.ForeignKeyConstraint(["paper_code"], ["printed_paper.code"], name="fk_transcript_paper_code"),
        sa.PrimaryKeyConstraint("id", name="pk_transcript"),
    )
    op.create_index("ix_transcript_paper_code", "transcript", ["paper_code"])
