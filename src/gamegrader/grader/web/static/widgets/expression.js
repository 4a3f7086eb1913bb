// Answers that are built from left to right: an AND/OR strategy, and a list of sets of cells.
import { board } from "./board.js";
import { button, namesIn } from "./parts.js";

const OPERATORS = { "&": "and", "|": "or", "(": "open bracket", ")": "close bracket" };
const SPELLINGS = { __proto__: null, and: "&", "∧": "&", or: "|", "∨": "|" };

export function expression(about, write) {
  const figure = board(about, add);
  let tokens = [];

  function add(token) {
    // Two terms side by side are both needed.
    if (/[\w)]$/.test(tokens.at(-1) ?? "") && /^[\w(]/.test(token)) tokens.push("&");
    change([...tokens, token]);
  }

  function change(next) {
    tokens = next;
    write(tokens.join(" ").replaceAll("( ", "(").replaceAll(" )", ")"));
    paint();
  }

  const paint = () => figure.paint((name) => tokens.includes(name) && { kind: "picked", text: "✓", says: "used" } || null);
  const operators = Object.entries(OPERATORS).map(([sign, name]) => button(sign, () => add(sign), `${sign} ${name}`));
  return {
    help: "Click cells and signs in the order that you would write them.",
    view: [figure.view],
    buttons: [...operators, button("Undo", () => change(tokens.slice(0, -1)))],
    load(text) {
      // Half an expression has no reading, so whatever else was typed must stay in its place.
      if (text === about.none) text = "";
      tokens = (text.toLowerCase().match(/[a-z]\d+|[a-z]+|[()]|[^\s\w()]+/g) ?? []).map((token) => SPELLINGS[token] ?? token);
      paint();
    },
  };
}

export function sets(about, write) {
  const figure = board(about, toggle);
  let all = [[]];

  function toggle(name) {
    const last = all.pop();
    all.push(last.includes(name) ? last.filter((one) => one !== name) : [...last, name]);
    write(all.filter((cells) => cells.length).map((cells) => `{${cells.join(", ")}}`).join(", "));
    paint();
  }

  function next() {
    if (all.at(-1).length) all.push([]);
    paint();
  }

  function previous() {
    if (all.length > 1) all = [all.at(-1), ...all.slice(0, -1)].filter((cells) => cells.length);
    paint();
  }

  const paint = () => figure.paint((name) => (all.at(-1).includes(name) ? { kind: "picked", text: "✓", says: "in this set" } : null));
  return {
    help: "Click the cells of one set, then start the next.",
    view: [figure.view],
    buttons: [button("Next set", next), button("Previous set", previous)],
    load(text) {
      all = [...(text.match(/\{[^{}]*\}/g) ?? []).map((cells) => namesIn(cells, figure.names)), []];
      paint();
    },
  };
}
