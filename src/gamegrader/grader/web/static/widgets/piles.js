// Taking stones from piles, by clicking a stone or moving a slider.
import { element } from "./parts.js";

const MOST_STONES_DRAWN = 64;

/** What so many stones can be left as, the whole heap first. */
function ways(left, splits) {
  const counts = Array.from({ length: splits ? left : 0 }, (_, place) => place + 1);
  if (splits === "equal" && left) return counts.filter((count) => left % count === 0).map((count) => Array(count).fill(left / count));
  return [[left], ...counts.filter((apart) => 2 * apart <= left).map((apart) => [left - apart, apart])];
}

export default function piles({ sizes, many, splits }, write) {
  const rows = sizes.filter(Boolean).map(pile);

  function pile(size) {
    const slider = element("input", { type: "range", min: 0, max: size, value: size, ariaLabel: `Stones left of the pile of ${size}` });
    const split = element("input", { type: "range", min: 0, max: size, value: 0, ariaLabel: `Split of the pile of ${size}` });
    const [said, splitSaid] = [element("span"), element("span", { className: "muted" }, "Split it")];
    const stone = (_, place) => element("span", { onclick: () => change(own, place === +slider.value ? size : place) });
    const drawn = Array.from({ length: size <= MOST_STONES_DRAWN ? size : 0 }, stone);
    const view = element("div", { className: "pile" }, said, slider, element("div", { className: "stones", ariaHidden: true }, ...drawn));
    if (splits) view.append(splitSaid, split);
    const own = {
      size,
      view,
      move() {
        const heaps = ways(+slider.value, splits)[split.value];
        return heaps[0] === size ? null : `${size}->${heaps.join("+")}`;
      },
      set(left, way = +split.value) {
        slider.value = left;
        split.max = ways(+slider.value, splits).length - 1;
        split.value = Math.max(way, 0);
        said.textContent = own.move() ?? `Pile of ${size}`;
        split.ariaValueText = own.move() ?? "no split";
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
      const typed = [...text.matchAll(/(\d+) ?-> ?(\d+(?: ?\+ ?\d+)*)/g)];
      for (const one of rows) {
        const place = typed.findIndex((move) => +move[1] === one.size);
        const heaps = place < 0 ? [one.size] : typed.splice(place, 1)[0][2].split("+").map(Number).sort((a, b) => b - a);
        const left = Math.min(heaps.reduce((sum, heap) => sum + heap), one.size);
        one.set(left, ways(left, splits).findIndex((way) => `${way}` === `${heaps}`));
      }
    },
  };
}
