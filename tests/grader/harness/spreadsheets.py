"""Workbooks and PDFs as their users meet them."""

import io
import subprocess

import openpyxl
import pypdfium2

from tests.grader.harness.servers import find_program


def workbook(*rows, formats=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, form in (formats or {}).items():
        book.active[place].number_format = form
    return saved(book)


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def cells(data):
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(io.BytesIO(data)).active]


def saved_by_libreoffice(path, kind):
    folder = path.parent / f"saved-{kind.partition(':')[0]}"
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [find_program("soffice"), profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    (file,) = folder.iterdir()
    return file


def pages(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def is_grey(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        pictures = [page.render(scale=0.5).to_numpy()[:, :, :3].copy() for page in document]
    return all((picture == picture[:, :, :1]).all() for picture in pictures)
