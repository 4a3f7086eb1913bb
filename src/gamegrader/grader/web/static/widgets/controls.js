// Controls for one value each. `get` and `set` use the text that is written, and "" for no value.
import { button, element, oneStop, textField } from "./parts.js";

export function textControl(label, changed, properties = {}) {
  const input = textField(label, { oninput: changed, ...properties });
  return { view: input, focusable: input, get: () => input.value.trim(), set: (text) => (input.value = text) };
}

/** A button for each choice. Pressing the chosen one takes it back. */
export function choiceControl(label, changed, choices) {
  let value = "";
  const buttons = choices.map((choice) => button(choice, () => changed(set(value === choice ? "" : choice))));
  oneStop(buttons);

  function set(text) {
    value = choices.includes(text) ? text : "";
    buttons.forEach((one, at) => (one.ariaPressed = choices[at] === value));
  }

  return { view: element("div", { className: "segments", role: "group", ariaLabel: label }, ...buttons), get: () => value, set };
}

/** One small cell for a letter, which a click changes to the next and a key types. */
export function letterControl(label, changed, choices) {
  const cell = Object.assign(button("", () => changed(set(choices[choices.indexOf(cell.textContent) + 1] ?? ""))), { className: "letter" });
  cell.addEventListener("keydown", (event) => {
    const typed = ["Backspace", "Delete"].includes(event.key) ? "" : choices.find((choice) => choice.toLowerCase() === event.key.toLowerCase());
    if (typed === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    changed(set(typed));
    if (typed) cell.closest(".entry").nextElementSibling?.querySelector("button").focus();
  });

  function set(text) {
    cell.textContent = choices.includes(text) ? text : "";
    cell.dataset.choice = choices.indexOf(text);
    cell.ariaLabel = `${label}: ${cell.textContent || "empty"}`;
  }

  return { view: cell, focusable: cell, get: () => cell.textContent, set };
}

export const entry = (label, control) => element("div", { className: "entry" }, element("span", { ariaHidden: true }, label), control.view);
