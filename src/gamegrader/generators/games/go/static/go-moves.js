// A tree of Go moves. Whether its moves are legal is for the student to say.
import { turnsFrom } from "./board.js";
import moves, { OTHERS } from "./moves.js";

export default function goMoves(about, write, holder) {
  const look = (line) => goStones(line, about);
  // A reply that is not named may have captured anything.
  return moves(about, write, holder, { look, isTaken: (name, line) => look(line)(name) && !line.includes(OTHERS) });
}

/** The board after a line, without the stones that it captures. */
function goStones(line, { first, stones, spots }) {
  const standing = new Map(Object.entries(stones).map(([name, kind]) => [name, { kind, says: kind }]));
  const apart = (a, b) => Math.hypot(spots[a][0] - spots[b][0], spots[a][1] - spots[b][1]);
  const beside = (name) => Object.keys(spots).filter((other) => Math.abs(apart(name, other) - 1) < 0.1);

  function takeIfDead(name) {
    const block = new Set([name]);
    for (const stone of block) {
      for (const next of beside(stone)) {
        if (!standing.has(next)) return;
        if (standing.get(next).kind === standing.get(name).kind) block.add(next);
      }
    }
    block.forEach((stone) => standing.delete(stone));
  }

  line.forEach((name, turn) => {
    if (!spots[name]) return;
    const [kind, other] = [turn, turn + 1].map((place) => turnsFrom(first)[place % 2]);
    standing.set(name, { kind, text: `${turn + 1}`, says: `${kind}, move ${turn + 1}` });
    for (const next of beside(name)) if (standing.get(next)?.kind === other) takeIfDead(next);
  });
  return (name) => standing.get(name);
}
