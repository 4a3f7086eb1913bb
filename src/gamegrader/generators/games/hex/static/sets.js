// A list of sets of cells.
import { board } from "./board.js";
import { button, namesIn } from "./parts.js";

export default function sets(about, write) {
  const figure = board(about, toggle);
  let all = [[]];

  function toggle(name) {
    const last = all.pop();
    all.push(last.includes(name) ? last.filter((one) => one !== name) : [...last, name]);
    write(all.filter((cells) => cells.length).map((cells) => `{${cells.join(", ")}}`).join(", "));
    paint();
  }

  function next() {
    if (all.at(-1).length) all.push([]);
    paint();
  }

  function previous() {
    if (all.length > 1) all = [all.at(-1), ...all.slice(0, -1)].filter((cells) => cells.length);
    paint();
  }

  const paint = () => figure.paint((name) => (all.at(-1).includes(name) ? { kind: "picked", text: "✓", says: "in this set" } : null));
  return {
    help: "Click the cells of one set, then start the next.",
    view: [figure.view],
    buttons: [button("Next set", next), button("Previous set", previous)],
    load(text) {
      all = [...(text.match(/\{[^{}]*\}/g) ?? []).map((cells) => namesIn(cells, figure.names)), []];
      paint();
    },
  };
}
