from apiflask import APIBlueprint, FileSchema
from flask import Response
from pydantic import BaseModel, Field

from gamegrader.grader.api.access import caller, route
from gamegrader.grader.api.conventions import Page, Paging, file_body, once, page_of, takes
from gamegrader.grader.api.description import BINARY, gives
from gamegrader.grader.db.models import EVERYONE, INSTRUCTORS, STAFF, STUDENTS
from gamegrader.grader.files import service
from gamegrader.grader.files.service import FileView
from gamegrader.grader.http import files
from gamegrader.grader.http.context import site

blueprint = APIBlueprint("files", __name__)


class FileName(BaseModel, extra="forbid"):
    name: str = Field(description="What assignment files call it, such as board.png.")


class FilesPage(Page):
    items: list[FileView]


@route(blueprint, "POST", "/courses/<course>/uploads", STUDENTS)
@blueprint.output(FileView, status_code=201)
@takes(dict.fromkeys(service.UPLOAD_TYPES, BINARY))
def upload() -> Response:
    """Upload a photo or a PDF of up to 15 MB. It is handed in when a submission names it."""
    who, data = caller(), file_body()
    return once(
        201, lambda db: FileView.model_validate(service.upload(db, who.course, who.student(db), data))
    )


@route(blueprint, "POST", "/courses/<course>/files", INSTRUCTORS)
@blueprint.input(FileName, location="query")
@blueprint.output(FileView, status_code=201)
@takes({service.UNKNOWN: BINARY})
def add(query_data: FileName) -> Response:
    """Store an image or another file for assignments to name."""
    who, data = caller(), file_body()
    return once(
        201, lambda db: FileView.model_validate(service.add(db, who.course, who.name, query_data.name, data))
    )


@route(blueprint, "GET", "/courses/<course>/files", STAFF)
@blueprint.input(Paging, location="query")
@blueprint.output(FilesPage)
def listing(query_data: Paging) -> FilesPage:
    """List the course's own files."""
    with site().read() as db:
        found, paged = page_of(list(service.named(db, caller().course).values()), query_data)
        return FilesPage(items=[FileView.model_validate(stored) for stored in found], **paged)


@route(blueprint, "GET", "/courses/<course>/files/<digest>", EVERYONE)
@blueprint.output(FileSchema(), content_type=service.UNKNOWN)
@gives(*service.EXTENSIONS)
def read(digest: str) -> Response:
    """Fetch a file of the course, or an upload."""
    return files.respond(caller(), digest)
