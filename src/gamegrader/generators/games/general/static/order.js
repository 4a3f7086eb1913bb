// Lines to put in order, with buttons, since dragging shuts out the keyboard.
import { takeLettered } from "./lettered.js";
import { element, iconButton, styleSheet } from "./parts.js";

await styleSheet("order.css");

export default function order({ count, code }, write, holder) {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ".slice(0, count)];
  const words = Object.keys(code).length ? takeListing(holder, code) : takeLettered(holder, letters);
  const [chosen, spare] = ["ol", "ul"].map((tag) => element(tag, { className: "ordered" }));
  const titled = (title, list) => element("div", {}, element("p", { className: "muted" }, title), Object.assign(list, { ariaLabel: title }));
  let used = [];

  /** The focus stays with the line, so that a key can move it again. */
  function change(next, ...labels) {
    write(next.join(", "));
    show(next);
    labels.map((label) => holder.querySelector(`[aria-label="${label}"]:enabled`)).find(Boolean)?.focus();
  }

  function item(letter) {
    const place = used.indexOf(letter);
    const [up, down, out] = [`Move ${letter} up`, `Move ${letter} down`, `Leave out ${letter}`];
    const moved = (step) => used.toSpliced(place, 1).toSpliced(place + step, 0, letter);
    const next = letters.filter((other) => other !== letter && !used.includes(other)).map((other) => `Use ${other}`);
    const use = () => change([...used, letter], ...next, out);
    const buttons = place < 0 ? [iconButton("plus", `Use ${letter}`, use)] : [
      Object.assign(iconButton("arrow-up", up, () => change(moved(-1), up, down)), { disabled: place === 0 }),
      Object.assign(iconButton("arrow-down", down, () => change(moved(1), down, up)), { disabled: place === used.length - 1 }),
      iconButton("x", out, () => change(used.toSpliced(place, 1), `Use ${letter}`)),
    ];
    return element("li", {}, words?.get(letter) ?? element("div", { className: "words" }, `${letter}.`), ...buttons);
  }

  function show(next) {
    used = next;
    chosen.replaceChildren(...used.map(item));
    spare.replaceChildren(...letters.filter((letter) => !used.includes(letter)).map(item));
  }

  return {
    help: "Add the lines to your order one by one, first to last.",
    view: [element("div", { className: "ordering" }, titled("Lines", spare), titled("Your order", chosen))],
    isWhole: true,
    load(text) {
      const given = text ? text.split(", ") : [];
      show([...new Set(given.filter((letter) => letters.includes(letter)))]);
      return used.length === given.length;
    },
  };
}

/** Lines of code are one listing, at the end of the statement. */
function takeListing(holder, code) {
  [...holder.closest(".question").querySelectorAll(":scope > .statement")].at(-1).lastElementChild.remove();
  const line = ([letter, text]) => [letter, element("code", { className: "words" }, `${letter}. ${text}`)];
  return new Map(Object.entries(code).map(line));
}
