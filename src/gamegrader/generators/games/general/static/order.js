// Lines to put in order, with buttons, since dragging shuts out the keyboard.
import { button, element, namesIn, refill, styleSheet } from "./parts.js";

await styleSheet("order.css");

/** The statement's blocks for each letter: from a paragraph that starts with it in bold, up to the next. */
function lettered(statement, letters) {
  const found = {};
  let blocks = [];
  for (const block of [...(statement?.children ?? [])].reverse()) {
    blocks.unshift(block);
    const letter = letters[letters.length - 1 - Object.keys(found).length];
    if (block.firstChild?.nodeName === "STRONG" && block.firstChild.textContent === `${letter}.`) {
      [found[letter], blocks] = [blocks, []];
    }
  }
  return found;
}

export default function order({ count, code }, write, holder) {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, count)];
  const list = element("ul", { className: "ordered" });
  const prose = lettered(holder.closest("section")?.querySelector(".statement"), letters);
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
    const words = letter in code
      ? element("code", {}, `${letter}. ${code[letter]}`)
      : element("div", {}, ...(prose[letter]?.map((block) => block.cloneNode(true)) ?? [`${letter}.`]));
    return element("li", { className: place < 0 ? "row unused" : "row" }, words, ...buttons);
  }

  function show(next) {
    used = next;
    refill(list, ...[...used, ...letters.filter((letter) => !used.includes(letter))].map(item));
  }

  return { help: "Use the lines one by one, first to last.", view: [list], load: (text) => show([...new Set(namesIn(text, letters))]) };
}
