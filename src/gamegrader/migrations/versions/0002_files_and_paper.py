"""What platforms call people and columns, the rows of a batch as typed, spare papers, and downloads."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, column, kind, empty in (
        ("member", "family_name", sa.Text(), ""),
        ("member", "canvas_id", sa.Text(), ""),
        ("course", "platform_columns", sa.JSON(), "[]"),
        ("assignment", "column_map", sa.JSON(), "{}"),
        ("batch", "header", sa.JSON(), "[]"),
        ("batch_row", "typed", sa.JSON(), "[]"),
    ):
        op.add_column(table, sa.Column(column, kind, nullable=False, server_default=empty))
    op.create_table(
        "spare_paper",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("hands", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name="fk_spare_paper_assignment_id"),
        sa.PrimaryKeyConstraint("assignment_id", "code", name="pk_spare_paper"),
    )
    op.create_table(
        "download",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["course.id"], name="fk_download_course_id"),
        sa.PrimaryKeyConstraint("id", name="pk_download"),
        sqlite_autoincrement=True,
    )
