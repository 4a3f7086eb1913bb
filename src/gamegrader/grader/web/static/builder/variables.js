// The variables of a calculation: each is drawn from a range or a list, or worked out from the others.
import { select, span, text } from "./inputs.js";
import { grouped, tag } from "./pieces.js";
import { asPairs, rows } from "./rows.js";
import { listOf, textOf, valueFrom } from "./values.js";

const KINDS = { range: "A range", list: "A list", formula: "A formula" };
const STARTS = { range: "1..10", list: [1, 2, 3], formula: "" };

const kindOf = (value) => (Array.isArray(value) ? "list" : textOf(value).includes("..") ? "range" : "formula");
// A comma inside brackets belongs to a function.
const split = (typed) => typed.split(/,(?![^(]*\))/).map((one) => one.trim()).filter(Boolean).map(valueFrom);

export function variables(spec, slot, { isLocked }) {
  const pairs = asPairs(slot);
  if (isLocked?.(spec.name)) {
    const line = ([name, value]) => tag("p", "", tag("code", "", name), `: ${listOf(value).map(textOf).join(", ").replace("..", " to ")}`);
    return grouped({ label: spec.label }, slot, ...(pairs.value.length ? pairs.value.map(line) : [tag("p", "muted", "None")]));
  }
  const choices = Object.entries(KINDS).filter(([kind]) => spec.settings.kinds?.includes(kind) ?? true);

  function draw(pair, label) {
    const value = pair.at(1);
    const kind = value.as(kindOf, (chosen) => STARTS[chosen]);
    kind.key = `kind ${value.key}`;
    const controls = {
      range: () => span({ label: `${label}: range`, bare: true }, value),
      list: () => text({ label: "Values, with commas between", isRow: true }, value.as((list) => list.map(textOf).join(", "), split)),
      formula: () => text({ label: "Formula", isRow: true, placeholder: "2 * a + 1" }, value),
    };
    const head = tag("div", "columns", text({ label: "Name", isRow: true }, pair.at(0)), select({ label: "Comes from", required: true, choices }, kind));
    return [grouped({ label, bare: true }, pair, tag("div", "variable", head, controls[kind.value]()))];
  }

  const unused = () => [..."abcdfghkmnpqrstuvwxyz"].find((name) => !Object.hasOwn(slot.value ?? {}, name)) ?? "";
  return grouped(spec, slot, ...rows(spec, pairs, { draw, make: () => [unused(), STARTS.range], isUnordered: true }));
}
