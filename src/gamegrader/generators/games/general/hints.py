"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_FILLED_ON_PUBLISHING = Hint(control="hidden")
_NOTATIONS = {
    "words": "Words",
    "number": "A number",
    "count": "A whole number",
    "formula": "A formula",
    "yes-no": "Yes or no",
    "outcome": "Winning or losing",
    "cell": "A cell of a board",
    "heap-move": "A move in a heap game",
    "edge": "An edge of a graph",
    "and-or": "An AND/OR strategy",
    "tree": "A tree of moves",
}
_SHAPES = {
    "one": "One",
    "list": "Several, in order",
    "set": "Several, in any order",
    "labelled": "One for each label",
}
_PARTS = {
    "accept": "Policy",
    "own_words": "In your own words",
    "sources": "Sources",
    "method": "Method",
    "group": "Discussion group",
}
_KINDS = {
    "number": "A number",
    "formula": "A formula",
    "short": "A short answer",
    "choice": "A choice",
    "essay": "An essay, which staff mark",
}
_TYPED = {"is_code": True}
_WITH_VALUES = {"values": "variables"}

HINTS = FormHints(
    {
        "text": Hint("Question", ""),
        "explanation": Hint("Explanation", "Students see it with the solution."),
        "order": _FILLED_ON_PUBLISHING,
        "values": _FILLED_ON_PUBLISHING,
        "choices": Hint(
            "Choices", "Tick the right ones.", "choices", item="choice", settings={"with": ["answer"]}
        ),
        "general.choice:answer": Hint("Right choices", control="hidden"),
        "multiple": Hint("Students choose all that apply", "A partly right answer earns partial credit."),
        "shuffle": Hint("Shuffle the choices for each student", ""),
        "starter": Hint("Starter code", "What students find in their editor."),
        "general.code:answer": Hint("Model program", "Students' results are compared with its results."),
        "tests": Hint(
            "Tests that students see",
            "Each is a call, such as `mex([0, 2])`. Add `== 1` to show its result.",
            item="test",
            settings=_TYPED,
        ),
        "hidden": Hint(
            "Hidden tests",
            "Students do not see these while they can answer.",
            item="hidden test",
            settings=_TYPED,
        ),
        "steps": Hint("Steps allowed for each test", "A line of Python takes about one step.", advanced=True),
        "general.code-blanks:code": Hint("Code with blanks", "Write `____` for each blank.", "code"),
        "general.code-blanks:answer": Hint(
            "Model fills", "One for each blank, in order.", item="fill", settings=_TYPED
        ),
        "general.declaration:text": Hint("Policy", ""),
        "group_limit": Hint("Largest discussion group", "The most classmates that a student may name."),
        "least_words": Hint("Fewest words", "For saying what the policy asks in their own words."),
        "prompts": Hint(
            "Your own wording", "Leave one blank to keep the usual words.", choices=_PARTS, advanced=True
        ),
        "general.essay:answer": Hint("Model answer", "Markers see it, and students see it as the solution."),
        "variables": Hint(
            "Variables", "Each student gets values of their own.", "variables", item="variable"
        ),
        "symbols": Hint(
            "Unknowns",
            "If the answer is a formula, give its unknowns and the values on which it must be right.",
            "variables",
            item="unknown",
            advanced=True,
            settings={"kinds": ["range", "list"]},
        ),
        "constraints": Hint(
            "Conditions",
            "Every student's values meet these, such as `a < b`.",
            item="condition",
            settings=_TYPED,
        ),
        "general.formula:text": Hint(
            "Question",
            "`{{a}}` shows the value of a, and `{{a:3}}` shows it to 3 places.",
            settings=_WITH_VALUES,
        ),
        "general.formula:explanation": Hint(
            "Explanation", "Students see it with the solution.", settings=_WITH_VALUES
        ),
        "general.formula:answer": Hint(
            "Answer", "In terms of the variables, such as `a * b / 2`.", "text", settings=_TYPED
        ),
        "wrong_answers": Hint(
            "Mistakes to recognise", "A student who makes one gets its hint.", item="mistake"
        ),
        "wrong_answers.answer": Hint("Wrong answer", "", "text", settings=_TYPED),
        "wrong_answers.code": Hint(
            "Name in reports", "Small letters, digits and hyphens.", "name", advanced=True
        ),
        "wrong_answers.hint": Hint("Hint", "", "long"),
        "orders": _FILLED_ON_PUBLISHING,
        "general.parts:text": Hint(
            "What the parts are about", "`{{a}}` shows the value of a.", settings=_WITH_VALUES
        ),
        "general.parts:parts": Hint("Parts", "", item="part"),
        "parts.id": Hint("Name", "Later answers can use it."),
        "parts.kind": Hint("Students answer with", "", choices=_KINDS),
        "parts.text": Hint("Question", ""),
        "parts.weight": Hint("Weight", "", advanced=True),
        "parts.choices": Hint(
            "Choices", "They are lettered from A.", item="choice", when={"kind": ["choice"]}
        ),
        "parts.multiple": Hint("Students choose all that apply", "", when={"kind": ["choice"]}),
        "parts.shuffle": Hint("Shuffle the choices for each student", "", when={"kind": ["choice"]}),
        "parts.symbols": Hint(
            "Unknowns",
            "With the values on which the formula must be right.",
            "variables",
            item="unknown",
            when={"kind": ["formula"]},
            settings={"kinds": ["range", "list"]},
        ),
        "parts.notation": Hint("Written as", "", choices=_NOTATIONS, when={"kind": ["short"]}),
        "parts.shape": Hint("How many", "", choices=_SHAPES, when={"kind": ["short"]}),
        "parts.answer": Hint(
            "Answer", "Such as `a * b`. For a choice, `B` or `A if a < b else B`.", "long", settings=_TYPED
        ),
        "parts.also": Hint("Other accepted answers", "", "list", item="answer", when={"kind": ["short"]}),
        "parts.wrong_answers": Hint(
            "Mistakes to recognise", "", item="mistake", advanced=True, when={"kind": ["number", "formula"]}
        ),
        "parts.wrong_answers.answer": Hint("Wrong answer", "", "text", settings=_TYPED),
        "parts.wrong_answers.code": Hint("Name in reports", "", "name", advanced=True),
        "parts.wrong_answers.hint": Hint("Hint", "", "long"),
        "parts.explanation": Hint(
            "Explanation",
            "Students see it with the solution.",
            advanced=True,
            when={"kind": list(_KINDS)[:-1]},
        ),
        "general.order-lines:code": Hint("The lines are code", "They keep their indentation."),
        "lines": Hint(
            "Lines, in the right order",
            "Students get them shuffled.",
            "order",
            item="line",
            settings={"with": ["distractors", "needs", "use_all"]},
        ),
        "use_all": Hint("Tell students that every line is used", control="hidden"),
        "distractors": Hint("Lines that do not belong", control="hidden"),
        "needs": Hint("Lines that must come earlier", control="hidden"),
        "general.short:answer": Hint(
            "Accepted answers", "Write each as a student would type it.", "list", item="answer"
        ),
        "notation": Hint("Students answer with", "", choices=_NOTATIONS),
        "shape": Hint("How many", "", choices=_SHAPES),
        "factor": Hint(
            "Right within a factor of",
            "For “roughly how many”. With 10, an answer of 500 accepts 50 to 5,000. Students are told it.",
            when={"notation": ["number", "count"]},
        ),
        "length": Hint("Length of the list", "Give it only if the question does.", when={"shape": ["list"]}),
        "labels": Hint(
            "Labels",
            "For an edge, these are the graph's nodes.",
            item="label",
            when={"shape": ["labelled"], "notation": ["edge"]},
        ),
        "size": Hint("Board size", "", when={"notation": ["cell", "and-or", "tree"]}),
        "variable": Hint("The formula's variable", "", when={"notation": ["formula"]}),
        "range": Hint(
            "Its values", "The formula must be right on all of them.", "range", when={"notation": ["formula"]}
        ),
    }
)
