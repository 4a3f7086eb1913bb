"""Reading files and marks, and what can be shaded."""

import io
import struct
import zipfile
import zlib
from dataclasses import replace
from random import Random

import pytest
from PIL import Image, ImageFilter

from gamegrader.generators import registry
from gamegrader.generators.conformance.samples import Sampler
from gamegrader.generators.marking import mark, model_answer
from gamegrader.generators.notation.shading import Shading, Unclear, fraction, whole_number
from gamegrader.grader.paper import bubbles
from gamegrader.grader.scanning import files, reading, shapes, straightening
from gamegrader.grader.scanning.pages import PIXELS, BadSheet, Sheet
from tests.grader.harness import paper_simulator
from tests.grader.harness.doors import ZOE
from tests.grader.harness.exam_papers import CAREFUL

one_mode = pytest.mark.parametrize("mode", ["default"], indirect=True)


@pytest.mark.parametrize("kind", registry.built_in(), ids=lambda kind: kind.name)
def test_a_key_that_is_shaded_gets_full_marks_and_bubbles_keep_apart(kind):
    problem = Sampler(kind).draw(1)
    for name in problem.part_weights():
        notation, key = problem.ask(name).notation, model_answer(problem, name)
        if not (shading := notation.shading(problem.statement())):
            continue
        picks, grid = bubbles.picks_for(notation, shading, key), bubbles.Grid(shading)
        assert picks or shading.kind == "number"
        assert not picks or mark(problem, name, {name: shading.text(picks)}).score == 1
        points = [point for group in grid.bubbles for point in group.values()]
        assert all(3 < x < bubbles.WIDTH - 3 and 3 < y < grid.height - 3 for x, y in points)
        gaps = [abs(complex(*a) - complex(*b)) for n, a in enumerate(points) for b in points[:n]]
        assert min(gaps) > bubbles.PITCH - 0.01


@pytest.mark.parametrize("text", ["0", "-7", "12345/54321", "-3/4", "0.636", ".5"])
def test_a_number_is_read_as_it_was_shaded(text):
    assert fraction().text(fraction().picks([text])) == text


@pytest.mark.parametrize(
    ("shading", "picks"),
    [
        (whole_number(), [["-"], [], [], [], []]),
        (whole_number(), [[], ["1"], [], ["5"], []]),
        (whole_number(), [[], ["1", "2"], [], [], []]),
        (fraction(1), [[], [], ["2"]]),
        (fraction(2), [[], ["."], ["5"], ["2"], []]),
        (Shading("several", [["A", "none"]], none="none"), [["A", "none"]]),
        (Shading("each", ["PN", "PN"], "01", ["", ", ", ""]), [["P"], []]),
    ],
)
def test_shading_that_is_no_answer_goes_to_a_person(shading, picks):
    with pytest.raises(Unclear):
        shading.text(picks)


@pytest.mark.parametrize(
    ("habit", "states"),
    [
        ("neat", {"SHADED"}),
        ("partial", {"SHADED", "TICKED"}),
        ("tick", {"TICKED"}),
        ("cross", {"CROSSED"}),
        ("slash", set()),
    ],
)
def test_a_light_mark_is_never_taken_for_another_kind(habit, states):
    read, centre = set(), 10 * PIXELS
    for seed in range(100):
        page = Image.new("L", (20 * paper_simulator.PIXELS,) * 2, 255)
        paper_simulator.Hand(Random(seed), CAREFUL).mark(page, 10, 10, habit, darkness=0.36 + seed / 500)
        ink = straightening.ink(page.filter(ImageFilter.GaussianBlur(0.8)).resize((2 * centre,) * 2))
        around = slice(centre - shapes.REACH, centre + shapes.REACH + 1)
        read.add(shapes.state_of(ink[around, around]).name)
    assert read - {"SMUDGED", "UNSURE"} == states


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def zipped(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def enormous():
    small = saved(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", 9000, 9000) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def encrypted():
    """Its password is not the empty one, which a reader tries."""
    keys = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O <%s> /U <%s> >> /ID [<01> <01>] " % (
        b"11" * 32,
        b"22" * 32,
    )
    before, root, after = saved(Image.new("L", (8, 8)), "PDF").rpartition(b"/Root")
    return before + keys + root + after


@one_mode
def test_each_kind_of_file_is_read_alike(exam, games):
    cover, page, *_ = exam.filled(ZOE, mc="B", total="-3/4")
    sideways, deep = (
        page.rotate(90, expand=True),
        page.convert("I").point(lambda level: level * 257).convert("I;16"),
    )
    given = {
        "a.jpg": saved(sideways.convert("RGB"), "JPEG"),
        "b.png": saved(deep, "PNG", compress_level=1),
        "c.heic": saved(
            page.convert("RGB").reduce(2).resize((1240, 1754)), "HEIF", enc_params={"preset": "ultrafast"}
        ),
        "d.tif": saved(
            cover.convert("1"), "TIFF", save_all=True, append_images=[page.convert("1")], compression="group4"
        ),
        "e.pdf": saved(page, "PDF"),
        "__MACOSX/._a.jpg": b"clutter",
    }
    sheets = list(files.sheets(io.BytesIO(zipped(**given)), "all.zip"))
    assert [sheet.origin for sheet in sheets][2:5] == [
        "all.zip/c.heic",
        "all.zip/d.tif, page 1",
        "all.zip/d.tif, page 2",
    ]
    read = [reading.read_sheet(games.site, 1, sheet) for sheet in sheets]
    assert [each.number for each in read] == [2, 2, 2, 1, 2, 2]
    texts = [[one.get("text") for one in each.readings.values()][:2] for each in read if each.readings]
    assert texts == [["B", "-3/4"]] * 5


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"", "not a PDF"),
        (lambda: b"student_id,nim", "not a PDF"),
        (lambda: b"%PDF-1.4\nand no more", "damaged"),
        (lambda: saved(Image.effect_noise((300, 300), 50), "JPEG")[:2000], "damaged"),
        (encrypted, "encrypted"),
        (enormous, "too large"),
        (lambda: zipped(a=b"")[:30], "damaged"),
        (lambda: zipped(inner=zipped(a=b"x")), "not a PDF"),
        (lambda: zipped(zeros=bytes(50 * 2**20)), "too large once unpacked"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(data, cause):
    (sheet,) = files.sheets(io.BytesIO(data()), "scan")
    bad = sheet if isinstance(sheet, BadSheet) else reading.read_sheet(None, 1, sheet)
    assert bad.origin.startswith("scan") and cause in bad.cause


@one_mode
@pytest.mark.slow
def test_no_habit_and_no_machine_gives_a_wrong_reading(exam, games):
    paper, outcomes = exam.paper(ZOE), []
    for seed, habit in enumerate(["neat", "light", "partial", "tick", "cross"] * 2):
        world = replace(CAREFUL, habits=((habit, 1),), changes_mind=0.4, stray=0.1, fold=0.3, streak=0.5)
        hand, rng = paper_simulator.Hand(Random(seed), world), Random(seed)
        shadings = {
            c: Shading(**area["shading"]) for c, area in paper.layout["areas"].items() if "shading" in area
        }
        picks = {column: paper_simulator.some_picks(shading, rng) for column, shading in shadings.items()}
        page = hand.fill_in(paper.pdf, paper.layout, 2, picks | {"steps.times": "7k"})
        for machine, _ in world.machines:
            data = paper_simulator.scanned(page, rng, world, machine)[1]
            read = reading.read_sheet(games.site, 1, Sheet("", "", data)).readings
            assert "doubt" in read["steps.times"]
            outcomes += [(read[c].get("text"), shading.text(picks[c])) for c, shading in shadings.items()]
    assert all(text in (None, meant) for text, meant in outcomes)
    assert sum(text == meant for text, meant in outcomes) > len(outcomes) / 2
