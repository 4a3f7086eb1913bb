"""Between a proof tree as it is typed and as the solver plays it."""

from gamegrader.generators.games.hex.position import HexProblem
from gamegrader.generators.notation import OTHERS, Branch
from gamegrader.solvers.hex import proof_trees
from gamegrader.solvers.hex.proof_trees import Tree


def step_of(problem: HexProblem, branch: Branch) -> Tree:
    answers = {
        proof_trees.OTHERS if reply == OTHERS else problem.cells([reply]): step_of(problem, answer)
        for reply, own_moves in branch.replies
        for answer in own_moves
    }
    return Tree(problem.cells([branch.move]), answers)


def branch_of(problem: HexProblem, tree: Tree) -> Branch:
    replies = tuple(
        Branch(problem.name_of(reply) if reply else OTHERS, (branch_of(problem, answer),))
        for reply, answer in tree.answers.items()
    )
    return Branch(problem.name_of(tree.move), replies)
