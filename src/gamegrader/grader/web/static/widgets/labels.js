// A value for each of some nodes or cells, given on the figure itself.
import { board, canvas, placesOf } from "./board.js";
import { choiceControl, entry, textControl } from "./controls.js";
import { element, inTurn } from "./parts.js";

// In the figure's units.
const WIDEST = { single: 1.05, pair: 1.55, cell: 0.8 };

export default function labels(about, write) {
  const { typed = {}, pairs } = about;
  const { controls, view, help, repaint } = (about.choices ? chosen : typedIn)(about, save);
  // A leaf that was named apart from its pair.
  let leaf = "";

  function save() {
    const given = [...controls].filter(([, control]) => control.get());
    const shown = (value) => (pairs ? `(${value.replace(/[()]/g, "").trim()})` : value).replaceAll("∞", "inf");
    write(leaf + given.map(([name, control]) => `${typed[name] ?? name}=${shown(control.get())}`).join(", "));
    repaint();
  }

  function load(text) {
    leaf = /^leaf \d+: /.exec(text)?.[0] ?? "";
    const entries = text.slice(leaf.length).split(/, (?=#?\w+=)/).filter(Boolean);
    const found = entries.map((one) => (pairs ? /^#?(\w+)=\(([^()]*)\)$/ : /^#?(\w+)=(.+)$/).exec(one) ?? []);
    const values = new Map(found.map(([, name, value]) => [name, value]));
    controls.forEach((control, name) => control.set(values.get(name) ?? ""));
    repaint();
    return values.size === entries.length && [...values.keys()].every((name) => controls.get(name)?.get());
  }

  return { help: about.help ?? help, view, isWhole: Boolean(about.choices), load };
}

function typedIn(about, save) {
  const { view, frame, put } = canvas(about);
  const places = placesOf(about);
  const widest = WIDEST[about.pairs ? "pair" : about.above ? "single" : "cell"];
  const controls = new Map();
  frame.classList.toggle("labelled-above", Boolean(about.above));

  for (const [name, [x, y]] of places) {
    const control = textControl(`Label of ${about.typed?.[name] ?? name}`, save, { className: "label", placeholder: about.placeholder ?? "" });
    const gaps = places.filter(([other, at]) => other !== name && at[1] === y).map(([, at]) => Math.abs(at[0] - x) - 0.06);
    put(control.view, [x, y]).style.setProperty("--width", Math.min(widest, ...gaps));
    control.view.addEventListener("blur", repaint);
    controls.set(name, control);
  }
  inTurn([...controls.values()].map((control) => control.view));

  function repaint() {
    for (const { view: field } of controls.values()) {
      if (field !== document.activeElement) field.value = field.value.replace(/\binf\b/g, "∞");
      field.classList.toggle("filled", Boolean(field.value));
    }
  }

  return { controls, view: [view], repaint, help: `Fill in the fields ${about.above ? "above the nodes" : "on the board"}, as in “${about.example}”.` };
}

function chosen(about, save) {
  const { choices } = about;
  const figure = board(about, (name) => save(controls.get(name).set(choices[choices.indexOf(controls.get(name).get()) + 1] ?? "")));
  const controls = new Map(figure.names.map((name) => [name, choiceControl(`Label of ${name}`, save, choices)]));
  const rows = element("div", { className: "entries in-rows" }, ...[...controls].map(([name, control]) => entry(name, control)));
  const repaint = () => figure.paint((name) => ({ tag: controls.get(name).get(), says: controls.get(name).get() }));
  return { controls, view: [figure.view, rows], repaint, help: "" };
}
