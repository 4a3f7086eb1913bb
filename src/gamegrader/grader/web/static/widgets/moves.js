// A tree of moves, built by playing its lines. A node is a Map from each move to the node after it.
import { board, stones } from "./board.js";
import { button, element, refill, row } from "./parts.js";

export const OTHERS = "*";

/** A game in which stones can leave the board gives its own `look(line)` and `isTaken(name, line)`. */
export default function moves(about, write, holder, rules = {}) {
  const { look = (line) => stones(line, about.first), isTaken = (name, line) => look(line)(name) } = rules;
  const figure = board(about, (name) => isTaken(name, line) || play(name));
  const said = element("p", { role: "status" });
  const onward = row();
  let root = new Map();
  let line = [];
  const at = (path) => path.reduce((node, move) => node.get(move), root);

  function play(move) {
    if (!at(line).has(move)) {
      at(line).set(move, new Map());
      write(text(root));
    }
    show([...line, move]);
  }

  function remove() {
    if (!line.length) return;
    at(line.slice(0, -1)).delete(line.at(-1));
    write(text(root));
    show(line.slice(0, -1));
  }

  function show(path) {
    line = path;
    figure.paint(look(line));
    said.textContent = line.length ? `This line: ${line.join(" ")}` : "At the start.";
    const known = [...at(line).keys()].map((move) => button(move, () => play(move), `Follow ${move}`));
    refill(onward, ...(known.length ? ["From here you have:", ...known] : []));
  }

  return {
    help: "Play a line to its end. Then go back, and play the next.",
    view: [figure.view, said, onward],
    buttons: [
      ...about.words.map((word) => button(word, () => play(word))),
      button("Every other reply", () => play(OTHERS)),
      button("Back", () => show(line.slice(0, -1))),
      button("To the start", () => show([])),
      button("Remove this move", remove),
    ],
    load(typed) {
      root = read(typed);
      show([]);
    },
  };
}

function text(node) {
  const branch = ([move, after]) => (after.size > 1 ? `${move} (${text(after)})` : `${move} ${text(after)}`.trim());
  return [...node].map(branch).join(", ");
}

function read(typed) {
  const starts = [new Map()];
  let node = starts[0];
  for (const token of typed.toLowerCase().match(/[a-z]\d+|pass|[*(),]/g) ?? []) {
    if (token === "(") starts.push(node);
    else if (token === ")") node = starts.length > 1 ? starts.pop() : node;
    else if (token === ",") node = starts.at(-1);
    else node = node.get(token) ?? node.set(token, new Map()).get(token);
  }
  return starts[0];
}
