"""Pools of questions, and the rounds of mastery questions."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("question", sa.Column("pool", sa.Text(), nullable=False, server_default=""))
    op.add_column("question", sa.Column("pick", sa.Integer()))
    op.add_column("question", sa.Column("mastery", sa.Integer()))
    _number_the_rounds()
    op.create_table(
        "next_instance",
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("issue", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("drawn", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["question_id"], ["question.id"], name="fk_next_instance_question_id"),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_next_instance_member_id"),
        sa.PrimaryKeyConstraint("question_id", "member_id", "issue", "round", name="pk_next_instance"),
    )


def _number_the_rounds() -> None:
    # SQLite rebuilds the table, and rows that refer to it are orphans until the new one has its name.
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:
        op.execute("PRAGMA defer_foreign_keys = ON")
    with op.batch_alter_table("instance") as instance:
        instance.add_column(sa.Column("round", sa.Integer(), nullable=False, server_default="1"))
        instance.drop_constraint("uq_instance_question_id_member_id_issue", type_="unique")
        instance.create_unique_constraint(
            "uq_instance_question_id_member_id_issue_round", ["question_id", "member_id", "issue", "round"]
        )
    if is_sqlite:
        op.execute("PRAGMA defer_foreign_keys = OFF")
