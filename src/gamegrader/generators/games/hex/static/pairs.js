// A choice for each pair of cells. The pair that is being answered is ringed on the board.
import { canvas } from "./board.js";
import fields from "./fields.js";
import { element } from "./parts.js";

export default function pairs(about, write) {
  const widget = fields(about, write);
  const { view, put } = canvas(about);
  const rings = [0, 1].map(() => element("span", { className: "ring" }));
  const ring = (place) => about.pairs[place].forEach((cell, end) => put(rings[end], about.spots[cell]));
  widget.view[0].querySelectorAll(".entry").forEach((entry, place) => {
    for (const type of ["pointerenter", "focusin"]) entry.addEventListener(type, () => ring(place));
  });
  return { ...widget, view: [view, ...widget.view] };
}
