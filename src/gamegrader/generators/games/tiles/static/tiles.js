// A sliding-tile puzzle that records the tiles slid.
import { button, element, refill, styleSheet } from "./parts.js";

await styleSheet("tiles.css");

export default function tiles({ cols, tiles: start }, write) {
  const grid = element("div", { className: "tiles", role: "group", ariaLabel: "Tiles" });
  const said = element("p", { role: "status" });
  grid.style.gridTemplateColumns = `repeat(${cols}, auto)`;
  let slid = [];

  function after(slides) {
    const now = [...start];
    for (const tile of slides) {
      const [from, to] = [now.indexOf(tile), now.indexOf(0)];
      if (from < 0 || Math.abs((from % cols) - (to % cols)) + Math.abs(Math.floor(from / cols) - Math.floor(to / cols)) !== 1) return null;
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
    const tile = (one) => (one ? button(`${one}`, () => change([...slid, one]), `Tile ${one}`) : element("span", { className: "blank" }));
    refill(grid, ...now.map(tile));
    const rows = now.map((one, place) => `${place && place % cols === 0 ? "/ " : ""}${one || "blank"}`);
    said.textContent = `After ${slid.length} slides: ${rows.join(" ")}`;
  }

  return {
    help: "Click a tile beside the blank to slide it.",
    view: [grid, said],
    buttons: [button("Undo", () => change(slid.slice(0, -1)))],
    load(text) {
      const slides = (text.match(/\d+/g) ?? []).map(Number);
      while (!after(slides)) slides.pop();
      show(slides);
    },
  };
}
