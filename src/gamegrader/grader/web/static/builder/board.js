// A position that is set by pressing a board. The server draws the empty board, and the stones are put on here.
import { board } from "../widgets/board.js";
import { element } from "../widgets/parts.js";
import { TOOLS } from "./board-tools.js";
import { select } from "./inputs.js";
import { action, faultsAt, helpLine, keyed, tag } from "./pieces.js";
import { post } from "./requests.js";
import { range } from "./values.js";

const drawn = new Map();

/** The fields that have a tool, on one board. The board of a row also shows the position's stones. */
export function cellsBoard(own, table, position) {
  const toolOf = (spec, holder) => ({ ...spec, slot: holder.at(spec.name), ...TOOLS[spec.control](spec, holder.at(spec.name), position) });
  const behind = position.specs.filter((spec) => spec.control === "stones" && !own.includes(spec));
  const { figure, sized_by: sizes } = own[0].settings;
  const fields = Object.fromEntries(sizes.map((name) => [name, position.table.value[name]]));
  return pressable(table, { figure, fields }, own.map((spec) => toolOf(spec, table)), behind.map((spec) => toolOf(spec, position.table)));
}

/** A board that is written as a character for each cell: in one text of some `width`, or as a triangle of rows. */
export function marks(spec, slot) {
  const { figure, width } = spec.settings;
  const triangle = (size, old = []) => range(size).map((row) => old[row] ?? ".".repeat(row + 1));
  const rows = width
    ? slot.as((text) => (text ?? ".".repeat(width ** 2)).toLowerCase().match(new RegExp(`.{${width}}`, "g")), (all) => all.join(""))
    : slot.as((all) => (all ?? triangle(4)).map((row) => row.toLowerCase()));
  const place = (cell) => [Number(cell.slice(1)) - 1, cell.charCodeAt(0) - 97];
  const signAt = (cell) => rows.value[place(cell)[0]][place(cell)[1]];

  const tools = spec.choices.map(([sign, label], number) => {
    const colour = number ? "white" : "black";
    function press(cell) {
      const [row, column] = place(cell);
      rows.at(row).set([...rows.value[row]].with(column, signAt(cell) === sign ? "." : sign).join(""));
    }
    const look = (cell) => signAt(cell) === sign && { kind: width ? `sign-${colour}` : colour, text: width ? label : "", says: label };
    return { label, slot, colour: width ? "none" : colour, press, look, clear: () => rows.set(rows.value.map((row) => row.replaceAll(sign, "."))) };
  });
  const blank = rows.value.map((row) => ".".repeat(row.length));
  const view = pressable(slot, { figure, fields: { [spec.name]: width ? blank.join("") : blank } }, tools);
  if (width) return view;
  const size = rows.as((all) => all.length, (length) => triangle(length, rows.value));
  size.key = `size ${slot.key}`;
  const sizes = range(spec.most - spec.fewest + 1, spec.fewest).map((each) => [each, `${each}`]);
  return tag("div", "fields whole", select({ label: "Board size", required: true, choices: sizes }, size), view);
}

function pressable(owner, request, tools, behind = []) {
  const { form } = owner;
  const [palette, frame, below] = [tag("div", "inline palette"), tag("div", "frame"), tag("div")];
  const chosen = () => tools[form.state.get(`tool ${owner.key}`)] ?? tools[0];
  // The boards of a list's rows show the same stones.
  const and = (change) => (cell) => (change(cell), form.holder.querySelectorAll(".position").forEach((each) => each.paint()));
  let shown;

  const buttons = tools.map((tool, place) => {
    const button = action(tool.label, and(() => form.state.set(`tool ${owner.key}`, place)), { look: "plain toggle", key: `${tool.slot.key} ${place}` });
    button.prepend(tag("span", `swatch ${tool.colour ?? ""}`));
    return button;
  });
  palette.append(...buttons);

  /** The first look is the cell's own, and the others are a tag under it. */
  function look(cell) {
    const [first, ...others] = [...behind, ...tools].map((tool) => tool.look(cell)).filter(Boolean);
    const says = [first, ...others].map((each) => each?.says).join(", ");
    return first && { ...first, says, tag: others.map(({ text }) => text ?? "").join("") || (others.length && first.kind !== "picked" ? "•" : "") };
  }

  function paint() {
    const tool = chosen();
    const focus = below.contains(document.activeElement) && document.activeElement.textContent;
    buttons.forEach((button, place) => (button.ariaPressed = `${tools[place] === tool}`));
    shown?.paint(look);
    const isOnBoard = (cell) => cell === "pass" || !shown || shown.names.includes(cell);
    const actions = { ...tool.actions, [tools.length > 1 ? "Clear these" : "Clear"]: tool.clear ?? (() => tool.cells.set([])) };
    const listed = tools.filter((each) => each.cells && !each.cells.value.every(isOnBoard));
    if (listed.length) actions["Remove what is off the board"] = () => listed.forEach((each) => each.cells.set(each.cells.value.filter(isOnBoard)));
    const extra = Object.entries(actions).map(([words, act]) => action(words, and(act), { look: "quiet", key: `${tool.slot.key} ${words}` }));
    below.replaceChildren(...[helpLine(tool.help), helpLine(tool.summary?.()), tag("div", "inline", ...extra)].filter(Boolean));
    if (focus) (extra.find((button) => button.textContent === focus) ?? extra[0]).focus();
  }

  function show(about) {
    shown = board(about, and((cell) => chosen().press(cell)));
    frame.replaceChildren(shown.view);
    frame.querySelectorAll("button").forEach((spot, place) => keyed(spot, `spot ${owner.key} ${place}`));
    paint();
  }

  const key = JSON.stringify(request);
  if (drawn.has(key)) show(drawn.get(key));
  else {
    const cannot = ({ status, message }) => frame.append(helpLine(status === 422 ? "Choose the size of the board." : message));
    post(form.about.addresses.board, request).then((about) => show(drawn.set(key, about).get(key)), cannot);
    paint();
  }
  const faults = [...new Map(tools.map(({ slot }) => [slot.key, slot])).values()].map((slot) => faultsAt(slot));
  return element("div", { className: "field whole position", role: "group", ariaLabel: "Position", paint }, palette, frame, ...faults, below);
}
