// A table's fields, each with the control that its description names.
import { TOOLS } from "./board-tools.js";
import { cellsBoard, marks } from "./board.js";
import { code } from "./code.js";
import { file } from "./files.js";
import { grid, spaces, tiles } from "./grids.js";
import { check, long, number, select, span, text, time, value } from "./inputs.js";
import { choices, order } from "./lettered.js";
import { markdown } from "./markdown.js";
import { disclosureOf, grouped, tag } from "./pieces.js";
import { questions } from "./pools.js";
import { asList, asPairs, rows } from "./rows.js";
import { tree } from "./tree.js";
import { listOf, orNothing, range, same } from "./values.js";
import { variables } from "./variables.js";

const CONTROLS = {
  ...{ text, name: text, long, value, number, select, check, time, range: span, markdown, code, file },
  ...{ list, tuple, group, table: pairs, grid, tiles, spaces, tree, marks, choices, order, variables, questions },
};

export function control(spec, slot, context = {}) {
  const isFromFile = slot.value?.file !== undefined && ["text", "markdown", "code"].includes(spec.control);
  return (isFromFile ? file : (CONTROLS[spec.control] ?? value))(spec, slot, context);
}

/** `isLocked(name)` says which cannot be edited. With `hidesLocked`, those are left out. */
export function fields(specs, table, { isLocked, hidesLocked, position = { table, specs } } = {}) {
  const valueOf = (name) => table.at(name).value ?? specs.find((spec) => spec.name === name)?.default;
  const applies = ({ when, name, default: usual }) =>
    !when || !same(valueOf(name), usual) || Object.entries(when).some(([other, values]) => values.includes(valueOf(other)));
  const isAllLocked = (spec) => [spec.name, ...(spec.settings.with ?? [])].every((name) => isLocked?.(name));
  const isNamedInKeys = (spec) => spec.control === "variables" && orNothing(valueOf(spec.name));
  const shown = specs.filter((spec) => spec.control !== "hidden" && applies(spec) && !(hidesLocked && isAllLocked(spec) && !isNamedInKeys(spec)));
  const onBoard = shown.filter((spec) => TOOLS[spec.control]);

  // The board comes after the menus that say how large it is and whose turn it is.
  const last = shown.findLast((spec) => onBoard.includes(spec) || (onBoard.length && spec.control === "select"));
  const lockedIf = (spec, made) => (isAllLocked(spec) ? locked(made) : made);
  const draw = (spec) => [
    !onBoard.includes(spec) && lockedIf(spec, control(spec, table.at(spec.name), { table, isLocked, position })),
    spec === last && lockedIf(onBoard[0], cellsBoard(onBoard, table, position)),
  ];

  const [usual, advanced] = [false, true].map((wanted) => shown.filter((spec) => spec.advanced === wanted).flatMap(draw));
  const changed = shown.filter((spec) => spec.advanced && spec.control !== "name" && !same(valueOf(spec.name), spec.default)).map(({ name }) => name);
  return tag("div", "whole", tag("div", "fields", ...usual), advanced.length > 0 && disclosureOf(changed, table, "More options", tag("div", "fields", ...advanced)));
}

export function locked(made) {
  const holder = tag("fieldset", made.matches(".whole") ? "locked whole" : "locked", made);
  holder.disabled = true;
  return holder;
}

/** The value of a new row. A `name` is made up, unlike those of the `others`. */
export function blank(spec, noun, others = []) {
  if (spec.control === "tuple") return spec.items.map((item) => blank(item));
  if (spec.control === "group") {
    const unused = (name) => range(others.length + 1, 1).map((n) => `${noun}-${n}`).find((made) => others.every((other) => other[name] !== made));
    return Object.fromEntries(spec.fields.filter((field) => field.control === "name").map(({ name }) => [name, unused(name)]));
  }
  return { number: spec.least > 0 ? spec.least : 1, check: false, select: spec.choices?.[0][0], list: [], grid: [], table: {} }[spec.control] ?? "";
}

const inRow = (item, label, more) => ({ noun: "item", settings: {}, ...item, label, bare: true, isRow: true, required: true, ...more });

function list(spec, slot, { position }) {
  const items = asList(spec, slot);
  const isShort = ["number", "value"].includes(spec.item.control);
  const draw = (row, label) => [control(inRow(spec.item, label, { settings: spec.settings }), row, { position })];
  return grouped(spec, slot, ...rows(spec, items, { draw, make: () => blank(spec.item, spec.noun, items.value), isShort }));
}

function tuple(spec, slot) {
  const items = slot.as((all) => spec.items.map((_, place) => listOf(all)[place] ?? ""), (all) => (spec.isRow || all.some((one) => one !== "") ? all : undefined));
  const labels = spec.settings.labels;
  const inputs = spec.items.map((item, place) => control(inRow(item, labels?.[place] ?? `${spec.label}, ${place + 1}`, { bare: !labels }), items.at(place)));
  return grouped(spec, slot, tag("div", "columns", ...inputs));
}

function group(spec, slot, { position }) {
  return grouped(spec, slot, fields(spec.fields, slot.as((table) => table ?? {}, spec.required ? undefined : orNothing), { position }));
}

function pairs(spec, slot) {
  const draw = (pair, label) => [tag("div", "columns", text(inRow({}, `${label}: name`, { placeholder: "Name" }), pair.at(0)), control(inRow(spec.item, `${label}: value`), pair.at(1)))];
  return grouped(spec, slot, ...rows(spec, asPairs(slot), { draw, make: () => ["", blank(spec.item, spec.noun)], isUnordered: true }));
}

/** Draws a table's fields one at a time, by name, for a form that lays them out itself. */
export function byName(specs, table) {
  return (name, changes) => control({ ...specs.find((spec) => spec.name === name), ...changes }, table.at(name), { table });
}
