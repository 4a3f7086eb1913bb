"""A winning plan of Black's, written out whole as a book."""

from gamegrader.solvers import Budget
from gamegrader.solvers.bitboards import Cells, each
from gamegrader.solvers.hex.books import Book, Branch, Pattern
from gamegrader.solvers.hex.plans import Link, Plan, Planner, Reply


def write_book(planner: Planner, plan: Plan, empty: Cells, most_branches: int) -> Book:
    """The book for a plan in which Black moves second. Links of one shape become one pattern."""
    numbers: dict[tuple[Branch, ...], int] = {}
    written: dict[Link, int] = {}
    budget = Budget(most_branches, f"the book needs more than {most_branches} branches")

    def replies(link: Link) -> list[Reply]:
        if link.is_pair:
            return [Reply(cell, Plan(link.cells & ~cell, ())) for cell in each(link.cells)]
        budget.spend(len(planner.replies(link)))
        return planner.replies(link)

    def number_of(link: Link) -> int:
        if link not in written:
            branches = tuple(branch(link.cells, *reply) for reply in replies(link))
            written[link] = numbers.setdefault(branches, len(numbers) + 2)
        return written[link]

    def branch(parent: Cells, white: Cells, plan: Plan) -> Branch:
        def local(cells: Cells) -> tuple[int, ...]:
            return tuple((parent & (cell - 1)).bit_count() + 1 for cell in each(cells))

        patterns = tuple(Pattern(number_of(link), local(link.cells)) for link in plan.links)
        return Branch(local(white), local(plan.move)[0], patterns)

    # Pattern 1 is the whole board, so each of its branches also keeps the links that White did not enter.
    first, elsewhere = [], empty & ~plan.cells
    for link in plan.links:
        others = tuple(other for other in plan.links if other != link)
        for white, (move, links) in replies(link):
            first.append(branch(empty, white | elsewhere, Plan(move, others + links)))
            elsewhere = 0
    return {1: tuple(first)} | {number: branches for branches, number in numbers.items()}
