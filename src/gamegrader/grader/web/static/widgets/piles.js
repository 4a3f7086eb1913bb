// Taking stones from the piles in the figure. Under each pile is a field with what is left of it.
import { canvas } from "./board.js";
import { element, inTurn, textField } from "./parts.js";

const heapsIn = (text) => (/^\d+( ?\+ ?\d+)*$/.test(text) ? text.split("+").map(Number) : null);
const sum = (heaps) => heaps.reduce((total, heap) => total + heap, 0);

/** What so many stones can be left as, the whole heap first. */
function ways(left, splits) {
  const counts = Array.from({ length: left }, (_, place) => place + 1);
  if (splits === "equal" && left) return counts.filter((count) => left % count === 0).map((count) => Array(count).fill(left / count));
  return [[left], ...counts.filter((apart) => 2 * apart <= left).map((apart) => [left - apart, apart])];
}

export default function piles(about, write) {
  const { sizes, many, splits } = about;
  const { view, frame } = canvas(about, "Piles");
  const drawn = [...frame.querySelectorAll("circle")];
  const all = sizes.map((size) => pile(size, drawn.splice(0, size)));
  frame.append(element("div", { className: "piles" }, ...all.map((one) => one.view)));
  inTurn(all.filter((one) => one.size).map((one) => one.field));

  function pile(size, stones) {
    const field = textField(`Left of the pile of ${size}`, { placeholder: "leave", inputMode: splits ? "text" : "numeric" });
    const split = element("select", { ariaLabel: `Split of the pile of ${size}` });
    const own = { size, field, view: element("div", {}, ...(!size ? [] : splits ? [field, split] : [field])), paint };
    const left = () => heapsIn(field.value.trim()) ?? [size];

    function paint() {
      const [heaps, total] = [left(), sum(left())];
      const heapOf = heaps.flatMap((heap, at) => Array(Math.min(heap, size)).fill(at % 2 ? "apart" : "kept"));
      stones.forEach((stone, place) => (stone.dataset.state = heapOf[place] ?? "taken"));
      const options = splits ? ways(Math.min(total, size), splits).map((way) => way.join("+")) : [];
      split.replaceChildren(...options.map((value, at) => element("option", { value }, at ? value : "no split")));
      split.value = heaps.toSorted((a, b) => b - a).join("+");
    }

    function leave(text) {
      field.value = text === `${size}` ? "" : text;
      change(own);
    }

    stones.forEach((stone, place) => {
      stone.onclick = () => leave(`${sum(left()) === place ? size : place}`);
      stone.onpointerenter = () => stones.forEach((other, at) => other.classList.toggle("pointed", at >= place));
      stone.onpointerleave = () => stones.forEach((other) => other.classList.remove("pointed"));
    });
    field.oninput = () => change(own);
    split.onchange = () => leave(split.value);
    return own;
  }

  function change(own) {
    for (const other of many ? [] : all) if (other !== own) other.field.value = "";
    const moved = all.filter(({ field }) => field.value.trim());
    write([...new Set(moved.map(({ size, field }) => `${size}->${field.value.trim()}`))].join(", "));
    all.forEach((one) => one.paint());
  }

  return {
    help: `Click a stone to take it and all above it, or say what to leave.${many ? " Each pile that you change is a move of its own." : ""}`,
    view: [view],
    load(text) {
      const moves = text ? text.split(", ").map((move) => /^(\d+)->(.+)$/.exec(move) ?? []) : [];
      for (const one of all) {
        const place = moves.findIndex(([, size]) => one.size && +size === one.size);
        one.field.value = place < 0 ? "" : moves.splice(place, 1)[0][2];
        one.paint();
      }
      return !moves.length || !many;
    },
  };
}
