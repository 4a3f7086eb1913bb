"""The words and controls of these problem types in the builder."""

from gamegrader.generators import FormHints, Hint

_PROPERTIES = {
    "many-disproof-sets": "Many disproof sets",
    "wrong-number": "A wrong proof number",
    "missed-most-proving": "A missed most-proving leaf",
}

HINTS = FormHints(
    {
        "tree": Hint("Tree", "", "tree", settings={"leaf": "?"}),
        "inner": Hint("Inner nodes", ""),
        "width": Hint("Most children of a node", ""),
        "depth": Hint("Greatest depth", ""),
        "children": Hint("Children of an expanded leaf", ""),
        "property": Hint("The graph must show", "", choices=_PROPERTIES),
        "nodes": Hint("Most nodes"),
        "max_nodes": Hint("Most nodes", "Leaves count."),
        "min_nodes": Hint("Fewest nodes", ""),
        "leaves": Hint("Leaves", "", settings={"blank": "Any"}),
        "height": Hint("Height", "In edges.", settings={"blank": "Any"}),
        "proof": Hint("The root's proof number", "", settings={"blank": "Any"}),
        "disproof": Hint("The root's disproof number", "", settings={"blank": "Any"}),
    }
)
