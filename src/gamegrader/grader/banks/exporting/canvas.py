"""A bank as a QTI 1.2 package for Canvas: a quiz with a group of variants for each part."""

import io
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.etree.ElementTree import Element

from gamegrader.grader.banks.exporting.bank import Asked, Bank, Group, Item
from gamegrader.grader.banks.exporting.boxes import ChoiceBox, NumberBox, Rules, TickBoxes, digits
from gamegrader.grader.banks.exporting.markup import FILE, add, as_xml

# It replaces a text of over 16 KiB with an apology, and the addresses of files grow on the way in.
RULES = Rules("Canvas", has_several_boxes=False, sets_credit=False, places=4, longest_text=15_000)
ENDING = ".zip"

_FOLDER, _RESPONSE, _SOLUTION = "gamegrader", "response1", "general_fb"


def write(bank: Bank) -> bytes:
    ident = f"g{bank.identity}"
    quiz = as_xml(_quiz(bank, ident))
    files = {f"{_FOLDER}/{name}": data for name, data in bank.markup.files.items() if name.encode() in quiz}
    contents = {
        "imsmanifest.xml": as_xml(_manifest(ident, list(files))),
        f"{ident}/{ident}.xml": quiz,
        **files,
    }
    with zipfile.ZipFile(package := io.BytesIO(), "w") as archive:
        for name, data in contents.items():
            # With no date, so that one seed gives one file.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return package.getvalue()


def _manifest(ident: str, files: list[str]) -> Element:
    manifest = Element("manifest", identifier=f"{ident}m", xmlns="http://www.imsglobal.org/xsd/imscp_v1p1")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    add(
        add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2"),
        "file",
        href=f"{ident}/{ident}.xml",
    )
    for number, path in enumerate(files):
        add(
            add(resources, "resource", identifier=f"{ident}f{number}", type="webcontent", href=path),
            "file",
            href=path,
        )
    return manifest


def _quiz(bank: Bank, ident: str) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    quiz = add(root, "assessment", ident=ident, title=bank.file.settings["title"])
    section = add(quiz, "section", ident="root_section")
    if bank.intro:
        _start_item(
            add(section, "item", ident=f"{ident}i", title="Introduction"), "text_only", "0", bank.intro
        )
    for number, group in enumerate(bank.groups):
        _group(add(section, "section", ident=f"{ident}g{number}", title=group.name), group)
    return root


def _group(section: Element, group: Group) -> None:
    selection, points = add(section, "selection_ordering/selection"), _decimal(group.points)
    add(selection, "selection_number", 1)
    add(selection, "selection_extension/points_per_item", points)
    for number, item in enumerate(group.items, 1):
        # Students can see a question's title, so it does not say which variant they have.
        _item(add(section, "item", ident=f"{section.get('ident')}v{number}", title=group.name), item, points)


def _item(element: Element, item: Item, points: str) -> None:
    [(_, box)] = (box for piece in item.content if isinstance(piece, Asked) for box in piece.form.boxes)
    kind = {NumberBox: "numerical", ChoiceBox: "multiple_choice", TickBoxes: "multiple_answers"}[type(box)]
    presentation = _start_item(
        element, kind, points, "\n".join(p for p in item.content if isinstance(p, str))
    )
    marking = add(element, "resprocessing")
    add(marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    add(always := add(marking, "respcondition", **{"continue": "Yes"}), "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid=_SOLUTION)
    if isinstance(box, NumberBox):
        _number(presentation, marking, box)
    elif isinstance(box, ChoiceBox):
        for option, ident in _options(presentation, list(box.percents), "Single").items():
            if box.percents[option]:
                add(_full_marks(marking), "varequal", ident, respident=_RESPONSE)
    else:
        every = add(_full_marks(marking), "and")
        for option, ident in _options(presentation, list(box.options), "Multiple").items():
            add(every, "varequal" if option in box.right else "not/varequal", ident, respident=_RESPONSE)
    _html(add(add(element, "itemfeedback", ident=_SOLUTION), "flow_mat"), item.solution)


def _start_item(element: Element, kind: str, points: str, html: str) -> Element:
    """Returns its presentation."""
    metadata = add(element, "itemmetadata/qtimetadata")
    for label, entry in (("question_type", f"{kind}_question"), ("points_possible", points)):
        add(field := add(metadata, "qtimetadatafield"), "fieldlabel", label)
        add(field, "fieldentry", entry)
    _html(presentation := add(element, "presentation"), html)
    return presentation


def _number(presentation: Element, marking: Element, box: NumberBox) -> None:
    response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    for low, high in box.ranges:
        condition = _full_marks(marking)
        if low + high == 2 * box.key or low == high:
            # Canvas's form for a value with a margin. Any other is a range.
            add(either := add(condition, "or"), "varequal", digits((low + high) / 2), respident=_RESPONSE)
            condition = add(either, "and")
        add(condition, "vargte", digits(low), respident=_RESPONSE)
        add(condition, "varlte", digits(high), respident=_RESPONSE)


def _options(presentation: Element, options: list[str], cardinality: str) -> dict[str, str]:
    """Returns the identifier of each."""
    choices = add(
        add(presentation, "response_lid", ident=_RESPONSE, rcardinality=cardinality), "render_choice"
    )
    idents = {option: str(number) for number, option in enumerate(options, 1001)}
    for option, ident in idents.items():
        add(add(choices, "response_label", ident=ident), "material/mattext", option, texttype="text/plain")
    return idents


def _full_marks(marking: Element) -> Element:
    """Returns the place for its condition."""
    condition = add(rule := add(marking, "respcondition", **{"continue": "No"}), "conditionvar")
    add(rule, "setvar", 100, action="Set", varname="SCORE")
    return condition


def _html(parent: Element, html: str) -> None:
    html = html.replace(FILE, f'="{_FOLDER}/')
    add(parent, "material/mattext", f"<div>{html}</div>", texttype="text/html")


def _decimal(points: Fraction) -> str:
    return digits(round(Decimal(points.numerator) / points.denominator, 4))
