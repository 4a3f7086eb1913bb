// A list of sets of cells. The board shows one of them at a time.
import { board } from "./board.js";
import { button, element, hasOnly, namesIn, refill, withIcon } from "./parts.js";

const written = (cells) => `{${cells.join(", ")}}`;

export default function sets(about, write) {
  const figure = board(about, toggle);
  const chips = element("div", { className: "row chips" });
  // `current` is one past the last set while a new one has no cell yet.
  let [all, current] = [[], Infinity];
  const cells = () => all[current] ?? [];

  function toggle(name) {
    const next = cells().includes(name) ? cells().filter((one) => one !== name) : [...cells(), name];
    all = all.toSpliced(current, 1, ...(next.length ? [next] : []));
    write(all.map(written).join(", "));
    show(next.length ? current : all.length);
  }

  function show(place) {
    current = Math.min(place, all.length);
    figure.paint((name) => (cells().includes(name) ? { kind: "picked", text: "✓", says: "in this set" } : null));
    const chip = (one, at) => Object.assign(button(written(one), () => show(at), `Set ${at + 1}: ${written(one)}`), { ariaPressed: at === current, className: "browses" });
    const another = withIcon("plus", button("Next set", () => show(all.length), "Next set"));
    refill(chips, ...all.map(chip), ...(about.readOnly ? [] : [another]));
  }

  return {
    help: "Click the cells of one set on the board, then start the next. Click a set here to change it.",
    view: [figure.view, chips],
    isWhole: true,
    load(text) {
      const count = all.length;
      all = (text.match(/\{[^{}]+\}/g) ?? []).map((one) => namesIn(one, figure.names)).filter((one) => one.length);
      show(about.readOnly ? 0 : all.length === count ? current : all.length);
      return hasOnly(text, all.flat());
    },
  };
}
