"""The grades of `test_histories`, worked out again from the stored rows with none of the service's code."""

import json
from datetime import datetime, timedelta
from fractions import Fraction
from math import ceil

from sqlalchemy import text

DUE, CLOSES = datetime.fromisoformat("2030-01-10 07:00"), datetime.fromisoformat("2030-01-13 07:00")
POINTS = {"game": 3, "mc": 2, "why": 5}
READERS = dict.fromkeys(("details", "data", "items"), json.loads) | {"received_at": datetime.fromisoformat}
RUBRIC = {"steal": 3, "draw": 2, "vague": -1}


def recompute(db, slug, student_id):
    def rows(query, **values):
        found = [dict(row) for row in db.execute(text(query), values).mappings()]
        for row in found:
            row |= {name: read(row[name]) for name, read in READERS.items() if isinstance(row.get(name), str)}
        return found

    (member,) = rows("SELECT id FROM member WHERE student_id = :id", id=student_id)
    every_action = rows(
        "SELECT action.* FROM action JOIN assignment a ON a.id = assignment_id WHERE a.slug = :s", s=slug
    )
    undone = {action["id"] for action in every_action if action["undone_at"]}
    actions = [a for a in every_action if a["id"] not in undone and a["member_id"] in (None, member["id"])]
    actions.sort(key=lambda action: action["id"])

    def latest(kind, question=None):
        found = [
            a
            for a in actions
            if a["kind"] == kind and a["question_id"] in (None, question and question["id"])
        ]
        return [action["details"] for action in found]

    def extended(name, usual):
        given = [datetime.fromisoformat(details[name]) for details in latest("extend") if details[name]]
        extra = rows("SELECT extra_days FROM accommodation WHERE member_id = :id", id=member["id"])
        usual += timedelta(days=sum(row["extra_days"] for row in extra))
        return max([usual, *(moment.replace(tzinfo=None) for moment in given)])

    def kept_for_lateness(at):
        if at is None or at <= extended("due", DUE):
            return 1
        days = ceil((at - extended("due", DUE)) / timedelta(days=1))
        return 0 if at > extended("closes", CLOSES) else 1 - Fraction(days, 10)

    def raw_score(question, instance, answer):
        """None while it awaits a marker."""
        marks = rows("SELECT * FROM mark WHERE answer_id = :id", id=answer["id"])
        corrections = [a for a in actions if a["kind"] == "correct-key"]

        def is_right(keys):
            key = [instance["data"], *(one["details"]["key"] for one in keys)][-1]
            return instance["data"]["order"]["ABC".index(answer["raw"])] in key["answer"]

        if question["slug"] == "game":
            return answer["raw"] == "7/5"
        if question["slug"] == "mc":
            live = [mark for mark in marks if mark["action_id"] not in undone]
            sparing = [a["id"] for a in actions if a["details"].get("never_lower")]
            floors = []
            for action_id in {mark["action_id"] for mark in live} & set(sparing):
                keys = [one for one in corrections if one["id"] < action_id]
                met = {mark["key_id"] for mark in live if (mark["action_id"] or 0) < action_id}
                floors.append((keys[-1]["id"] if keys else None) in met and is_right(keys))
            return any([is_right(corrections), *floors])
        query = "SELECT * FROM hand_mark WHERE identity = :identity AND question_id = :question ORDER BY id"
        if not (by_hand := rows(query, identity=answer["identity"], question=question["id"])):
            return None
        rubric = RUBRIC | {edit["id"]: Fraction(edit["points"]) for edit in latest("rubric-item", question)}
        return min(max(Fraction(sum(rubric[item] for item in by_hand[-1]["items"]), 5), 0), 1)

    def score(question):
        """The score or None if there is no work, and whether an unmarked essay could raise it."""
        issued = rows(
            "SELECT * FROM instance WHERE question_id = :q AND member_id = :m",
            q=question["id"],
            m=member["id"],
        )
        instance = max((one for one in issued if one["issue"] not in undone), key=lambda one: one["issue"])
        since = [a for a in actions if a["question_id"] == question["id"] and a["id"] > instance["issue"]]
        if overrides := [a["details"]["score"] for a in since if a["kind"] == "override"]:
            return Fraction(overrides[-1]), False
        if any(a["kind"] == "full-credit" for a in since):
            return 1, False
        answers = rows(
            "SELECT answer.*, batch_id, received_at FROM answer JOIN submission s ON s.id = submission_id "
            "WHERE instance_id = :id AND handling IN ('charged', 'free', 'entered') ORDER BY answer.id",
            id=instance["id"],
        )
        if batches := [answer["batch_id"] for answer in answers if answer["batch_id"]]:
            answers = [answer for answer in answers if answer["batch_id"] == max(batches)]
        through = max([0, *(details["through"] for details in latest("refund-attempts", question))])
        scores, hopes = [], []
        for answer in answers:
            retries = sum(through < other["id"] < answer["id"] for other in answers)
            kept = kept_for_lateness(answer["received_at"])
            kept *= 1 if batches or question["slug"] == "why" else max(1 - Fraction(retries, 4), 0)
            earned = raw_score(question, instance, answer)
            scores.append(kept * (earned or 0))
            hopes += [kept] * (earned is None)
            if earned is not None and question["slug"] == "why":
                # A marked essay replaces unmarked drafts that were no earlier.
                hopes = [hope for hope in hopes if hope != kept]
        return max(scores, default=None), any(hope > max(scores) for hope in hopes)

    if latest("excuse"):
        return "excused"
    questions = rows(
        "SELECT q.* FROM question q JOIN assignment a ON a.id = assignment_id WHERE a.slug = :s", s=slug
    )
    scored = {question["slug"]: score(question) for question in questions if not latest("drop", question)}
    if any(awaits for _, awaits in scored.values()):
        return "awaiting staff"
    if all(share is None for share, _ in scored.values()):
        return "missing"
    earned = sum(POINTS[name] * (share or 0) for name, (share, _) in scored.items())
    return earned * Fraction(10, sum(POINTS[name] for name in scored))
