"""The words and controls for the keys of an assignment and of a question."""

from gamegrader.generators import FormHints, Hint

_RETRY = Hint("Cost of each retry", "Taken from the part's score.", settings={"unit": "%"})
_FEEDBACK = {
    "immediate": "As soon as they answer",
    "after-due": "After it is due",
    "on-release": "When you release them",
}
_SHORT_NAME = "It appears in addresses, exports and commands."
_RUBRIC = {
    "rubric": Hint(
        "Rubric", "Markers tick these items. An item with negative points is a deduction.", item="rubric item"
    ),
    "rubric.id": Hint("Short name", "", "name"),
    "rubric.text": Hint("What the student is told", ""),
    "rubric.points": Hint("Points", ""),
    "rubric_start": Hint(
        "Marking starts from",
        "Automatic is full marks if every item deducts, and otherwise zero.",
        choices={"full": "Full marks"},
    ),
}

ASSIGNMENT = FormHints(
    {
        "slug": Hint("Short name", f"{_SHORT_NAME} Changing it changes which problems students are given."),
        "title": Hint("Title", ""),
        "category": Hint(
            "Category", "Such as Homework. Settings has each category's weight in the course's total."
        ),
        "based_on": Hint(control="hidden"),
        "intro": Hint("Introduction", "Students read it above the list of questions."),
        "mode": Hint(
            "Students answer",
            "On paper, staff enter the answers.",
            choices={"online": "Online", "paper": "On paper"},
        ),
        "opens": Hint("Opens", "If blank, as soon as it is published.", "time", settings={"usual": "09:00"}),
        "due": Hint("Due", "Later answers are late.", "time", settings={"usual": "23:59"}),
        "closes": Hint(
            "Late answers until", "If blank, none are taken.", "time", settings={"usual": "23:59"}
        ),
        "late": Hint("Late penalty", ""),
        "late.per_day": Hint("Lost each day", "Part of a day counts as a day.", settings={"unit": "%"}),
        "late.steps": Hint("Steps", "", item="step"),
        "late.steps.after_hours": Hint("Hours late", ""),
        "late.steps.percent": Hint("Lost from then on", "", settings={"unit": "%"}),
        "window": Hint(
            "Sittings",
            "For sections with times of their own. No marks are shown until the last closes.",
            item="sitting",
        ),
        "window.section": Hint("Section", ""),
        "window.opens": Hint("Opens", "", "time", settings={"usual": "09:00"}),
        "window.due": Hint("Due", "", "time", settings={"usual": "23:59"}),
        "window.closes": Hint("Late answers until", "", "time", settings={"usual": "23:59"}),
        "time_limit": Hint(
            "Time limit",
            "From when a student starts. Their drafts are then submitted.",
            settings={"unit": " minutes", "blank": "None"},
        ),
        "access_code": Hint("Access code", "Students need it to start. Read it out in the room."),
        "shuffle": Hint("Give each student the questions in an order of their own", ""),
        "pool": Hint("Pools", "Each student gets only some of a pool's questions.", item="pool"),
        "pool.id": Hint("Name in reports", "", "name"),
        "pool.pick": Hint("Each student gets", ""),
        "pool.questions": Hint("Its questions", "They must have equal points.", "questions"),
        "attempts": Hint("Attempts at each part", "A part with only a few choices has one."),
        "retry_penalty": _RETRY,
        "feedback": Hint("Students see their marks", "", choices=_FEEDBACK),
        "hide_names": Hint("Hide students' names from markers", ""),
        "secret_number": Hint("Secret number", "It picks a student's version of a question."),
        "secret_number.digits": Hint(
            "Digits of the student id that make it",
            "Counted from the left. With none, the whole id decides.",
            item="digit",
        ),
        "question": Hint("Questions", control="hidden"),
    }
)

QUESTION = FormHints(
    {
        "id": Hint("Short name", _SHORT_NAME),
        "title": Hint("Title", ""),
        "problem": Hint("Type", control="hidden"),
        "points": Hint("Points", ""),
        "bonus": Hint("Bonus: add its points to the score, and not to the total", ""),
        "prompt": Hint("Your own introduction", "Students read it above the problem."),
        "options": Hint("Options", control="hidden"),
        "instance": Hint("Content", control="hidden"),
        "versions": Hint("Versions", control="hidden", item="version"),
        "same_instance_as": Hint("Earlier question", ""),
        "difficulty": Hint(
            "Range of difficulty",
            "On this type's own scale. If blank, the easiest and hardest quarters are left out.",
            settings={"labels": ["Least", "Greatest"]},
        ),
        "parts": Hint("Parts", ""),
        "weights": Hint("Weights", ""),
        "attempts": Hint("Attempts", "", "number"),
        "retry_penalty": _RETRY._replace(settings={"unit": "%", "blank": "As the assignment"}),
        "mastery": Hint(
            "Right answers needed",
            "After each answer, a student sees its solution and gets a new problem.",
            settings={"blank": "No drill"},
        ),
        "exact": Hint("Refuse rounded decimals", ""),
        "tolerance": Hint(
            "Tolerance", "Any number this near the answer is right.", settings={"blank": "None"}
        ),
        "explain": Hint("Reasoning", "Staff mark it, for points on top of the question's."),
        "explain.points": Hint("Points for the reasoning", ""),
        "explain.prompt": Hint("What to explain", "If blank, “Explain your reasoning.”"),
        "gate": Hint("Hold the assignment's grade at 0 until this is complete", ""),
        **_RUBRIC,
        **{f"explain.{name}": hint for name, hint in _RUBRIC.items()},
    }
)
