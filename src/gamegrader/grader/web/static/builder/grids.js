// Controls that are a grid or a row of cells: a matrix, sliding tiles, and spaces for coins.
import { element } from "../widgets/parts.js";
import { select } from "./inputs.js";
import { action, faultsAt, grouped, keyed, oneStop, tag } from "./pieces.js";
import { listOf, numberFrom, range, textOf, valueFrom } from "./values.js";

const FEWEST_SPACES = 20;

/** Menus for the number of rows and of columns. `resized(rows, columns)` gives the new grid. */
function sizes(spec, cells, least, resized) {
  const size = () => [cells.value.length, cells.value[0].length];
  const menus = [["Rows", spec.most], ["Columns", spec.item.most]].map(([label, most = 12], side) => {
    const slot = cells.as(() => size()[side], (count) => resized(...size().with(side, count)));
    slot.key = `${label} ${cells.key}`;
    return select({ label, required: true, choices: range(most - least + 1, least).map((count) => [count, `${count}`]) }, slot);
  });
  return tag("div", "columns sizes", ...menus);
}

function laidOut(className, columns, children) {
  const grid = tag("div", className, ...children);
  grid.style.setProperty("--columns", columns);
  return tag("div", "scroll", grid);
}

export function grid(spec, slot) {
  const cells = slot.as((rows) => (rows?.length ? rows : (spec.default?.length ? spec.default : [[0, 0], [0, 0]])));
  const read = spec.item.item.control === "number" ? numberFrom : valueFrom;
  const slots = cells.value.flatMap((row, down) => row.map((_, across) => cells.at(down).at(across)));
  const inputs = slots.map((cell) => {
    const [down, across] = cell.path.slice(-2);
    const input = element("input", { value: textOf(cell.value), ariaLabel: `Row ${down + 1}, column ${across + 1}`, autocomplete: "off" });
    input.oninput = () => cell.type(read(input.value));
    input.onfocus = () => input.select();
    return keyed(input, cell.key);
  });
  const faults = slots.map((cell) => faultsAt(cell));
  inputs.forEach((input, place) => input.setAttribute("aria-describedby", faults[place].id));
  const resized = (rows, columns) => range(rows).map((down) => range(columns).map((across) => cells.value[down]?.[across] ?? 0));
  return grouped(spec, slot, sizes(spec, cells, 1, resized), laidOut("matrix", cells.value[0].length, inputs), ...faults);
}

export function tiles(spec, slot) {
  const { form } = slot;
  const solved = (rows, columns) => range(rows).map((down) => range(columns).map((across) => (down * columns + across + 1) % (rows * columns)));
  const cells = slot.as((rows) => rows ?? solved(3, 3));
  const held = form.state.get(`held ${slot.key}`);

  function press(tile, place) {
    const swapped = (other) => (other === tile ? held : other === held ? tile : other);
    if (held !== undefined && held !== tile) cells.set(cells.value.map((row) => row.map(swapped)));
    form.state.set(`held ${slot.key}`, held === undefined ? tile : undefined);
    form.redraw(`${slot.key} ${place}`);
  }

  const buttons = cells.value.flat().map((tile, place) =>
    action(`${tile || ""}`, () => press(tile, place), { look: tile ? "plain toggle" : "plain toggle blank", key: `${slot.key} ${place}`, ariaLabel: tile ? `Tile ${tile}` : "The blank", ariaPressed: `${tile === held}` }),
  );
  return grouped(spec, slot, sizes(spec, cells, 2, solved), laidOut("tile-grid", cells.value[0].length, oneStop(buttons)));
}

export function spaces(spec, slot) {
  const taken = slot.as(listOf);
  const count = Math.min(Math.max(FEWEST_SPACES, ...taken.value.map((space) => space + 6)), spec.item.greatest + 1);
  const buttons = range(count).map((space) => {
    const isTaken = taken.value.includes(space);
    const press = () => (taken.set(isTaken ? taken.value.filter((other) => other !== space) : [...taken.value, space].sort((a, b) => a - b)), slot.form.redraw());
    return action(`${space}`, press, { look: "plain toggle", key: `${slot.key} ${space}`, ariaLabel: `Space ${space}`, ariaPressed: `${isTaken}` });
  });
  return grouped(spec, slot, tag("div", "inline spaces", ...oneStop(buttons)));
}
