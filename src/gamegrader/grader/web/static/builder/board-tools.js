// What pressing a cell does to each kind of field. A tool gives `press(cell)` and `look(cell)`.
import { listOf } from "./values.js";

// As in the statements, which keep B and W for stones.
const PAIR_LETTERS = "ACDEFGHIJKLMNOPQRSTUVXYZ";

const lower = (names) => listOf(names).map((name) => String(name).toLowerCase());
const cellsOf = (spec, slot) => slot.as(lower, (cells) => (cells.length || spec.required ? cells : undefined));
const toggled = (cells, cell) => (cells.includes(cell) ? cells.filter((other) => other !== cell) : [...cells, cell]);

function stones(spec, slot, { table, specs }) {
  const own = cellsOf(spec, slot);
  const others = specs.filter((other) => other.control === "stones" && other !== spec).map((other) => cellsOf(other, table.at(other.name)));
  function press(cell) {
    for (const other of others) if (other.value.includes(cell)) other.set(toggled(other.value, cell));
    own.set(toggled(own.value, cell));
  }
  const { colour } = spec.settings;
  return { press, look: (cell) => own.value.includes(cell) && { kind: colour, says: colour }, cells: own, colour };
}

function cells(spec, slot) {
  const own = cellsOf(spec, slot);
  return { press: (cell) => own.set(toggled(own.value, cell)), look: (cell) => own.value.includes(cell) && { kind: "picked", says: spec.label }, cells: own };
}

function cell(spec, slot) {
  const own = slot.as(lower, ([only]) => only);
  const look = (name) => own.value.includes(name) && { kind: "picked", text: "★", says: spec.label };
  return { press: (name) => own.set(own.value.includes(name) ? [] : [name]), look, cells: own };
}

function moves(spec, slot, { table, specs }) {
  const own = cellsOf(spec, slot);
  const first = table.value.to_move ?? specs.find(({ name }) => name === "to_move")?.default;
  function look(name) {
    const turn = own.value.lastIndexOf(name);
    const kind = spec.settings.colour ?? ((turn % 2 === 1) === (first === "white") ? "black" : "white");
    return turn >= 0 && { kind, text: `${turn + 1}`, says: `move ${turn + 1}` };
  }
  const play = (name) => own.set([...own.value, name]);
  return {
    // Where there is passing there are captures, so a point may be played twice.
    press: (name) => (spec.settings.may_pass || !own.value.includes(name) ? play(name) : own.set(toggled(own.value, name))),
    look,
    cells: own,
    summary: () => own.value.map((name, turn) => `${turn + 1}.\u00a0${name}`).join("  "),
    actions: { ...(spec.settings.may_pass && { Pass: () => play("pass") }), "Take back": () => own.set(own.value.slice(0, -1)) },
  };
}

function cellOrder(spec, slot) {
  const { press, cells: own } = cells(spec, slot);
  const look = (name) => own.value.includes(name) && { kind: "picked", text: `${own.value.indexOf(name) + 1}`, says: `number ${own.value.indexOf(name) + 1}` };
  return { press, look, cells: own };
}

/** Two presses make a pair, or take it away if it is there. */
function cellPairs(spec, slot) {
  const own = slot.as((pairs) => listOf(pairs).map(lower));
  let first;
  function press(name) {
    const others = own.value.filter((pair) => !(pair.includes(name) && pair.includes(first)));
    if (first && first !== name) own.set(others.length < own.value.length ? others : [...others, [first, name]]);
    first = first ? undefined : name;
  }
  function look(name) {
    const text = own.value.flatMap((pair, place) => (pair.includes(name) ? [PAIR_LETTERS[place]] : [])).join("");
    return name === first ? { kind: "picked", text: "…", says: "first of a pair" } : text && { kind: "picked", text, says: `pair ${text}` };
  }
  const listed = () => own.value.map((pair, place) => `${PAIR_LETTERS[place]}:\u00a0${pair.join("–")}`).join("  ");
  return {
    press,
    look,
    cells: own.as((pairs) => pairs.flat(), (kept) => own.value.filter((pair) => pair.every((name) => kept.includes(name)))),
    summary: () => `Press two cells to pair them, and the same two to part them. ${listed()}`,
  };
}

export const TOOLS = { stones, cells, cell, moves, "cell-order": cellOrder, "cell-pairs": cellPairs };
