"""Links with which a learning platform registers itself."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "lti_registration_link",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("busy_until", sa.DateTime()),
        sa.Column("platform_id", sa.Integer()),
        sa.Column("request_digest", sa.Text()),
        sa.ForeignKeyConstraint(
            ["platform_id"],
            ["lti_platform.id"],
            name="fk_lti_registration_link_platform_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("digest", name="pk_lti_registration_link"),
    )
