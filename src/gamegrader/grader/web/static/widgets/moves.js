// A tree of moves, built by playing its lines. A node is a Map from each move to the node after it.
import { board, stones, turnAfter } from "./board.js";
import { button, element, oneStop, withIcon } from "./parts.js";

export const OTHERS = "*";

/** A game in which stones can leave the board gives its own `look(line)` and `isTaken(name, line)`. */
export default function moves(about, write, holder, rules = {}) {
  const { look = (line) => stones(line, about.first), isTaken = (name, line) => look(line)(name) } = rules;
  const figure = board(about, (name) => isTaken(name, line) || play(name));
  const said = element("p", { className: "unseen", role: "status" });
  const outline = element("div", { className: "lines", role: "group", ariaLabel: "Your tree. Use the arrow keys." });
  let root = new Map();
  let line = [];
  const at = (path) => path.reduce((node, move) => node?.get(move), root);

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

  function step(path) {
    const made = button(path.at(-1) ?? "start", () => show(path), `Go to ${path.join(" ") || "the start"}`);
    made.className = "browses";
    made.ariaCurrent = `${path}` === `${line}` ? "true" : null;
    if (path.length) made.dataset.colour = turnAfter(path.slice(1), about.first);
    return made;
  }

  /** A line runs on until it branches. */
  function branch(path) {
    const next = [...at(path).keys()].map((move) => branch([...path, move]));
    return [step(path), ...(next.length > 1 ? [element("ul", {}, ...next.map((one) => element("li", {}, ...one)))] : next.flat())];
  }

  function show(path) {
    const hadFocus = outline.contains(document.activeElement);
    line = path;
    figure.paint(look(line), turnAfter(line, about.first));
    said.textContent = line.length ? `This line: ${line.join(" ")}` : "At the start.";
    outline.replaceChildren(...branch([]));
    const [steps, current] = [[...outline.querySelectorAll("button")], outline.querySelector("[aria-current]")];
    oneStop(steps);
    [steps[0].tabIndex, current.tabIndex] = [-1, 0];
    outline.scrollTop = current.offsetTop - outline.clientHeight / 2;
    if (hadFocus) current.focus({ preventScroll: true });
  }

  return {
    help: "Play a line to its end on the board. Then go back, or click a move here, and play the next.",
    view: [figure.view, outline, said],
    isWhole: true,
    buttons: [
      withIcon("chevron-left", button("Back", () => show(line.slice(0, -1)))),
      ...about.words.map((word) => button(word, () => play(word))),
      button("Every other reply", () => play(OTHERS)),
      withIcon("trash-2", button("Remove this move", remove)),
    ],
    load(typed) {
      root = read(typed);
      show(line.filter((_, place) => at(line.slice(0, place + 1))));
      return text(root).replaceAll(" ", "") === typed.replaceAll(" ", "");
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
