// An AND/OR strategy, built from left to right.
import { board } from "./board.js";
import { button } from "./parts.js";

const OPERATORS = { "&": "and", "|": "or", "(": "open bracket", ")": "close bracket" };
const SPELLINGS = { __proto__: null, and: "&", "∧": "&", or: "|", "∨": "|" };

export default function expression(about, write) {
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

  const paint = () => figure.paint((name) => (tokens.includes(name) ? { kind: "picked", text: "✓", says: "used" } : null));
  const operators = Object.entries(OPERATORS).map(([sign, name]) => button(sign, () => add(sign), `${sign} ${name}`));
  return {
    help: "Click cells and signs in the order that you would write them.",
    view: [figure.view],
    buttons: operators,
    shorten: () => change(tokens.slice(0, -1)),
    load(text) {
      // Half an expression has no reading, so whatever else was typed must stay in its place.
      tokens = (text.toLowerCase().match(/[a-z]\d+|\w+|[()]|[^\s\w()]+/g) ?? []).map((token) => SPELLINGS[token] ?? token);
      paint();
    },
  };
}
