// A graph of the student's own: add its nodes, then click the tail and the head of each arrow.
import { button, element, onEnter, picture, refill, row, scrolling } from "./parts.js";

const [ACROSS, DOWN, HALF] = [104, 76, 19];
const NODE = String.raw`\([\d, ]*\)|\w+`;

export default function graph({ root, named }, write) {
  const frame = element("div", { className: "board", role: "group", ariaLabel: "Your graph" });
  const input = element("input", { type: "text", size: 8, placeholder: "such as 2, 1" });
  let [nodes, edges, tail] = [[root], [], null];

  function addNode() {
    const piles = (input.value.match(/\d+/g) ?? []).map(Number).filter(Boolean).sort((a, b) => b - a);
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].flatMap((letter, _, all) => [letter, ...all.map((next) => letter + next)]);
    const name = named ? `(${piles.join(",") || 0})` : letters.sort((a, b) => a.length - b.length).find((one) => !nodes.includes(one));
    if (!nodes.includes(name)) nodes.push(name);
    input.value = "";
    draw();
  }

  function press(name) {
    if (tail && tail !== name) {
      const rest = edges.filter(([from, to]) => from !== tail || to !== name);
      edges = rest.length < edges.length ? rest : [...edges, [tail, name]];
      write(edges.map((edge) => edge.join("->")).join(", "));
    }
    tail = tail ? null : name;
    draw();
  }

  function draw() {
    const depth = new Map(nodes.map((name) => [name, name === root ? 0 : 1]));
    // A cycle is a wrong answer, but it must still be drawn.
    for (const _ of nodes) for (const [from, to] of edges) depth.set(to, Math.min(Math.max(depth.get(to), depth.get(from) + 1), nodes.length));
    const levels = [...new Set(depth.values())].sort((a, b) => a - b).map((level) => nodes.filter((name) => depth.get(name) === level));
    const [width, height] = [ACROSS * Math.max(3, ...levels.map((level) => level.length)), DOWN * levels.length];
    const places = new Map(levels.flatMap((level, y) => level.map((name, x) => [name, [(width * (x + 0.5)) / level.length, DOWN * (y + 0.5)]])));
    const arrows = edges.map(([from, to]) => arrow(places.get(from), places.get(to))).join("");
    const svg = picture(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" aria-hidden="true" fill="none" stroke="currentColor">${arrows}</svg>`);
    frame.style.width = `${width}px`;
    const buttons = [...places].map(([name, [x, y]]) => {
      const node = Object.assign(button(name, () => press(name), name), { className: "node", ariaPressed: name === tail });
      Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
      return node;
    });
    refill(frame, svg, ...buttons);
  }

  const naming = named ? [element("label", {}, "Pile sizes ", onEnter(input, addNode))] : [];
  return {
    help: "Add the nodes. Click one and then another to draw an arrow, or to rub it out.",
    view: [scrolling(frame), row(...naming, button("Add a node", addNode))],
    load(text) {
      edges = [...text.matchAll(new RegExp(`(${NODE}) ?-> ?(${NODE})`, "g"))].map((edge) => edge.slice(1).map((name) => name.replaceAll(" ", "")));
      nodes = [...new Set([...(named || !edges.length ? [root] : []), ...edges.flat()])];
      tail = null;
      draw();
    },
  };
}

/** One that skips a level bends, so as not to hide behind a node. */
function arrow([x1, y1], [x2, y2]) {
  const [bend, end] = [Math.abs(y2 - y1) > DOWN ? ACROSS * 0.7 : 0, y2 - Math.sign(y2 - y1) * HALF];
  const [cx, cy] = [(x1 + x2) / 2 + bend, (y1 + end) / 2];
  const angle = (Math.atan2(end - cy, x2 - cx) * 180) / Math.PI;
  return `<path d="M${x1},${y1} Q${cx},${cy} ${x2},${end}"/><path d="M0,0 l-9,-4 v8z" fill="currentColor" transform="translate(${x2},${end}) rotate(${angle})"/>`;
}
