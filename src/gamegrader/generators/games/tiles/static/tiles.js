// A sliding-tile puzzle that records the tiles slid.
import { button, element, hasOnly, picture, styleSheet } from "./parts.js";

await styleSheet("tiles.css");

// From the blank, to the tile that each key slides into it.
const KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export default function tiles({ cols, tiles: start, goal }, write) {
  const buttons = new Map(start.filter(Boolean).map((tile) => [tile, button(`${tile}`, () => change([...slid, tile]), `Tile ${tile}`)]));
  const tray = element("div", { className: "tiles", role: "group", ariaLabel: "Tiles. The arrow keys slide them." }, ...buttons.values());
  const [count, said] = [element("span"), element("span", { className: "unseen" })];
  const placeOf = (cell) => [cell % cols, Math.floor(cell / cols)];
  let slid = [];
  tray.style.setProperty("--cols", cols);
  tray.style.setProperty("--rows", start.length / cols);

  function after(slides) {
    const now = [...start];
    for (const tile of slides) {
      const [from, to] = [now.indexOf(tile), now.indexOf(0)];
      const [[x, y], [blankX, blankY]] = [placeOf(from), placeOf(to)];
      if (from < 0 || Math.abs(x - blankX) + Math.abs(y - blankY) !== 1) return null;
      [now[from], now[to]] = [0, tile];
    }
    return now;
  }

  function change(slides) {
    if (!after(slides)) return;
    write(slides.join(", "));
    show(slides);
  }

  function show(slides) {
    slid = slides;
    const now = after(slid);
    for (const [tile, one] of buttons) {
      const [x, y] = placeOf(now.indexOf(tile));
      one.style.translate = `${100 * x}% ${100 * y}%`;
      one.ariaDisabled = !after([...slid, tile]);
    }
    count.textContent = `${slid.length} ${slid.length === 1 ? "slide" : "slides"}`;
    said.textContent = `: ${now.map((one, place) => `${place && place % cols === 0 ? "/ " : ""}${one || "blank"}`).join(" ")}`;
  }

  tray.onkeydown = (event) => {
    if (!KEYS[event.key]) return;
    event.preventDefault();
    const [now, [across, down]] = [after(slid), KEYS[event.key]];
    change([...slid, now[now.indexOf(0) + across + down * cols]]);
  };

  const beside = element("div", {}, picture(goal), element("p", { className: "muted", role: "status" }, count, said));
  return {
    help: "Click a tile beside the blank to slide it, or use the arrow keys.",
    view: [element("div", { className: "pane puzzle" }, tray, beside)],
    shorten: () => change(slid.slice(0, -1)),
    load(text) {
      const slides = (text.match(/\d+/g) ?? []).map(Number);
      while (!after(slides)) slides.pop();
      show(slides);
      return hasOnly(text, slides);
    },
  };
}
