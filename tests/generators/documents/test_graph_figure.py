from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.generators.documents import to_html, to_text
from gamegrader.generators.documents.blocks import from_json, to_json
from gamegrader.generators.documents.graphs import Graph
from gamegrader.generators.documents.shapes import Line, Polygon

pairs = st.lists(st.integers(0, 8), min_size=2, max_size=2, unique=True).map(sorted)


@settings(max_examples=40, deadline=None)
@given(st.lists(pairs, min_size=1, max_size=16), st.booleans())
def test_no_edge_passes_through_a_node_and_all_is_on_the_page(numbers, noted):
    edges = [tuple(str(n) * (n % 4 + 1) for n in pair) for pair in numbers]
    drawing = Graph(edges=edges, notes={edges[0][0]: "(1, 2)"} if noted else {}).drawing()
    boxes = [(shape.points[0], shape.points[2]) for shape in drawing.shapes if isinstance(shape, Polygon)]
    lines = [shape for shape in drawing.shapes if isinstance(shape, Line)]
    assert len(lines) == len(set(edges)) and all(line.arrow for line in lines)
    along = [
        (a[0] + (b[0] - a[0]) * step / 10, a[1] + (b[1] - a[1]) * step / 10)
        for line in lines
        for a, b in pairwise(line.points)
        for step in range(1, 10)
    ]
    assert not any(low[0] < x < high[0] and low[1] < y < high[1] for x, y in along for low, high in boxes)
    corners = [corner for box in boxes for corner in box]
    assert all(0 <= x <= drawing.width and 0 <= y <= drawing.height for x, y in along + corners)


def test_a_graph_is_described_and_survives_storage():
    graph = Graph(edges=[("A", "B"), ("A", "C")], marked=["B"], notes={"A": "(1, 2)"}, bold=[("A", "C")])
    assert "A (1, 2) leads to B, C [bold]. B [marked] leads to nothing." in graph.description()
    assert to_text([graph]).split("\n") == ["  A (1, 2)   -> B, C [bold]", "  B [marked]", "  C"]
    assert to_html(from_json(to_json([graph]))) == to_html([graph])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"edges": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"edges": [("A", "A")]}, "cycle"),
        ({}, "1 to 64 nodes"),
        ({"edges": [("A", str(n)) for n in range(64)]}, "1 to 64 nodes"),
        ({"nodes": ["A"], "marked": ["B"]}, "B is not a node"),
        ({"edges": [("A", "B")], "bold": [("B", "A")]}, "not an edge"),
        ({"edges": [("A", "B")], "layers": [["A"]]}, "each node once"),
        ({"edges": [("A", "B")], "layers": [["A", "B"]]}, "lower layer"),
    ],
)
def test_what_cannot_be_drawn_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Graph(**fields)
