// A draft's values. They are never changed in place, so an earlier document is a step to undo.
// A decimal or a time is kept as its text, since a JavaScript number is a float.
const LITERAL = "$literal";

export const literal = (text) => ({ [LITERAL]: text });
export const textOf = (value) => String((typeof value === "object" ? value?.[LITERAL] : value) ?? "");
export const listOf = (value) => (value === undefined ? [] : Array.isArray(value) ? value : [value]);
const inOrder = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value);
export const same = (a, b) => a === b || JSON.stringify(a, inOrder) === JSON.stringify(b, inOrder);
export const range = (length, first = 0) => Array.from({ length }, (_, index) => first + index);
export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const orNothing = (table) => (Object.keys(table ?? {}).length ? table : undefined);

/** Only for showing a total. */
export const roughly = (number) => Math.round(number * 100) / 100;
export const amount = (value) => Number(textOf(value)) || 0;

/** Text that is no number is kept as it is, and the server says what is wrong with it. */
export function numberFrom(typed) {
  const text = typed.trim().replace("−", "-");
  if (/^[+-]?\d{1,15}$/.test(text)) return Number(text);
  // A comma before three digits may be grouping them.
  const decimal = !/^[+-]?[1-9]\d*,\d{3}$/.test(text) && text.match(/^\+?(-?)(?=[.,]?\d)(\d*)(?:[.,](\d*))?$/);
  return decimal ? literal(`${decimal[1]}${decimal[2] || 0}${decimal[3] ? `.${decimal[3]}` : ""}`) : text;
}

/** For a field that takes a number or an expression. */
export const valueFrom = (text) => (/^(0|-?[1-9]\d{0,14})$/.test(text.trim()) ? Number(text) : text);

/** In a list, a step that is text names the table with that id. */
function child(parent, step) {
  if (Array.isArray(parent) && typeof step === "string") return parent.find((table) => table.id === step);
  return typeof parent === "object" && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

function withChild(parent, step, value) {
  if (Array.isArray(parent)) return parent.map((old, index) => (index === step || old?.id === step ? value : old));
  const table = { ...(typeof parent === "object" && parent), [step]: value };
  if (value === undefined) delete table[step];
  return table;
}

/** A place in a form's document. */
export class Slot {
  constructor(form, path, get, put) {
    Object.assign(this, { form, path, get, put, key: JSON.stringify(path) });
  }

  get value() {
    return this.get();
  }

  at(step) {
    return new Slot(this.form, [...this.path, step], () => child(this.value, step), (value) => this.put(withChild(this.value, step, value)));
  }

  /** The same place in another shape. A file's own spelling of a value then stays until it is edited. */
  as(read, write = (value) => value) {
    return new Slot(this.form, this.path, () => read(this.value), (value) => this.put(write(value)));
  }

  set(value) {
    this.form.edit(() => this.put(value));
  }

  /** A run of typing in one place is undone together. */
  type(value) {
    this.form.edit(() => this.put(value), this.key);
  }
}
