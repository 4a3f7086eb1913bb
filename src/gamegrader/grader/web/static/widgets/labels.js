// A value for each of some nodes or cells.
import { board } from "./board.js";
import { element, onEnter, row } from "./parts.js";

export default function labels(about, write) {
  const { typed = {}, pairs, choices } = about;
  const figure = board(about, (name) => choose(name, true));
  const options = ["", ...(choices ?? [])].map((choice) => element("option", {}, choice));
  const input = choices ? element("select", {}, ...options) : element("input", { type: "text", size: 10, placeholder: `such as ${about.example}` });
  const title = element("span");
  let values = new Map();
  let leaf = "";
  let current = figure.names[0];

  function choose(name, focus) {
    current = name;
    title.textContent = `Label of ${name} `;
    input.value = values.get(name) ?? "";
    figure.paint((one) => ({ kind: one === current ? "current" : "", tag: values.get(one), says: values.get(one) }));
    if (focus) input.focus();
  }

  input.oninput = () => {
    values.set(current, input.value);
    const shown = (value) => (pairs ? `(${value.replace(/[()]/g, "").trim()})` : value.trim());
    const given = [...values].filter(([, value]) => value.trim());
    write(leaf + given.map(([name, value]) => `${typed[name] ?? name}=${shown(value)}`).join(", "));
    choose(current);
  };
  onEnter(input, () => choose(figure.names[(figure.names.indexOf(current) + 1) % figure.names.length]));

  return {
    help: "Click one, and give its label. Enter goes on to the next.",
    view: [figure.view, row(element("label", {}, title, input))],
    load(text) {
      const named = (word) => figure.names.find((name) => name.toLowerCase() === word.toLowerCase());
      leaf = /^leaf \d+: (?=[a-z\d]+=)/i.exec(text)?.[0] ?? "";
      const found = [...text.matchAll(/(\w+) ?= ?(?:\(([^()]*)\)|([^\s,;]+))/g)];
      values = new Map(found.map(([, word, pair, single]) => [named(word), pair ?? single]).filter(([name]) => name));
      choose(current);
    },
  };
}
