// A field for each value of a list, or of a table.
import { choiceControl, entry, letterControl, textControl } from "./controls.js";
import { element, inTurn, oneStop } from "./parts.js";

// No notation reads it, so an unfinished answer uses no attempt, and no value slips into another's place.
const BLANK = "_";

export default function fields({ labels, around, choices, table }, write) {
  const areLetters = choices.length > 0 && choices.every((choice) => choice.length === 1);
  const make = areLetters ? letterControl : choices.length ? choiceControl : (label, changed) => textControl(label, changed);
  const controls = labels.map((label) => make(table ? `${table} ${label}` : label, () => text.save(), choices));
  const text = joined(around, controls, write);
  if (areLetters) oneStop(controls.map((control) => control.focusable));
  else if (!choices.length) inTurn(controls.map((control) => control.focusable));
  const className = `entries ${choices.length && !areLetters ? "in-rows" : table || areLetters ? "in-cells" : "in-line"}`;
  return {
    help: areLetters ? `Click a cell to change it, or type ${choices.join(" or ")}.` : "",
    view: [element("div", { className }, ...labels.map((label, at) => entry(label, controls[at]))), text.unfinished],
    isWhole: true,
    load: text.load,
  };
}

/** One text for the values of some controls. `around` is what goes before, between and after them. */
export function joined(around, controls, write) {
  const unfinished = element("p", { className: "unfinished" });
  const values = () => controls.map((control) => control.get());

  function count() {
    const left = values().filter((value) => !value).length;
    unfinished.textContent = left && left < controls.length ? `${left} still to fill in.` : "";
  }

  function save() {
    const given = values();
    write(given.some(Boolean) ? around[0] + given.map((value, at) => (value || BLANK) + around[at + 1]).join("") : "");
    count();
  }

  function load(text) {
    const given = text ? cut(text, around)?.map((value) => (value === BLANK ? "" : value)) : [];
    controls.forEach((control, at) => control.set(given?.[at] ?? ""));
    count();
    return Boolean(given?.every((value, at) => controls[at].get() === value));
  }

  return { save, load, unfinished };
}

function cut(text, around) {
  if (!text.startsWith(around[0]) || !text.endsWith(around.at(-1))) return null;
  let rest = text.slice(around[0].length, text.length - around.at(-1).length);
  const values = [];
  for (const between of around.slice(1, -1)) {
    const end = rest.indexOf(between);
    if (end < 0) return null;
    values.push(rest.slice(0, end));
    rest = rest.slice(end + between.length);
  }
  return [...values, rest];
}
