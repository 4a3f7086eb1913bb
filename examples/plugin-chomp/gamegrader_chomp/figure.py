"""A picture of a bar of chocolate."""

from gamegrader.generators.documents import Drawing, Figure, Label, Point, Shape, rectangle
from gamegrader.generators.notation import cell_place
from gamegrader_chomp.rules import Bar, bites


class ChompBar(Figure, kind="chomp"):
    rows: Bar

    def description(self) -> str:
        return f"A Chomp bar with rows of {', '.join(map(str, self.rows))} squares. a1 is poisoned."

    def sketch(self) -> str:
        return "\n".join("#" * length for length in self.rows).replace("#", "X", 1)

    def drawing(self) -> Drawing:
        shapes: list[Shape] = [rectangle(point, 1, 1, "board") for point in self.spots().values()]
        shapes += [rectangle(centre(0, 0), 1, 1, "black"), Label(centre(0, 0), "X", "white")]
        shapes += [Label(centre(-0.8, col), "abcdefghi"[col]) for col in range(self.rows[0])]
        shapes += [Label(centre(row, -0.8), str(row + 1)) for row in range(len(self.rows))]
        return Drawing(self.rows[0] + 0.7, len(self.rows) + 0.7, shapes)

    def spots(self) -> dict[str, Point]:
        return {square: centre(*cell_place(square)) for square in bites(self.rows)}


def centre(row: float, col: float) -> Point:
    return col + 1.1, row + 1.1
