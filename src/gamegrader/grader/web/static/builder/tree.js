// A tree to press. It is nested lists with a `leaf` at each end, or tables that each have some `counts`.
// A leaf that is a table has `paths`: by the label of each number in it, the steps that lead there.
import { element, scrolling } from "../widgets/parts.js";
import { number } from "./inputs.js";
import { action, grouped, helpLine, oneStop, tag } from "./pieces.js";
import { capitalised, textOf } from "./values.js";

const LEVEL_PIXELS = 58;
const SVG = "http://www.w3.org/2000/svg";

export function tree(spec, slot) {
  const { form } = slot;
  const { counts, leaf } = spec.settings;
  const newLeaf = counts ? Object.fromEntries(counts.map((name) => [name, 0])) : leaf;
  const paths = Object.entries(spec.settings.paths ?? (typeof leaf === "number" ? { Value: [] } : {}));
  const hasValues = paths.length > 0;
  const numbersOf = (node) =>
    counts?.map((name) => [capitalised(name), node.slot.at(name)]) ??
    (node.isLeaf ? paths.map(([label, path]) => [label, path.reduce((inner, step) => inner.at(step), node.slot)]) : []);
  const root = slot.as((value) => value ?? (counts ? newLeaf : []));

  const childrenOf = (node) =>
    counts
      ? node.at("children").as((list) => list ?? [], (list) => (list.length ? list : undefined))
      : node.as((value) => (Array.isArray(value) ? value : []), (list) => (list.length || node === root ? list : leaf));
  const nodes = layOut(root, childrenOf);
  const chosen = () => nodes.find((node) => node.key === form.state.get(`node ${slot.key}`)) ?? nodes[0];
  const face = (node) => numbersOf(node).map(([, each]) => textOf(each.value) || "?").join(counts ? "/" : ",") || node.name;
  const title = (node) => `${node.isLeaf ? "Leaf" : "Node"} ${node.name}`;
  const [across, height] = [nodes.filter((node) => !node.children.length).length, (nodes.at(-1).depth + 0.75) * LEVEL_PIXELS];
  /** In percent across, so that the tree narrows to fit, and in pixels down. */
  const centre = (node) => [(100 * (node.x + 0.5)) / across, (node.depth + 0.375) * LEVEL_PIXELS];
  const panel = tag("div", "node-panel");

  function choose(key, focus) {
    form.state.set(`node ${slot.key}`, key);
    form.redraw(focus);
  }

  function relabel() {
    for (const node of nodes) {
      const says = face(node) === node.name ? title(node) : `${title(node)}: ${face(node)}`;
      Object.assign(node.button, { textContent: face(node), ariaLabel: says, ariaPressed: `${node === chosen()}` });
    }
  }

  function fillPanel() {
    const node = chosen();
    const children = childrenOf(node.slot);
    const fields = numbersOf(node).map(([label, value]) => number({ label, required: true, isRow: true }, value));
    const add = () => (children.set([...children.value, newLeaf]), choose(node.key));
    function remove() {
      const siblings = childrenOf(node.parent.slot);
      siblings.set(siblings.value.toSpliced(node.place, 1));
      choose(node.parent.key, `node ${node.parent.key}`);
      form.offerUndo(`${title(node)} is removed.`);
    }
    const next = nodes.filter((other) => counts || other.isLeaf).sort((a, b) => (counts ? 0 : a.x - b.x));
    const after = next[(next.indexOf(node) + 1) % next.length];
    panel.onkeydown = (event) => {
      if (event.key !== "Enter" || !event.target.matches("input")) return;
      choose(after.key, after.slot.key.slice(0, -1));
      document.activeElement.select?.();
    };
    panel.replaceChildren(
      tag("strong", "", title(node)),
      ...fields,
      action("Add a child", add, { symbol: "plus", key: `add ${slot.key}` }),
      action("Remove", remove, { symbol: "x", key: `remove ${slot.key}`, disabled: !node.parent }),
    );
    relabel();
  }

  for (const node of nodes) {
    const select = () => (form.state.set(`node ${slot.key}`, node.key), fillPanel());
    const look = `tree-node ${node.isLeaf ? "leaf" : ""} ${node.depth % 2 || (node.isLeaf && !counts) ? "round" : ""}`;
    const type = () => (select(), panel.querySelector("input")?.focus(), panel.querySelector("input")?.select());
    node.button = action("", type, { look, key: `node ${node.key}`, onfocus: select });
    Object.assign(node.button.style, { left: `${centre(node)[0]}%`, top: `${centre(node)[1]}px` });
  }
  oneStop(nodes.map((node) => node.button), chosen().button);
  panel.oninput = relabel;
  fillPanel();

  const edges = document.createElementNS(SVG, "svg");
  edges.setAttribute("viewBox", `0 0 100 ${height}`);
  edges.setAttribute("preserveAspectRatio", "none");
  const path = edges.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", nodes.slice(1).map((node) => `M${centre(node.parent)}L${centre(node)}`).join(""));
  const picture = element("div", { className: "tree-picture" }, edges, ...nodes.map((node) => node.button));
  Object.assign(picture.style, { minWidth: `${across * (counts || paths.length > 1 ? 40 : 26)}px`, maxWidth: `${across * 60}px`, height: `${height}px` });
  const keys = `Press a node to change it.${counts || hasValues ? " After typing a number, Enter goes on to the next." : ""}`;
  return grouped(spec, slot, tag("div", "frame", scrolling(picture)), panel, helpLine(keys));
}

/** Every node, breadth-first, with its place in the picture and the name that students see. */
function layOut(root, childrenOf) {
  const nodes = [{ slot: root, key: root.key, depth: 0 }];
  for (const node of nodes) {
    const children = childrenOf(node.slot);
    node.children = children.value.map((_, place) => ({ slot: children.at(place), key: children.at(place).key, depth: node.depth + 1, parent: node, place }));
    node.isLeaf = Boolean(node.parent) && !node.children.length;
    nodes.push(...node.children);
  }
  let leaves = 0;
  (function position(node) {
    node.children.forEach(position);
    node.x = node.children.length ? (node.children[0].x + node.children.at(-1).x) / 2 : leaves++;
    node.name = `${leaves}`;
  })(nodes[0]);
  const letter = (place) => String.fromCharCode(65 + place);
  nodes.filter((node) => !node.isLeaf).forEach((node, place) => (node.name = (place < 26 ? "" : letter(Math.floor(place / 26) - 1)) + letter(place % 26)));
  return nodes;
}
