// Taking stones from piles, by clicking a stone or moving a slider.
import { element } from "./parts.js";

const MOST_STONES_DRAWN = 64;

export function piles({ sizes, many, splits }, write) {
  const rows = sizes.filter(Boolean).map(pile);

  function pile(size) {
    const slider = element("input", { type: "range", min: 0, max: size, value: size, ariaLabel: `Stones left of the pile of ${size}` });
    const split = element("input", { type: "range", min: 0, max: size, value: 0, ariaLabel: `Stones split off the pile of ${size}` });
    const [said, splitSaid] = [element("span"), element("span", { className: "muted" })];
    const stone = (_, place) => element("span", { onclick: () => change(own, place === +slider.value ? size : place) });
    const drawn = Array.from({ length: size <= MOST_STONES_DRAWN ? size : 0 }, stone);
    const view = element("div", { className: "pile" }, said, slider, element("div", { className: "stones", ariaHidden: true }, ...drawn));
    if (splits) view.append(splitSaid, split);
    const own = {
      size,
      view,
      move() {
        const [left, apart] = [+slider.value, +split.value];
        if (left === size && !apart) return null;
        return `${size}->${apart ? `${left - apart}+${apart}` : left}`;
      },
      set(left, apart = +split.value) {
        slider.value = left;
        split.value = Math.min(apart, Math.max(left - 1, 0));
        said.textContent = own.move() ?? `Pile of ${size}`;
        splitSaid.textContent = `Split off ${split.value}`;
        drawn.forEach((one, place) => one.classList.toggle("taken", place >= left));
      },
    };
    slider.oninput = split.oninput = () => change(own, +slider.value);
    return own;
  }

  function change(own, left) {
    for (const other of many ? [] : rows) if (other !== own) other.set(other.size, 0);
    own.set(left);
    write([...new Set(rows.map((one) => one.move()))].filter(Boolean).join(", "));
  }

  return {
    help: `Click a stone to take it and all after it, or use the slider.${many ? " Each pile that you change is a move of its own." : ""}`,
    view: rows.map((one) => one.view),
    load(text) {
      const typed = [...text.matchAll(/(\d+) ?-> ?(\d+)(?: ?\+ ?(\d+))?/g)];
      for (const one of rows) {
        const place = typed.findIndex((move) => +move[1] === one.size);
        const [, , left = one.size, apart = 0] = place < 0 ? [] : typed.splice(place, 1)[0];
        one.set(+left + +apart, +apart);
      }
    },
  };
}
