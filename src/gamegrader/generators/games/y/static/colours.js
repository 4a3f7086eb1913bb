// A Y board to fill in.
import { board } from "./board.js";

const NEXT = { ".": "b", b: "w", w: "." };
const LOOKS = { b: { kind: "black", says: "black" }, w: { kind: "white", says: "white" } };

export default function colours(about, write) {
  const figure = board(about, cycle);
  let cells = new Map();
  const text = () => figure.names.map((one) => (one.startsWith("a") && one !== "a1" ? " / " : "") + cells.get(one)).join("");

  function cycle(name) {
    cells.set(name, NEXT[cells.get(name)]);
    write(text());
    figure.paint((one) => LOOKS[cells.get(one)]);
  }

  return {
    help: "Click a cell once for Black, twice for White.",
    view: [figure.view],
    isWhole: true,
    load(typed) {
      const signs = typed.toLowerCase().match(/[bw.]/g) ?? [];
      cells = new Map(figure.names.map((name, place) => [name, signs[place] ?? "."]));
      figure.paint((one) => LOOKS[cells.get(one)]);
      return !typed || typed === text();
    },
  };
}
