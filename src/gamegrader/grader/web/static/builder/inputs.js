// The controls for one value. Each takes the field's description and its slot.
import { element } from "../widgets/parts.js";
import { faultsAt, grouped, helpLine, iconAction, keyed, labelled, picker, tag, tick, whole } from "./pieces.js";
import { literal, numberFrom, range, textOf, valueFrom } from "./values.js";

const MOST_IN_A_MENU = 26;

const blankWords = (spec) => spec.settings?.blank ?? (spec.default !== undefined ? textOf(spec.default) : spec.required || spec.bare ? "" : "Automatic");

/** A blank takes the key away, so that its default holds. A row of a list has no key. */
function box(name, spec, slot, read, properties) {
  const input = element(name, { value: textOf(slot.value), autocomplete: "off", ...properties });
  input.oninput = () => slot.type(input.value.trim() ? read(input.value) : spec.isRow ? "" : undefined);
  if (spec.settings?.is_code) Object.assign(input, { className: "typed", spellcheck: false, autocapitalize: "off" });
  return input;
}

/** It grows with its text, and Enter starts a new line. */
export const textArea = (spec, slot, rows = 1) => box("textarea", spec, slot, String, { rows, placeholder: spec.placeholder ?? "" });

export const long = (spec, slot) => whole(labelled(spec, slot, textArea(spec, slot)));

export function text(spec, slot) {
  if (spec.settings?.is_code || textOf(slot.value).includes("\n")) return long(spec, slot);
  return labelled(spec, slot, box("input", spec, slot, String, { placeholder: spec.placeholder ?? textOf(spec.default) }));
}

export const value = (spec, slot) => labelled(spec, slot, box("input", spec, slot, valueFrom, { placeholder: textOf(spec.default) }));

export function number(spec, slot) {
  const { least, greatest } = spec;
  if (spec.isWhole && !spec.bare && greatest - least < MOST_IN_A_MENU) {
    return select({ ...spec, choices: range(greatest - least + 1, least).map((each) => [each, `${each}`]) }, slot);
  }
  // A phone's keypad for numbers has no minus sign.
  const input = box("input", spec, slot, numberFrom, { placeholder: blankWords(spec), inputMode: least >= 0 ? "decimal" : "text" });
  const unit = spec.settings?.unit;
  return labelled(spec, slot, input, unit ? tag("div", "with-unit", input, tag("span", "", unit)) : input);
}

export function select(spec, slot) {
  const chosen = slot.value ?? spec.default;
  const isNeeded = spec.required || spec.default !== undefined;
  const choices = isNeeded ? [...spec.choices] : [[undefined, blankWords(spec)], ...spec.choices];
  if (!choices.some(([each]) => each === chosen)) choices.unshift([chosen, textOf(chosen) || "Choose…"]);
  const field = labelled(spec, slot, picker(choices, chosen, (picked) => (slot.set(picked), slot.form.redraw())));
  return choices.some(([, words]) => words.length > 24) ? whole(field) : field;
}

export function check(spec, slot) {
  if (spec.default === undefined && !spec.required && !spec.isRow) return select({ ...spec, choices: [[true, "Yes"], [false, "No"]] }, slot);
  const choice = tick(spec.label, Boolean(slot.value ?? spec.default), (isOn) => (slot.set(isOn), slot.form.redraw()), slot.key);
  return tag("div", "field whole ticked", choice, helpLine(spec.help), faultsAt(slot));
}

/** The day and the clock are apart, since a browser gives no value for half of a date and time. */
export function time(spec, slot) {
  const [, day = "", clock = "", offset] = textOf(slot.value).match(/^(.{10})T(\d\d:\d\d)[:.\d]*(.*)$/) ?? [];
  const date = keyed(element("input", { type: "date", value: day, max: "2999-12-31", ariaLabel: `${spec.label}: day` }), slot.key);
  const hour = keyed(element("input", { type: "time", value: clock, ariaLabel: `${spec.label}: time` }), `${slot.key} time`);
  const store = () => slot.type(date.value ? literal(`${date.value}T${hour.value || spec.settings.usual}:00`) : undefined);
  const fillClock = () => (hour.value ||= date.value && spec.settings.usual);
  Object.assign(date, { oninput: () => (fillClock(), store()) });
  Object.assign(hour, { oninput: store, onblur: fillClock });
  const clear = iconAction("x", `Clear: ${spec.label}`, () => (slot.set(undefined), slot.form.redraw()));
  return grouped(spec, slot, tag("div", "moment", date, hour, clear), offset && helpLine(`This time is at UTC${offset}.`));
}

/** A range of values, which is written `first..last by step`. */
export function span(spec, slot) {
  const read = (written) => textOf(written ?? spec.default).match(/^(.*?)\.\.(.*?)(?: by (.*))?$/s)?.slice(1).map((end) => end ?? "") ?? ["", "", ""];
  const ends = slot.as(read, ([first, last, step]) => `${first}..${last}${step ? ` by ${step}` : ""}`);
  const inputs = ["From", "To", "In steps of"].map((label, place) => text({ label, isRow: true, placeholder: place === 2 ? "1" : "" }, ends.at(place)));
  return grouped(spec, slot, tag("div", "columns", ...inputs));
}
