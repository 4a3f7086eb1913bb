// A figure with a button on each spot. It is one stop for Tab, and the arrow keys move within it.
import { button, element, picture, scrolling } from "./parts.js";

const PIXELS_A_UNIT = 44;
const LEAST_PIXELS_A_UNIT = 33;
const SPOT = 0.74;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function board({ svg, size, spots, only }, press) {
  const [width, height] = size;
  const places = Object.entries(spots).filter(([name]) => !only || only.includes(name));
  places.sort(([, a], [, b]) => a[1] - b[1] || a[0] - b[0]);
  const frame = element("div", { className: "board", role: "group", ariaLabel: "Board. Use the arrow keys." }, picture(svg));
  Object.assign(frame.style, { maxWidth: `${width * PIXELS_A_UNIT}px`, minWidth: `${width * LEAST_PIXELS_A_UNIT}px` });
  const buttons = new Map();

  for (const [name, [x, y]] of places) {
    const spot = button("", () => press(name), name);
    Object.assign(spot, { className: "spot", tabIndex: buttons.size ? -1 : 0 });
    Object.assign(spot.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%`, width: `${(100 * SPOT) / width}%` });
    spot.onfocus = () => buttons.forEach((other) => (other.tabIndex = other === spot ? 0 : -1));
    spot.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      buttons.get(towards(places, name, ARROWS[event.key]))?.focus();
    };
    buttons.set(name, spot);
    frame.append(spot);
  }

  /** `look(name)` gives what a spot shows, and `says` that in words. */
  function paint(look) {
    for (const [name, spot] of buttons) {
      const { kind = "", text = "", tag, says } = look(name) ?? {};
      spot.dataset.look = kind;
      spot.ariaLabel = says ? `${name}, ${says}` : name;
      spot.replaceChildren(text, ...(tag ? [element("span", { className: "tag" }, tag)] : []));
    }
  }

  return { view: scrolling(frame), names: [...buttons.keys()], paint, focus: (name) => buttons.get(name).focus() };
}

/** Left and right go through every spot in reading order, so none is out of reach. */
function towards(places, from, [across, down]) {
  const place = places.findIndex(([name]) => name === from);
  if (across) return places[place + across]?.[0];
  const [x, y] = places[place][1];
  const distance = ([, spot]) => Math.abs(spot[0] - x) + 2 * Math.abs(spot[1] - y);
  return places.filter(([, spot]) => (spot[1] - y) * down > 0.1).sort((a, b) => distance(a) - distance(b))[0]?.[0];
}

export const turnsFrom = (first) => (first === "white" ? ["white", "black"] : ["black", "white"]);

/** A line of play as numbered stones. */
export function stones(line, first) {
  const turns = turnsFrom(first);
  return (name) => {
    const turn = line.lastIndexOf(name);
    return turn < 0 ? null : { kind: turns[turn % 2], text: `${turn + 1}`, says: `move ${turn + 1}` };
  };
}
