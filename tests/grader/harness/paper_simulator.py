"""Invented students who fill in printed papers, and the machines that scan them. Lengths are millimetres."""

import io
from dataclasses import dataclass
from math import cos, pi, sin
from random import Random

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from gamegrader.generators.notation import Shading

PIXELS, FINE = 8, 3


@dataclass(frozen=True)
class World:
    """How students and machines vary. Each pair is a range, and each other number a chance."""

    habits: tuple = (("neat", 86), ("light", 5), ("partial", 4), ("tick", 2.5), ("cross", 2.5))
    pen: float = 0.2
    pencil: tuple = (0.5, 0.8)
    light: tuple = (0.3, 0.5)
    residue: tuple = (0.04, 0.22)
    """What an eraser leaves, as a share of the pencil's darkness."""
    changes_mind: float = 0.03
    crosses_out: float = 0.1
    """For a change of mind in pencil. In pen it is always crossed out."""
    rules_out: float = 0.01
    """Of crossing some of the options that do not apply, beside marking those that do."""
    stray: float = 0.005
    blank: float = 0.04
    machines: tuple = (("grey copier", 5), ("black-and-white copier", 3), ("phone", 2))
    dpi: tuple = (150, 200)
    skew: float = 2
    scale: tuple = (0.96, 1.02)
    blur: tuple = (0.03, 0.13)
    threshold: tuple = (0.55, 0.72)
    perspective: float = 0.04
    shadow: tuple = (0.1, 0.4)
    streak: float = 0.15
    fold: float = 0.04


TUNED_ON = World()
HELD_OUT = World(
    pencil=(0.45, 0.85),
    light=(0.27, 0.48),
    residue=(0.03, 0.25),
    dpi=(150, 180, 240),
    skew=3,
    scale=(0.94, 1.03),
    blur=(0.04, 0.15),
    threshold=(0.52, 0.75),
    perspective=0.055,
    shadow=(0.15, 0.5),
    streak=0.2,
    fold=0.06,
)


def _pick(rng, weighted):
    return rng.choices(*zip(*weighted, strict=True))[0]


class Hand:
    """One student's way with a pencil or a pen."""

    def __init__(self, rng, world):
        self.rng, self.world, self.habit = rng, world, _pick(rng, world.habits)
        self.untidy = set()
        """The columns in which they have crossed something out, or drawn a stray line."""
        self.has_pen = self.habit != "light" and rng.random() < world.pen
        self.darkness = rng.uniform(
            *((0.75, 0.95) if self.has_pen else world.light if self.habit == "light" else world.pencil)
        )

    def fill_in(self, pdf, layout, number, answers):
        """The page, with each of `answers`: the picks for bubbles, or text for a box."""
        with pypdfium2.PdfDocument(pdf) as document:
            page = document[number - 1].render(scale=PIXELS * 25.4 / 72, grayscale=True).to_pil().copy()
        for column, area in layout["areas"].items():
            on, left, top = area["place"]
            if on == number and isinstance(answer := answers[column], str):
                # Beside a grid of digits, this is in its box.
                self._write(page, left + (143 if "bubbles" in area else 8), top + 11, answer)
            elif on == number and self._shade(page, left, top, area, answer):
                self.untidy.add(column)
        return page

    def _shade(self, page, left, top, area, picks):
        """Returns whether it was left untidy."""
        is_untidy, rng, groups = False, self.rng, Shading(**area["shading"]).groups
        places = [
            (option in chosen, left + x, top + y)
            for options, chosen, points in zip(groups, picks, area["bubbles"], strict=True)
            for option, (x, y) in zip(options, points, strict=True)
        ]
        others = [place[1:] for place in places if not place[0]]
        if others and rng.random() < self.world.changes_mind:
            x, y = rng.choice(others)
            if is_untidy := self.has_pen or rng.random() < self.world.crosses_out:
                self.mark(page, x, y, "neat")
                self._strokes(page, x, y, self._cross(rng.uniform(2.9, 3.6)), self.darkness)
            else:
                self.mark(page, x, y, "neat", self.darkness * rng.uniform(*self.world.residue), smear=0.4)
        for is_chosen, x, y in places:
            if is_chosen:
                self.mark(page, x, y, self.habit)
        if (
            area["shading"]["kind"] == "several"
            and any(picks)
            and self.habit != "cross"
            and rng.random() < self.world.rules_out
        ):
            is_untidy = True
            for x, y in rng.sample(others, min(len(others), rng.randint(1, 3))):
                self.mark(page, x, y, "cross")
        if rng.random() < self.world.stray:
            is_untidy, angle, length = True, rng.uniform(0, pi), rng.uniform(1, 7)
            line = [(-length * cos(angle), -length * sin(angle)), (length * cos(angle), length * sin(angle))]
            self._strokes(
                page,
                left + rng.uniform(8, 160),
                top + rng.uniform(4, area["height"] - 4),
                [line],
                self.darkness,
            )
        return is_untidy

    def mark(self, page, x, y, habit, darkness=None, smear=0.0):
        rng = self.rng
        darkness = darkness or min(self.darkness * rng.uniform(0.85, 1.15), 0.97)
        x, y, size = x + rng.gauss(0, 0.13), y + rng.gauss(0, 0.13), rng.uniform(1.65, 2.1)
        if habit == "cross":
            lines = self._cross(rng.uniform(1.4, 2))
        elif habit == "slash":
            lines = self._cross(rng.uniform(1, 2))[:1]
        elif habit == "tick":
            lines = [[(-1.3, -0.1), (-0.3, 1.1), (rng.uniform(1.2, 2), -rng.uniform(1.3, 2.2))]]
        else:
            # To and fro across the bubble.
            turn, rows = (
                rng.uniform(0, pi),
                np.arange(-size + 0.15, size * (rng.uniform(0, 0.5) if habit == "partial" else 1), 0.17),
            )
            points = [
                ((-1) ** n * (size**2 - row**2) ** 0.5 * rng.uniform(0.85, 1), row)
                for n, row in enumerate(rows)
            ]
            lines = [[(u * cos(turn) - v * sin(turn), u * sin(turn) + v * cos(turn)) for u, v in points]]
        self._strokes(page, x, y, lines, darkness, smear)

    def _cross(self, reach):
        return [
            [(-reach, -side * reach), (reach * self.rng.uniform(0.9, 1.1), side * reach)] for side in (1, -1)
        ]

    def _strokes(self, page, x, y, lines, darkness, smear=0.0):
        side, scale = 16 * PIXELS, PIXELS * FINE
        draw = ImageDraw.Draw(mask := Image.new("L", (side * FINE,) * 2))
        for line in lines:
            points = [((u + 8) * scale, (v + 8) * scale) for u, v in line]
            draw.line(points, 255, round(self.rng.uniform(0.4, 0.6) * scale), "curve")
        self._ink(
            page, mask.reduce(FINE).filter(ImageFilter.GaussianBlur(smear * PIXELS)), x - 8, y - 8, darkness
        )

    def _write(self, page, x, y, text):
        mask = Image.new("L", (150 * PIXELS, 7 * PIXELS))
        ImageDraw.Draw(mask).text(
            (0, 0), " ".join(text.split())[:70], 255, ImageFont.load_default(4.5 * PIXELS)
        )
        self._ink(page, mask, x, y - 1.5, self.darkness)

    def _ink(self, page, mask, x, y, darkness):
        left, top = round(x * PIXELS), round(y * PIXELS)
        under = np.asarray(page.crop((left, top, left + mask.width, top + mask.height)), np.float32)
        grain = np.random.default_rng(self.rng.getrandbits(32)).normal(
            1, 0.08 if self.has_pen else 0.25, under.shape
        )
        inked = under * (1 - (np.asarray(mask) / 255 * darkness * grain).clip(0, 1))
        page.paste(Image.fromarray(inked.astype(np.uint8)), (left, top))


def scanned(page, rng, world, machine=None):
    """The machine's name, and the file that it makes of a page: a JPEG, or a PNG in black and white."""
    machine, noise = machine or _pick(rng, world.machines), np.random.default_rng(rng.getrandbits(32))
    page, is_phone = page.rotate(180 * rng.randrange(2)), machine == "phone"
    if rng.random() < world.fold:
        a, b = (rng.uniform(12, 42) * PIXELS for _ in "ab")
        ImageDraw.Draw(page).polygon([(0, 0), (a, 0), (a * 0.95, b * 0.95), (0, b)], 238, 150, 2)
    zoom = rng.choice(world.dpi) / 25.4 / PIXELS * (1.25 if is_phone else 1)
    size = round(page.width * zoom), round(page.height * zoom)
    image = page.transform(
        size,
        Image.Transform.PERSPECTIVE,
        _pose(page.size, size, rng, world, is_phone),
        Image.Resampling.BILINEAR,
        fillcolor=90 if is_phone else 255,
    )
    pixels = np.asarray(
        image.filter(ImageFilter.GaussianBlur(rng.uniform(*world.blur) * PIXELS * zoom)), np.float32
    )
    if is_phone:
        turn, (rows, columns) = rng.uniform(0, 2 * pi), np.ogrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j]
        along = (columns * cos(turn) + rows * sin(turn)).astype(np.float32)
        shadow = rng.uniform(*world.shadow) * (
            (along - rng.uniform(-0.6, 0.6)) / rng.uniform(0.05, 0.6)
        ).clip(0, 1)
        pixels = pixels * rng.uniform(0.7, 0.95) * (1 - shadow) + 12
    elif rng.random() < world.streak:
        at = rng.randrange(size[0])
        pixels[:, at : at + rng.randint(1, 3)] *= rng.uniform(0.1, 0.8)
    pixels += noise.standard_normal(pixels.shape, np.float32) * rng.uniform(1, 5)
    file = io.BytesIO()
    if machine == "black-and-white copier":
        Image.fromarray(pixels > 255 * rng.uniform(*world.threshold)).save(file, "PNG", compress_level=1)
    else:
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=rng.randint(40, 75))
    return machine, file.getvalue()


def _pose(page, size, rng, world, is_phone):
    """The coefficients that take a pixel of the scan to one of the page."""
    angle = rng.uniform(-1, 1) * world.skew * (1.5 if is_phone else 0.6) * pi / 180
    scale, sway = (
        rng.uniform(*world.scale) * (0.8 if is_phone else 1),
        world.perspective if is_phone else 0.003,
    )
    rows, targets = [], []
    for u, v in (0, 0), (1, 0), (1, 1), (0, 1):
        x, y = (
            (share - 0.5 + rng.uniform(-sway, sway)) * scale * side
            for share, side in zip((u, v), size, strict=True)
        )
        x, y = x * cos(angle) - y * sin(angle) + size[0] / 2, x * sin(angle) + y * cos(angle) + size[1] / 2
        u, v = u * page[0], v * page[1]
        rows += [x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]
        targets += u, v
    return tuple(np.linalg.solve(rows, targets))


def some_picks(shading, rng):
    """An answer that could be shaded, right or not."""
    if shading.kind == "number":
        number = f"{rng.choice(['', '', '-'])}{rng.randint(0, 10 ** rng.randint(1, 3))}"
        return shading.picks(
            [number + (f"/{rng.randint(2, 40)}" if shading.is_fraction and rng.random() < 0.5 else "")]
        )
    if shading.kind == "several":
        options = [option for option in shading.groups[0] if option != shading.none]
        return [rng.sample(options, rng.randint(1, min(len(options), 5)))]
    return [[rng.choice(group)] for group in shading.groups]


def sit(paper, seed, world, keys=None):
    """One student's answers as they would type them, and their scanned pages, each with its machine's name.

    `paper` is a `PrintedPaper`. `keys` has, by column, the picks or the text of a right answer.
    """
    rng, answers, typed = Random(seed), {}, {}
    hand = Hand(rng, world)
    for column, area in paper.layout["areas"].items():
        shading, key = "shading" in area and Shading(**area["shading"]), (keys or {}).get(column)
        if rng.random() < world.blank:
            answers[column] = [[] for _ in shading.groups] if shading else ""
        elif key and (not shading or rng.random() < 0.65):
            answers[column] = key
        else:
            answers[column] = some_picks(shading, rng) if shading else "An answer"
        if not isinstance(answers[column], str):
            answers[column] = [
                [o for o in group if o in chosen]
                for group, chosen in zip(shading.groups, answers[column], strict=True)
            ]
        typed[column] = answers[column] if isinstance(answers[column], str) else shading.text(answers[column])
    numbers = range(1, paper.layout["pages"] + 1)
    return (
        hand,
        typed,
        [scanned(hand.fill_in(paper.pdf, paper.layout, n, answers), rng, world) for n in numbers],
    )


def as_pdf(pictures, file):
    """As a copier saves them."""
    with pypdfium2.PdfDocument.new() as document:
        for data in pictures:
            Image.open(io.BytesIO(data)).save(
                page := io.BytesIO(),
                "PDF",
                resolution=200,
                **({"quality": 70} if data[1:4] != b"PNG" else {}),
            )
            with pypdfium2.PdfDocument(page.getvalue()) as one:
                document.import_pages(one)
        document.save(file)
