// Knocking down adjacent pins of one group in a row.
import { board } from "./board.js";
import { styleSheet } from "./parts.js";

await styleSheet("pins.css");

export default function pins(about, write) {
  const figure = board(about, press);
  const names = [...figure.names];
  const groups = about.groups.map((size) => names.splice(0, size));
  // The group that the move is in, and the places in it of the first and the last pin to fall.
  let move = null;

  function text() {
    if (!move) return "";
    const sides = [move.first, move.group.length - 1 - move.last].filter(Boolean).sort((a, b) => b - a);
    return `${move.group.length}->${sides.join("+") || 0}`;
  }

  function pressed(group, place) {
    if (move?.group !== group) return { group, first: place, last: place };
    const { first, last } = move;
    if (place < first || place > last) return { group, first: Math.min(first, place), last: Math.max(last, place) };
    if (first === last) return null;
    return place === first ? { group, first: first + 1, last } : { group, first, last: place - 1 };
  }

  function press(name) {
    const group = groups.find((one) => one.includes(name));
    move = pressed(group, group.indexOf(name));
    write(text());
    paint();
  }

  function parse(typed) {
    const [, size, left, right = 0] = /^(\d+)->(\d+)(?:\+(\d+))?$/.exec(typed.replace(/\s/g, "")) ?? [];
    const group = groups.find((one) => one.length === +size);
    return group && +left + +right < size ? { group, first: +left, last: size - 1 - right } : null;
  }

  function paint() {
    const down = move ? move.group.slice(move.first, move.last + 1) : [];
    figure.paint((name) => (down.includes(name) ? { kind: "cut", text: "✕", says: "knocked down" } : null));
  }

  return {
    help: "Click the first and the last pin to knock down. Click one again to stand it up.",
    view: [figure.view],
    load(typed) {
      // The text does not say which of two equal groups was clicked, or which side.
      if (typed !== text()) move = parse(typed);
      paint();
    },
  };
}
