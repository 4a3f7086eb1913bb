// A box for the instructor's words, with buttons that write the Markdown and the maths.
import { element } from "../widgets/parts.js";
import { fileChooser } from "./files.js";
import { textArea } from "./inputs.js";
import { action, icon, iconAction, labelled, oneStop, served, tag, whole } from "./pieces.js";
import { post } from "./requests.js";

const MATHS = [
  ["Formula", "x"],
  ["Fraction  a/b", "\\frac{a}{b}"],
  ["Power  xⁿ", "x^{n}"],
  ["Index  xᵢ", "x_{i}"],
  ["Root  √x", "\\sqrt{x}"],
  ["Sum  ∑", "\\sum_{i=1}^{n}"],
  ["Times  ×", "\\times"],
  ["Nim-sum  ⊕", "\\oplus"],
  ["At most  ≤", "\\le"],
];

export function markdown(spec, slot, { table, isLocked }) {
  const box = textArea(spec, slot, spec.bare ? 1 : 3);
  if (spec.bare || isLocked?.(spec.name)) return whole(labelled(spec, slot, box));
  const selected = () => box.value.slice(box.selectionStart, box.selectionEnd);

  /** The middle is left selected, to be typed over. */
  function write(before, middle, after = before) {
    const start = box.selectionStart + before.length;
    box.setRangeText(before + middle + after);
    box.focus();
    box.setSelectionRange(start, start + middle.length);
    box.dispatchEvent(new Event("input"));
  }

  const isInMaths = () => box.value.slice(0, box.selectionStart).split("$").length % 2 === 0;
  const maths = () => MATHS.map(([words, latex], n) => action(words, () => write(isInMaths() ? "" : "$", (!n && selected()) || latex)));
  const values = () => Object.keys(table.at(spec.settings.values).value ?? {}).map((name) => action(name, () => write("", `{{${name.trim()}}}`)));
  const show = (name, type) => write(type.startsWith("image/") ? "![" : "[", selected() || "Say what this shows", `](<${name}>)`);
  const files = () => [
    ...Object.entries(slot.form.about.files).map(([name, type]) => action(name, () => show(name, type))),
    ...fileChooser(slot.form, show),
  ];
  const tools = [
    ...[["bold", "Bold", "**"], ["italic", "Italic", "*"], ["code", "Code", "`"]].map(([symbol, words, mark]) =>
      iconAction(symbol, words, () => write(mark, selected() || words.toLowerCase()), { key: `${slot.key} ${words}` }),
    ),
    menu("sigma", "Maths", maths),
    menu("image", "Image or file", files),
    ...(spec.settings.values ? [menu("braces", "A variable's value", values)] : []),
  ];
  oneStop(tools.map((tool) => tool.querySelector("summary") ?? tool));
  const bar = element("div", { className: "formatting", role: "toolbar", ariaLabel: `Formatting of ${spec.label}` }, ...tools);
  return whole(labelled(spec, slot, box, tag("div", "composer", box, bar)));
}

/** Its items are made as it opens, so that they are up to date. */
function menu(symbol, words, items) {
  const list = element("div");
  const summary = element("summary", { className: "button quiet square", ariaLabel: words, title: words }, icon(symbol));
  const details = element("details", { className: "menu" }, summary, list);
  summary.onclick = () => list.replaceChildren(...items());
  list.onclick = (event) => {
    event.stopPropagation();
    details.open = Boolean(event.target.closest("[data-keeps-menu]"));
  };
  return details;
}

const known = new Map();

/** The words as students see them. */
export function typeset(form, text) {
  if (known.has(text)) return served(known.get(text), "typeset");
  const holder = tag("div", "typeset");
  post(form.about.addresses.text, { text }).then(
    ({ html }) => (holder.innerHTML = known.set(text, html).get(text)),
    () => holder.append(text),
  );
  return holder;
}
