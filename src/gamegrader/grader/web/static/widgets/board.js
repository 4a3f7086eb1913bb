// A figure with a button on each spot. It is one stop for Tab, and the arrow keys move within it.
import { button, element, oneStop, picture, scrolling, styleSheet } from "./parts.js";

// A Hex cell has two neighbours below it. Down takes the one in its own column, and Up comes back.
const LEAN = 0.01;

/** The figure in a frame that grows and shrinks. `put(child, point)` lays an element over it. */
export function canvas({ svg, size: [width, height] }, label = "Board") {
  styleSheet("board.css");
  const drawn = picture(svg);
  drawn.removeAttribute("tabindex");
  const frame = element("div", { className: "board", role: "group", ariaLabel: label }, drawn);
  frame.dataset.kind = drawn.dataset.kind;
  frame.style.setProperty("--across", width);
  frame.style.setProperty("--down", height);

  function put(child, [x, y]) {
    Object.assign(child.style, { left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
    frame.append(child);
    return child;
  }

  return { view: scrolling(frame), frame, put };
}

/** Each spot's name and point, in reading order. */
export function placesOf({ spots, only }) {
  const places = Object.entries(spots).filter(([name]) => !only || only.includes(name));
  return places.sort(([, a], [, b]) => a[1] - b[1] || a[0] - b[0]);
}

export function board(about, press) {
  const { view, frame, put } = canvas(about, "Board. Use the arrow keys.");
  const places = placesOf(about);
  const spot = (name) => Object.assign(button("", () => press(name), name), { className: "spot" });
  const buttons = new Map(places.map(([name, point]) => [name, put(spot(name), point)]));
  oneStop([...buttons.values()], (place, key) => towards(places, place, key));

  /** `look(name)` gives what a spot shows, and `says` that in words. `turn` is the colour of the next stone. */
  function paint(look, turn = "") {
    frame.dataset.turn = turn;
    for (const [name, one] of buttons) {
      const { kind = "", text = "", tag, says } = look(name) ?? {};
      one.dataset.look = kind;
      one.ariaLabel = says ? `${name}, ${says}` : name;
      one.replaceChildren(element("span", {}, text), ...(tag ? [element("span", { className: "tag" }, tag)] : []));
    }
  }

  return { view, names: [...buttons.keys()], paint, focus: (name) => buttons.get(name).focus() };
}

/** Left and right go through every spot in reading order, so none is out of reach. */
function towards(places, place, key) {
  if (key === "ArrowLeft" || key === "ArrowRight") return place + (key === "ArrowLeft" ? -1 : 1);
  const [[x, y], down] = [places[place][1], key === "ArrowUp" ? -1 : 1];
  const distance = ([, spot]) => Math.abs(spot[0] - x - down * LEAN) + 2 * Math.abs(spot[1] - y);
  return places.indexOf(places.filter(([, spot]) => (spot[1] - y) * down > 0.1).sort((a, b) => distance(a) - distance(b))[0]);
}

export const turnsFrom = (first) => (first === "white" ? ["white", "black"] : ["black", "white"]);

export const turnAfter = (line, first) => turnsFrom(first)[line.length % 2];

/** A line of play as numbered stones. */
export function stones(line, first) {
  const turns = turnsFrom(first);
  return (name) => {
    const turn = line.lastIndexOf(name);
    return turn < 0 ? null : { kind: turns[turn % 2], text: `${turn + 1}`, says: `move ${turn + 1}` };
  };
}
