from sqlalchemy import select

from gamegrader.grader.batches.marking import split_or_hand_to_staff
from gamegrader.grader.db.models import BatchRow
from tests.grader.harness.doors import QUIZ, ZOE


def test_a_row_that_cannot_be_checked_goes_to_staff_and_keeps_its_hand_marks(quiz):
    sent = [{"student_id": ZOE, "game.value": "7/5", "game.row:points": "50%"}]
    batch = quiz.post("ta", f"{QUIZ}/batches", 202, json={"rows": sent})
    with quiz.site.write() as db:
        split_or_hand_to_staff(db, {"batch": batch["id"], "rows": list(db.scalars(select(BatchRow.id)))})

    (row,) = quiz.get("ta", f"/api/v1/batches/{batch['id']}")["rows"]
    assert {name: (part["status"], part["code"]) for name, part in row["parts"].items()} == {
        "game.value": ("review", "not-checked"),
        "game.row": ("partial", "by-hand"),
    }
    assert len(quiz.get("ta", f"{QUIZ}/marking")["items"]) == 1
