"""Assignments that can be mended, what each edit was based on, and the outbox."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _let_assignments_be_mended()
    _record_what_edits_are_based_on()
    _add_outbox()
    _let_accounts_share_a_login()
    _erase_practice_of_erased_students()


def _let_assignments_be_mended() -> None:
    op.add_column("assignment", sa.Column("withdrawn_at", sa.DateTime()))
    op.add_column("assignment", sa.Column("superseded", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("question", sa.Column("removed_at", sa.DateTime()))
    op.add_column("question", sa.Column("rewordings", sa.JSON(), nullable=False, server_default="[]"))


def _record_what_edits_are_based_on() -> None:
    op.add_column("draft", sa.Column("based_on", sa.Text()))
    # It matches no revision, so publishing an older draft first shows what it would undo.
    op.execute("UPDATE draft SET based_on = 'unknown'")
    op.add_column("draft", sa.Column("base", sa.Text()))
    op.add_column("draft", sa.Column("earlier", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("batch", sa.Column("revision", sa.Text()))
    op.add_column("claim", sa.Column("handouts", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "sent_form",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("location", sa.Text),
        sa.Column("sent_at", sa.DateTime, nullable=False, index=True),
    )


def _add_outbox() -> None:
    op.add_column("credential", sa.Column("sent_to", sa.Text()))
    email = op.create_table(
        "email",
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False, index=True),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("requested_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["member_id"], ["member.id"], name="fk_email_member_id"),
        sa.PrimaryKeyConstraint("member_id", "kind", name="pk_email"),
    )
    # Mail that a job had yet to send moves to the outbox.
    unsent = "FROM job WHERE kind IN ('invite', 'reset') AND status IN ('queued', 'running')"
    jobs = sa.text(f"SELECT kind, payload, created_at {unsent} ORDER BY id")
    place = sa.text("SELECT max(id) FROM member WHERE account_id = :account AND withdrawn_at IS NULL")
    db, rows = op.get_bind(), {}
    for kind, payload, at in db.execute(jobs.columns(payload=sa.JSON, created_at=sa.DateTime)).all():
        row = {"kind": "invitation" if kind == "invite" else kind, "actor": payload.get("actor", "")}
        row |= {"status": "waiting", "tries": 0, "requested_at": at, "updated_at": at, "due_at": at}
        for member in filter(None, payload["members"] if kind == "invite" else [db.scalar(place, payload)]):
            rows[member, kind] = row | {"member_id": member}
    op.bulk_insert(email, list(rows.values()))
    op.execute(f"DELETE {unsent}")


def _let_accounts_share_a_login() -> None:
    # SQLite rebuilds the table, and rows that refer to it are orphans until the new one has its name.
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:
        op.execute("PRAGMA defer_foreign_keys = ON")
    with op.batch_alter_table("account") as account:
        account.add_column(sa.Column("number", sa.Integer(), nullable=False, server_default="0"))
        account.drop_constraint("uq_account_login", type_="unique")
        account.create_unique_constraint("uq_account_login_number", ["login", "number"])
    if is_sqlite:
        op.execute("PRAGMA defer_foreign_keys = OFF")


def _erase_practice_of_erased_students() -> None:
    op.execute(
        "UPDATE job SET kind = 'erased', subject = '', payload = '{}' WHERE kind = 'practice' AND subject IN "
        "(SELECT 'practice of member ' || id FROM member WHERE student_id = 'erased-' || id)"
    )
