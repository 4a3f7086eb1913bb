"""What a student wrote for staff to read, as a document."""

from gamegrader.generators.documents.blocks import Document


def written_answer(text: str) -> Document:
    """An essay, a comment or an appeal, with its maths typeset."""
    return [text]
