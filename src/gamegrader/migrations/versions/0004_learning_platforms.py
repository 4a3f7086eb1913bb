"""Learning platforms, their courses and people, and the grades sent to them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "lti_key",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("private_pem", sa.Text(), nullable=False),
        sa.Column("public_pem", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_lti_key"),
    )
    op.create_table(
        "lti_nonce",
        sa.Column("nonce", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("nonce", name="pk_lti_nonce"),
    )
    op.create_index("ix_lti_nonce_at", "lti_nonce", ["at"])
    op.create_table(
        "lti_platform",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("client_id", sa.Text(), nullable=False),
        sa.Column("deployments", sa.JSON(), nullable=False),
        sa.Column("auth_url", sa.Text(), nullable=False),
        sa.Column("token_url", sa.Text(), nullable=False),
        sa.Column("keys_url", sa.Text(), nullable=False),
        sa.Column("keys", sa.JSON(), nullable=False),
        sa.Column("keys_asked_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="pk_lti_platform"),
        sa.UniqueConstraint("issuer", "client_id", name="uq_lti_platform_issuer_client_id"),
    )
    op.create_table(
        "lti_link",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("platform_id", sa.Integer(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("services", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["course.id"], name="fk_lti_link_course_id"),
        sa.ForeignKeyConstraint(["platform_id"], ["lti_platform.id"], name="fk_lti_link_platform_id"),
        sa.PrimaryKeyConstraint("id", name="pk_lti_link"),
        sa.UniqueConstraint("course_id", name="uq_lti_link_course_id"),
        sa.UniqueConstraint("platform_id", "context", name="uq_lti_link_platform_id_context"),
    )
    op.create_table(
        "lti_column",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("link_id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("may_create", sa.Boolean(), nullable=False),
        sa.Column("look_at", sa.DateTime(), nullable=False),
        sa.Column("rests_until", sa.DateTime(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name="fk_lti_column_assignment_id"),
        sa.ForeignKeyConstraint(
            ["link_id"], ["lti_link.id"], name="fk_lti_column_link_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_lti_column"),
        sa.UniqueConstraint("assignment_id", name="uq_lti_column_assignment_id"),
    )
    op.create_table(
        "lti_identity",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("link_id", sa.Integer(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("member_id", sa.Integer()),
        sa.Column("doubt", sa.JSON()),
        sa.ForeignKeyConstraint(
            ["link_id"], ["lti_link.id"], name="fk_lti_identity_link_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_lti_identity_member_id"),
        sa.PrimaryKeyConstraint("id", name="pk_lti_identity"),
        sa.UniqueConstraint("link_id", "subject", name="uq_lti_identity_link_id_subject"),
        sa.UniqueConstraint("member_id", name="uq_lti_identity_member_id"),
    )
    op.create_table(
        "lti_notice",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("column_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["column_id"], ["lti_column.id"], name="fk_lti_notice_column_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_lti_notice"),
    )
    op.create_index("ix_lti_notice_column_id", "lti_notice", ["column_id"])
    op.create_table(
        "lti_score",
        sa.Column("column_id", sa.Integer(), nullable=False),
        sa.Column("identity_id", sa.Integer(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("sent", sa.JSON()),
        sa.Column("sent_at", sa.DateTime()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("retry_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["column_id"], ["lti_column.id"], name="fk_lti_score_column_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["identity_id"], ["lti_identity.id"], name="fk_lti_score_identity_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("column_id", "identity_id", name="pk_lti_score"),
    )
