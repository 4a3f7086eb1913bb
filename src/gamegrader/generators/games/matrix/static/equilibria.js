// A line of fields for each equilibrium, and a button for one more.
import { entry, textControl } from "./controls.js";
import { joined } from "./fields.js";
import { button, element, inTurn, styleSheet, withIcon } from "./parts.js";

await styleSheet("matrix.css");

export default function equilibria({ labels, around }, write) {
  const list = element("ol", { className: "equilibria" });
  const lines = [];

  function add() {
    const line = { text: "" };
    const controls = labels.map((label) => textControl(`Equilibrium ${lines.length + 1}, ${label.toLowerCase()}`, () => save()));
    const { save, load, unfinished } = joined(around, controls, (text) => {
      line.text = text;
      write(lines.map((each) => each.text).filter(Boolean).join("\n"));
    });
    inTurn(controls.map((control) => control.focusable));
    const entries = element("div", { className: "entries in-cells" }, ...labels.map((label, at) => entry(label, controls[at])));
    list.append(element("li", {}, entries, unfinished));
    lines.push(Object.assign(line, { load, first: controls[0].focusable }));
    return line;
  }

  function load(text) {
    const texts = text.split("\n").filter(Boolean);
    // The server's reading of what was just typed must not take away an empty line, or the focus.
    if (lines.length && texts.join() === lines.map((line) => line.text).filter(Boolean).join()) return lines.every((line) => line.load(line.text));
    while (lines.length < Math.max(texts.length, 1)) add();
    return lines.map((line, at) => line.load((line.text = texts[at] ?? ""))).every(Boolean);
  }

  return {
    help: "Give the probabilities of one equilibrium on each line. An empty line is left out.",
    view: [list],
    buttons: [withIcon("plus", button("Another equilibrium", () => add().first.focus()))],
    isWhole: true,
    load,
  };
}
