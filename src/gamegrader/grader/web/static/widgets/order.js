// Lines to put in order, with buttons, since dragging shuts out the keyboard.
import { button, element, namesIn, refill } from "./parts.js";

export function order({ count, lines }, write) {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, count)];
  const list = element("ul", { className: "ordered" });
  let used = [];

  function change(next) {
    write(next.join(", "));
    show(next);
  }

  function moved(place, step) {
    const next = used.toSpliced(place, 1);
    return next.toSpliced(Math.max(place + step, 0), 0, used[place]);
  }

  function item(letter) {
    const place = used.indexOf(letter);
    const buttons = place < 0 ? [button("Use", () => change([...used, letter]), `Use ${letter}`)] : [
      button("↑", () => change(moved(place, -1)), `Move ${letter} up`),
      button("↓", () => change(moved(place, 1)), `Move ${letter} down`),
      button("×", () => change(used.toSpliced(place, 1)), `Leave out ${letter}`),
    ];
    const words = `${letter}. ${lines[letter] ?? ""}`;
    return element("li", { className: place < 0 ? "row unused" : "row" }, element("span", {}, words), ...buttons);
  }

  function show(next) {
    used = next;
    refill(list, ...[...used, ...letters.filter((letter) => !used.includes(letter))].map(item));
  }

  return { help: "Use the lines one by one, first to last.", view: [list], load: (text) => show([...new Set(namesIn(text, letters))]) };
}
