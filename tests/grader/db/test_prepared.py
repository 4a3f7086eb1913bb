"""A prepared statement does what SQLAlchemy would have done."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import bindparam, select
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError

from gamegrader.grader.db.database import Glance, open_engines
from gamegrader.grader.db.models import Job
from gamegrader.grader.db.prepared import FEW, Among, Prepared, insert_rows
from gamegrader.grader.support.settings import Settings
from tests.grader.harness.servers import free_port

THEN = datetime(2030, 1, 2, 3, 4, 5, 6, tzinfo=UTC)
JOB = {
    "course_id": 1,
    "kind": "k",
    "subject": "a\0%s",
    "payload": {"é": [1, None]},
    "queue": "q",
    "lapses_at": THEN,
}
JOBS = select(Job.__table__).order_by(Job.id)


@pytest.mark.parametrize("count", [1, FEW, FEW + 1, 50])
def test_rows_keep_their_order_types_and_defaults(empty, clock, count):
    given = [JOB | {"kind": str(number)} for number in range(count)] + [JOB | {"tries": 2}]
    with empty.site.write() as db:
        ids = insert_rows(db, Job, given)
    with empty.site.glance() as db:
        stored = db.execute(JOBS).all()
        assert list(map(tuple, Prepared(JOBS).rows(db))) == stored
    assert [(job.id, job.kind, job.tries) for job in stored] == [
        (its_id, job["kind"], job.get("tries", 0)) for its_id, job in zip(ids, given, strict=True)
    ]
    first = stored[0]
    assert (first.subject, first.payload, first.lapses_at) == ("a\ufffd%s", JOB["payload"], THEN)
    assert (first.status, first.created_at, first.result) == ("queued", datetime.now(UTC), None)


def test_a_list_may_have_any_length(empty):
    named = Prepared(
        select(Job.kind).where(Among(Job.kind, "kinds"), Job.id > bindparam("after")).order_by(Job.id)
    )
    with empty.site.write() as db:
        insert_rows(db, Job, [JOB | {"kind": kind} for kind in ("1", "a'b\",", "2")])
        assert named.column(db, kinds=[], after=0) == []
        assert named.column(db, kinds=["a'b\","], after=0) == ["a'b\","]
        assert named.column(db, kinds=list(map(str, range(100_000))), after=1) == ["2"]


def test_an_error_is_sqlalchemys_and_undoes_the_transaction(empty):
    with pytest.raises(IntegrityError), empty.site.write() as db:
        insert_rows(db, Job, [JOB, JOB | {"course_id": 2}])
    with pytest.raises(DBAPIError), empty.site.read() as db:
        insert_rows(db, Job, [JOB])
    with empty.site.glance() as db:
        assert Prepared(JOBS).rows(db) == []


def test_so_is_a_failure_to_connect(tmp_path):
    engines = open_engines(Settings(home=tmp_path, database_url=f"postgresql://127.0.0.1:{free_port()}/none"))
    with pytest.raises(OperationalError), Glance(engines.glancer) as db:
        Prepared(JOBS).rows(db)
