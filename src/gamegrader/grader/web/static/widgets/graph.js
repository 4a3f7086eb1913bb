// A graph of the student's own: add its nodes, then click the tail and the head of each arrow.
import { arrow, depths, layOut, widthOf } from "./graph-layout.js";
import { button, element, onEnter, picture, refill, row, textField, withIcon } from "./parts.js";

const EDGE = /^(\([\d,]+\)|\w+)->(\([\d,]+\)|\w+)$/;
const ALPHABET = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const NAMES = [...ALPHABET, ...ALPHABET.flatMap((first) => ALPHABET.map((second) => first + second))];
const pilesIn = (text) => (text.match(/\d+/g) ?? []).map(Number).filter(Boolean).sort((a, b) => b - a);

/** With `named`, a node is a Nim position. Otherwise each new node takes the next letter. */
export default function graph({ root, named, readOnly }, write) {
  const frame = element("div", { className: "graph", role: "group", ariaLabel: "Your graph" });
  const input = textField("Pile sizes", { size: 12, placeholder: "piles, as 2, 1" });
  const remove = withIcon("trash-2", button("Remove this node", removeNode));
  // The answer has only edges, so it cannot hold a node that has none yet.
  const added = new Set();
  let [edges, tail, width] = [[], null, 0];
  const nodes = () => [...new Set([...(named || !edges.length ? [root] : []), ...added, ...edges.flat()])];

  function addNode() {
    if (named && !/\d/.test(input.value)) return input.focus();
    if (!added.size) nodes().forEach((name) => added.add(name));
    added.add(named ? `(${pilesIn(input.value).join(",") || 0})` : NAMES.find((name) => !nodes().includes(name)));
    input.value = "";
    draw();
  }

  function removeNode() {
    added.delete(tail);
    change(edges.filter((edge) => !edge.includes(tail)));
  }

  function change(next) {
    [edges, tail] = [next, null];
    write(edges.map((edge) => edge.join("->")).join(", "));
    draw();
  }

  function press(name) {
    if (tail && tail !== name) {
      const rest = edges.filter(([from, to]) => from !== tail || to !== name);
      added.add(tail).add(name);
      return change(rest.length < edges.length ? rest : [...edges, [tail, name]]);
    }
    tail = tail ? null : name;
    draw();
  }

  function draw() {
    // A position stays in the row for its number of stones, so nothing jumps when an arrow is drawn.
    const levelOf = named ? (name) => -pilesIn(name).reduce((sum, pile) => sum + pile, 0) : depths(nodes(), edges, root);
    const { places, height } = layOut(named ? nodes().sort().reverse() : nodes(), levelOf, width);
    const arrows = edges.map(([from, to]) => {
      const { line, head } = arrow(from, to, places, width);
      return `<g class="${from === tail ? "from-tail" : ""}"><path d="${line}" fill="none"/><path d="${head}"/></g>`;
    });
    const svg = picture(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" aria-hidden="true">${arrows.join("")}</svg>`);
    const buttons = [...places].map(([name, [x, y]]) => {
      const heads = edges.filter(([from]) => from === name).map(([, to]) => to);
      const node = Object.assign(button(name, () => press(name), name), { className: "node", ariaPressed: name === tail });
      node.ariaDescription = `leads to ${heads.join(", ") || "nothing"}`;
      Object.assign(node.style, { left: `${x}px`, top: `${y}px`, width: `${widthOf(name)}px` });
      return node;
    });
    frame.style.height = `${height}px`;
    remove.disabled = !tail;
    refill(frame, svg, ...buttons);
  }

  new ResizeObserver(() => {
    if (width === frame.clientWidth) return;
    width = frame.clientWidth;
    requestAnimationFrame(draw);
  }).observe(frame);
  const adding = row(...(named ? [onEnter(input, addNode)] : []), withIcon("plus", button("Add a node", addNode)), remove);
  return {
    help: "Add the nodes. Click one and then another to draw an arrow, or to rub it out.",
    view: readOnly ? [frame] : [adding, frame],
    isWhole: true,
    load(text) {
      const found = text ? text.split(", ").map((edge) => EDGE.exec(edge)?.slice(1)) : [];
      [edges, tail] = [found.filter(Boolean), null];
      draw();
      return edges.length === found.length;
    },
  };
}
