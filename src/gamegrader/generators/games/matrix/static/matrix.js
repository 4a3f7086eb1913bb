// A field for the probability of each row at its right, and of each column under it, in the statement's own matrix.
import { textControl } from "./controls.js";
import { joined } from "./fields.js";
import { element, inTurn, styleSheet } from "./parts.js";

await styleSheet("matrix.css");

export default function matrix({ sides, around, readOnly }, write, holder) {
  const table = holder.closest(".question").querySelector(".stage table");
  const part = holder.closest(".part");
  const headings = { row: [...table.tBodies[0].rows].map((row) => row.cells[0]), column: [...table.querySelectorAll("thead th:not(.share)")] };
  const control = ({ textContent }) => textControl(`Probability of ${textContent.toLowerCase()}`, () => text.save(), { disabled: readOnly });
  const cell = ({ view }) => element("td", { className: "share" }, view);
  const title = (scope) => element("th", { scope, className: "share" }, "Probability");
  table.classList.add("matrix");

  const controls = sides.flatMap((side) => {
    const own = headings[side].map(control);
    if (side === "column") table.createTFoot().insertRow().append(title("row"), ...own.map(cell));
    else {
      table.tHead.rows[0].append(title("col"));
      own.forEach((one, at) => table.tBodies[0].rows[at].append(cell(one)));
    }
    return own;
  });
  const text = joined(around, controls, write);
  inTurn(controls.map((one) => one.view));
  for (const { view } of controls) view.onfocus = view.onblur = () => part.classList.toggle("has-board", document.activeElement === view);

  const where = sides.map((side) => (side === "row" ? "beside each row" : "under each column")).join(" and ");
  return { help: `Give a probability ${where} of the matrix.`, view: [text.unfinished], load: text.load };
}
