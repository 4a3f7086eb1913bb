// What the widgets are made of. People's text only ever becomes text nodes.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(text, act, label) {
  const made = element("button", { type: "button", onclick: act }, text);
  if (label) made.ariaLabel = label;
  return made;
}

/** The icons are named in answering.css. */
export function withIcon(name, made) {
  made.dataset.icon = name;
  return made;
}

export const iconButton = (name, label, act) => Object.assign(withIcon(name, button("", act, label)), { title: label });

export function textField(label, properties = {}) {
  const plain = { type: "text", ariaLabel: label, autocomplete: "off", autocapitalize: "off", spellcheck: false };
  return element("input", { ...plain, ...properties });
}

const styleSheets = new Map();

/** Adds a style sheet that is beside the widget's script, and resolves once it has loaded or failed to. */
export function styleSheet(name) {
  const href = new URL(name, import.meta.url);
  const add = (done) => document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done }));
  if (!styleSheets.has(name)) styleSheets.set(name, new Promise(add));
  return styleSheets.get(name);
}

export const row = (...children) => element("div", { className: "row" }, ...children);

/** A board too wide for a phone keeps its cells large enough to touch. */
export function scrolling(frame) {
  const pane = element("div", { className: "scroll" }, frame);
  const hint = element("p", { className: "scroll-hint", hidden: true }, "Scroll sideways for the rest.");
  new ResizeObserver(() => {
    hint.hidden = pane.scrollWidth <= pane.clientWidth + 8;
    // On a closed question it holds nothing else that the keyboard can reach.
    if (pane.scrollWidth > pane.clientWidth && !pane.querySelector(":enabled")) pane.tabIndex = 0;
  }).observe(pane);
  return element("div", { className: "pane" }, pane, hint);
}

/** Only for SVG that the server drew. */
export function picture(svg) {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

/** Enter in a widget's own box must not submit the answer. */
export function onEnter(input, act) {
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    act();
  });
  return input;
}

/** Enter goes on to the next of these fields. */
export function inTurn(fields) {
  fields.forEach((field, place) => onEnter(field, () => fields[place + 1]?.focus()));
}

/** Makes some buttons one stop for Tab. `towards(place, key)` gives the place that an arrow key leads to. */
export function oneStop(buttons, towards = (place, key) => place + (["ArrowLeft", "ArrowUp"].includes(key) ? -1 : 1)) {
  buttons.forEach((one, place) => {
    one.tabIndex = place ? -1 : 0;
    one.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === one ? 0 : -1)));
    one.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons[towards(place, event.key)]?.focus();
    });
  });
}

/** Redraws, and keeps the focus on the button that has the same label. */
export function refill(container, ...children) {
  const label = container.contains(document.activeElement) && document.activeElement.ariaLabel;
  container.replaceChildren(...children);
  const buttons = [...container.querySelectorAll("button")];
  if (label) (buttons.find((one) => one.ariaLabel === label) ?? buttons[0])?.focus();
}

/** The names in a text that `known` has, in order. */
export function namesIn(text, known) {
  const byCase = new Map(known.map((name) => [name.toLowerCase(), name]));
  return (text.toLowerCase().match(/[a-z]*\d+|[a-z]+/g) ?? []).map((word) => byCase.get(word)).filter(Boolean);
}

/** Whether a text has nothing in it but these names, in order, and what usually goes between them. */
export const hasOnly = (text, names) => text.replace(/->|[\s,(){}#]/g, "").toLowerCase() === names.join("").toLowerCase();
