"""What is served under /static: our own files, widgets' files from plug-ins, and the gallery's pictures."""

from flask import Response, current_app, request, send_file

from gamegrader.generators.documents import to_svg
from gamegrader.grader.web import gallery, widgets


def serve(filename: str) -> Response:
    folder, _, name = filename.partition("/")
    if folder == "widgets" and name in widgets.files():
        return send_file(widgets.files()[name])
    problem = name.removesuffix(".svg")
    if folder == "gallery" and (figure := gallery.entry(problem).pictures.get(problem)):
        picture = Response(to_svg(figure), mimetype="image/svg+xml", headers={"Cache-Control": "no-cache"})
        picture.add_etag()
        picture.make_conditional(request)
        return picture
    return current_app.send_static_file(filename)
