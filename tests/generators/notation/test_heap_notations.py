from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamegrader.generators.games.impartial.notation import (
    N_OR_P,
    BySize,
    HeapPlay,
    Nimber,
    OutcomesBySize,
    Sizes,
)
from gamegrader.generators.games.nim.notation import NimEdge, NimEdges, NimPosition, position_set
from gamegrader.generators.notation import Count, Unreadable
from gamegrader.solvers.impartial import EqualSplit, Octal

NOTATIONS = {
    "kayles": HeapPlay([3, 6, 12], Octal((0, 7, 7))),
    "forced": HeapPlay([5, 9], Octal((0, 0, 0, 4))),
    "equal": HeapPlay([6, 4, 5], EqualSplit()),
    "values": BySize(Nimber(), 5),
    "outcomes": OutcomesBySize(N_OR_P, 4),
    "sizes": Sizes(Count()),
    "nimber": Nimber(),
    "edges": NimEdges(NimEdge(NimPosition([2, 1]))),
    "nodes": position_set([2, 2, 1]),
    "large": position_set([12, 10]),
}

# Spellings are parted by ¦.
READABLE = {
    ("kayles", "6->3+1"): "6 -> 1 + 3¦6→3,1¦6 -> (3, 1)¦(6->3,1)¦6 to 3 and 1¦6 => 3 1¦6 -> {1,3}¦6 = 3+1"
    "¦take 2 from 6 leaving 3+1¦Remove two pins from the row of 6, leaving heaps of 3 and 1."
    "¦take 2 from 6 and split the rest into 3 and 1¦take 2 from 6, split into 3+1¦6 -> 4 -> 3+1"
    "¦take 2 from the 6 and split the remaining 4 into two piles of 3 and 1¦6 -> 3+1 (take 2)"
    "¦from 6 take 2 to leave 1 and 3¦6 - 2 = 3+1¦replace 6 with 3 and 1¦Heap 2: 6 -> 3+1¦6 -> 3+0+1"
    "¦(3, 6, 12) -> (3, 3, 1, 12)¦3+6+12 -> 1+3+3+12¦The winning move is 6->3+1¦move = 6 -> 3|1"
    "¦split 6 into a heap of 3 and a heap of 1¦I would take 2 stones from pile 6, leaving 3 and 1"
    "¦take 2 from 6 leaving one heap of 3 and one heap of 1¦6->3+1 wins",
    ("kayles", "6->2+2"): "take 2 from 6 leaving two heaps of 2¦take 2 from 6 and split it in half¦6->2x2"
    "¦take 2 from 6, then split the rest into two equal piles",
    ("kayles", "6->5"): "take one from 6¦take a stone from the 6-stone pile¦reduce 6 by 1¦reduce 6 to 5"
    "¦take 1 from 6, leaving one heap",
    ("kayles", "3->0"): "3 -> 0¦3 -> nothing¦3 -> ∅¦take all from 3¦remove the whole heap of 3¦take 3 from 3"
    "¦take all 3 stones from the heap of 3¦3,6,12 -> 0,6,12",
    ("kayles", "take 9 from 6"): "remove 9 from 6",
    ("kayles", "none"): "None.¦no winning move¦There is no winning move¦none (P-position)¦it is losing¦N/A",
    ("forced", "5->1+1"): "take 3 from 5",
    (
        "equal",
        "6->2+2+2",
    ): "split 6 into 2+2+2¦split 6 into 3 piles of 2¦6 -> 2,2,2¦6 -> 2+2+...¦6->2, 2 and 2"
    "¦split the pile of 6 into three equal heaps¦divide 6 into piles of 2¦split 6 into 3 piles"
    "¦split 6 into three heaps of size two¦6 into 3 piles of 2 stones each",
    ("equal", "6->3+3"): "split 6 in half¦split 6 into two piles of 3¦split 6 into 2 piles",
    ("equal", "5->1+1+1+1+1"): "5 -> 1+1+...¦5 -> 1+1+…+1¦5 -> 5x1¦5 -> 1×5¦split 5 into ones"
    "¦split 5 into five ones¦split 5 into single stones¦split 5 into 5 piles of one",
    ("values", "0, 1, 2, 3, 1"): "0 1 2 3 1¦01231¦[0,1,2,3,1]¦*0 *1 *2 *3 *1¦0, *, *2, *3, *¦g = 0 1 2 3 1"
    "¦g(0)=0, g(1)=1, g(2)=2, g(4)=1, g(3)=3¦0:0 1:1 2:2 3:3 4:1¦0->0; 1->1; 2->2; 3->3; 4->1"
    "¦0 0\n1 1\n2 2\n3 3\n4 1¦0 - 0, 1 - 1, 2 - 2, 3 - 3, 4 - 1¦n 0 1 2 3 4\ng(n) 0 1 2 3 1¦g(n): 0,1,2,3,1"
    "¦| n | 0 | 1 | 2 | 3 | 4 |\n|--|--|\n| g | 0 | 1 | 2 | 3 | 1 |¦{0: 0, 1: 1, 2: 2, 3: 3, 4: 1}"
    "¦G0=0 G1=1 G2=2 G3=3 G4=1¦0\t1\t2\t3\t1¦0\n1\n2\n3\n1¦g(n) = 0, 1, 2, 3, 1¦Values: 0 1 2 3 1"
    "¦n g(n)\n0 0\n1 1\n2 2\n3 3\n4 1¦g(0)=mex{}=0\ng(1) = mex({0}) = 1\ng(2)=mex{0, 1}=2\ng(3)=3\ng(4)=1",
    (
        "outcomes",
        "P, N, N, P",
    ): "PNNP¦p n n p¦PN NP¦L W W L¦lose, win, win, lose¦0:P, 1:N, 2:N, 3:P¦0P 1N 2N 3P"
    "¦P: 0, 3¦N = {1, 2}¦P-positions: 0, 3; N-positions: 1-2¦n 0 1 2 3\nnormal P N N P¦Normal: P N N P"
    "¦0. P\n1. N\n2. N\n3. P¦n=0: P, n=1: N, n=2: N, n=3: P¦P|N|N|P¦['P','N','N','P']"
    "¦P-N-N-P",
    ("sizes", "2, 6, 7, 8"): "2 6 7 8¦2, 6-8¦{2, 6–8}¦2 and 6 to 8¦n = 2, 6..8¦sizes 2, 6, 7 and 8¦2,6,7,8",
    ("sizes", "6, 7, 8, 9"): "6, 7, ..., 9¦6 through 9",
    ("sizes", "none"): "no sizes¦{}",
    ("nimber", "3"): "*3¦1 ⊕ 2 = 3¦1^2 = 3¦1 xor 2 = 3¦nim-sum = 3¦g(3) ⊕ g(9) = 1 ⊕ 2 = 3",
    ("edges", "(1)->(0), (1,1)->(1), (2)->(0), (2)->(1), (2,1)->(1), (2,1)->(1,1), (2,1)->(2)"): (
        "21->11, 21->2, 21->1, 11->1, 2->1, 2->0, 1->0¦12 -> 11, 20, 01; 11 -> 10; 20 -> 10, 00; 10 -> 00"
        "¦(2,1) → (1,1), (2,0), (0,1)\n(1,1) → (1,0)\n(2,0) → (1,0), (0,0)\n(1,0) → ()\n(0,0)"
        "¦[2 1] -> [1 1] -> [1] -> []; [1 2] -> [2] -> [1]; [2 1] -> [1]; [2] -> ∅"
        "¦{21: {11, 2, 1}, 11: {1}, 2: {1, 0}, 1: {0}, 0: {}}"
        "¦(2,1): [(1,1), 2, 1]\n(1,1): [1]\n2: [1, 0]\n1: 0\n0: none"
        "¦2 1 -> 1 1, 2 0, 0 1\n1 1 -> 1 0\n2 0 -> 1 0, 0 0\n1 0 -> 0 0"
        "¦2,1->1,1; 2,1->2; 2,1->1; 1,1->1; 2->1; 2->0; 1->0"
        "¦1. 2-1 to 1-1, 2, 1\n2. 1-1 to 1\n3. 2 to 1 and 0\n4. 1 to empty"
        "¦(21,11), (21,2), (21,1), (11,1), (2,1), (2,0), (1,0)"
        "¦{((2,1),(1,1)), ((2,1),(2)), ((2,1),(1)), ((1,1),(1)), ((2),(1)), ((2),(0)), ((1),(0))}"
        "¦(2,1):\n (1,1)\n (2)\n (1)\n(1,1):\n (1)\n(2):\n (1)\n (0)\n(1):\n (0)"
    ),
    ("nodes", "(0), (1,1), (2,2)"): "0, 11, 22¦{000, 101, 220}¦(2,2,0) (0,1,1) ()¦{(2 2), (1 1), ∅}"
    "¦0,0,0; 1,1,0; 2,2,0¦0 0 0, 1 1 0, 2 2 0¦Losing positions: [2,2], [1,1] and [0]¦<2,2>, <1,1>, <0>"
    "¦2, 2\n1, 1\n0¦((2,2),(1,1),(0,))¦2+2, 1+1, 0",
    ("nodes", "(1), (1,1,1), (2,2)"): "1, 22, 111¦(1), (2,2), (1,1,1)",
    ("large", "(0), (10,10)"): "(10, 10), 0",
    ("edges", "(2)->(0), (2)->(1)"): "(2,) -> (1,), (0,)",
}

UNREADABLE = {
    "kayles": "6¦take 2¦6->3+1 or 3->1¦take 2 from 6 leaving 3+2¦take 1 from heap 2¦not 6->5¦3,6,12 -> 2,5,12"
    "¦take 1 from 6 and split it into two piles¦take 1 from the middle of 3¦6-4¦take 1 from heap 3",
    "forced": "take 3 from 9",
    "equal": "split 6 into 2¦6 -> 3x2¦split 5 into 2 equal piles¦6 -> 4+4+...¦6 -> 999999 piles of 1"
    "¦split 6 into 3 of 2¦6 -> 2 piles 3",
    "values": "0 1 2 3¦0123¦1:1, 2:2, 3:3, 4:1, 5:4¦g(0)=0, g(1)=1, g(1)=2, g(3)=3, g(4)=1",
    "outcomes": "PNN¦1. P 2. N 3. N 4. P¦P: 0, 3; N: 1¦P: 0, 9¦P: 0, 1; N: 1, 2, 3",
    "sizes": "2, 4, ..., 10¦8-6¦all except 3",
    "nimber": "1^2",
    "edges": "(2,1)¦2,1->2,2->1¦21 -> 11 -> 1, 0¦(2,1)->(1,1)\n(2)¦A->B¦(2,1->(1)¦-> (1)"
    "¦2,1 -> 1,1, 2, 1\n2 -> 1,0",
    "nodes": "0,0,1,1,2,2¦(1,1)->(1)¦2 2,1 1¦0, 1, 1, 2, 2¦(0), (1,1), 2,2",
    "large": "1010",
}


def spelt(table):
    return [(key, text) for key, texts in table.items() for text in texts.split("¦")]


@pytest.mark.parametrize(("key", "text"), spelt(READABLE), ids=lambda value: str(value)[:30])
def test_reads(key, text):
    notation, read_as = NOTATIONS[key[0]], key[1]
    assert notation.write(notation.read(text)) == read_as
    assert notation.read(read_as) == notation.read(text)


@pytest.mark.parametrize(("name", "text"), spelt(UNREADABLE))
def test_what_is_unclear_is_unreadable(name, text):
    with pytest.raises(Unreadable):
        NOTATIONS[name].read(text)


PIECES = [*"01236 \n,;.:+-=()[]{}x*|NP", "->", "...", "take ", " from ", "split ", " piles", " of ", "none"]


@pytest.mark.parametrize("name", NOTATIONS)
@settings(max_examples=60)
@given(text=st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_unreadable_or_reads_back_the_same(name, text):
    notation = NOTATIONS[name]
    try:
        value = notation.read(text)
    except Unreadable as fault:
        assert 0 <= fault.at <= len(text)
        value = notation.guess(Random(text))
    assert notation.read(notation.write(value)) == value
