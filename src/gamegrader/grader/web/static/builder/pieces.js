// What the builder's controls are made of. People's text only ever becomes text nodes.
import { element } from "../widgets/parts.js";

let made = 0;
export const newId = () => `builder-${++made}`;

export const tag = (name, className, ...children) => element(name, className ? { className } : {}, ...children.filter(Boolean));
export const icon = (name) => document.getElementById("icons").content.querySelector(`[data-icon="${name}"] svg`).cloneNode(true);

/** The `key` lets the focus come back to it when the form is drawn again. */
export function keyed(control, key) {
  control.dataset.key = key;
  return control;
}

export function action(words, act, { symbol, key = words, look = "plain", ...properties } = {}) {
  const children = symbol ? [icon(symbol), words] : [words];
  return keyed(element("button", { type: "button", className: look, onclick: act, ...properties }, ...children), key);
}

export const iconAction = (symbol, label, act, options) =>
  action("", act, { symbol, key: label, look: "quiet square", ariaLabel: label, title: label, ...options });

/** Words between backticks are something to type. */
export const helpLine = (text) =>
  text && element("p", { className: "muted", id: newId() }, ...text.split("`").map((piece, n) => (n % 2 ? tag("code", "", piece) : piece)));

export function faultsAt(slot, className = "") {
  const holder = element("div", { className: `faults ${className}`, id: newId(), ariaLive: "polite" });
  holder.dataset.path = slot.key;
  return holder;
}

/** One input with its label, help and faults. In a row, a `bare` one has no label to see. */
export function labelled(spec, slot, input, shown = input) {
  const [help, faults] = [!spec.bare && helpLine(spec.help), faultsAt(slot)];
  input.id = newId();
  input.dataset.key ??= slot.key;
  input.setAttribute("aria-describedby", [help?.id, faults.id].filter(Boolean).join(" "));
  const label = element("label", { htmlFor: input.id, className: spec.bare ? "unseen" : "" }, spec.label);
  return tag("div", "field", label, shown, help, faults);
}

/** Several inputs under one label. */
export function grouped(spec, slot, ...children) {
  return tag("fieldset", "field whole", tag("legend", spec.bare ? "unseen" : "", spec.label), !spec.bare && helpLine(spec.help), ...children, faultsAt(slot));
}

export function whole(field) {
  field.classList.add("whole");
  return field;
}

export function tick(words, checked, change, key, type = "checkbox") {
  const input = keyed(element("input", { type, checked, onchange: () => change(input.checked) }), key);
  return tag("label", "choice", input, words);
}

/** `choices` are pairs of a value and its words. */
export function picker(choices, chosen, change) {
  const options = choices.map(([value, words]) => element("option", { selected: value === chosen }, words));
  const select = element("select", { onchange: () => change(choices[select.selectedIndex][0]) }, ...options);
  return select;
}

/** It stays open when the form is drawn again. */
export function disclosure(slot, title, ...children) {
  const { state } = slot.form;
  const key = `${slot.key} ${title}`;
  const details = element("details", { open: state.get(key) ?? false }, keyed(tag("summary", "", title), key), ...children);
  details.ontoggle = () => state.set(key, details.open);
  return details;
}

/** What has been set is not hidden at first. */
export function disclosureOf(names, slot, title, ...children) {
  const key = `${slot.key} ${title}`;
  if (!slot.form.state.has(key)) slot.form.state.set(key, names.some((name) => slot.at(name).value !== undefined));
  return disclosure(slot, title, ...children);
}

export const card = (title, ...children) => tag("section", "", title && tag("h2", "", title), ...children);

/** The buttons are one stop for Tab, and the arrow keys move among them. */
export function oneStop(buttons, first = buttons[0]) {
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  buttons.forEach((button, place) => {
    button.tabIndex = button === first ? 0 : -1;
    button.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
    button.addEventListener("keydown", (event) => {
      if (!steps[event.key]) return;
      event.preventDefault();
      buttons[place + steps[event.key]]?.focus();
    });
  });
  return buttons;
}

/** Only for HTML that the server made. */
export const served = (html, className = "") => element("div", { className, innerHTML: html });
