"""The headings by which a roster, or any other table of a class, names its students."""

from gamegrader.grader.support.tables import heading

IDENTIFIERS = {
    # Best first: a Canvas file has both `SIS User ID` and an `ID` of Canvas's own.
    "student_id": ("studentid", "sisuserid", "idnumber", "orgdefinedid", "studentnumber", "studentno", "id"),
    "email": ("email", "emailaddress"),
    "username": ("username", "sisloginid", "login"),
}


def find_columns(titles: list[str], fields: dict[str, tuple[str, ...]]) -> dict[str, int]:
    headings = list(map(heading, titles))
    present = {field: [name for name in names if name in headings] for field, names in fields.items()}
    return {field: headings.index(names[0]) for field, names in present.items() if names}
