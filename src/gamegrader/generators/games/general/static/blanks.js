// The code, with a box in each of its blanks.
import { element, inTurn, styleSheet, textField } from "./parts.js";

await styleSheet("blanks.css");

const LEAST_WIDTH = 14;
// A fill's later lines line up under its first, after its number.
const NEXT_LINE = "\n   ";

export default function blanks({ around, statements, shown, readOnly }, write, holder) {
  const fields = statements.map((isStatements, at) => field(isStatements, at + 1));
  const code = element("pre", {}, around[0], ...fields.flatMap((one, at) => [one, around[at + 1]]));
  inTurn(fields.filter((one) => one.matches("input")));
  const listings = [...holder.closest(".question").querySelectorAll(":scope > .statement > :has(pre)")];
  listings.findLast((listing) => listing.querySelector("pre").textContent.trim() === shown.trim())?.remove();

  function field(isStatements, number) {
    const [label, placeholder] = [`Blank ${number}`, `blank ${number}`];
    const plain = { ariaLabel: label, placeholder, wrap: "off", autocapitalize: "off", spellcheck: false, oninput: save };
    const made = isStatements ? element("textarea", plain) : textField(label, { placeholder, oninput: save });
    made.setAttribute("autocorrect", "off");
    return made;
  }

  function fit() {
    for (const one of fields) {
      const lines = one.value.split("\n");
      one.style.setProperty("--characters", Math.max(LEAST_WIDTH, ...lines.map((line) => line.length + 1)));
      if (one.matches("textarea")) one.rows = lines.length;
    }
  }

  function save() {
    const fills = fields.map((one) => one.value);
    const numbered = fills.map((fill, at) => `${at + 1}: ${fill.replaceAll("\n", NEXT_LINE)}`).join("\n");
    write(!fills.some((fill) => fill.trim()) ? "" : fills.length > 1 ? numbered : fills[0]);
    fit();
  }

  return {
    view: [element("div", { className: "blanks", ...(readOnly && { tabIndex: 0 }) }, code)],
    isWhole: true,
    keepsSpelling: true,
    load(text) {
      const fills = !text ? [] : fields.length > 1 ? split(text, fields.length) : [text];
      fields.forEach((one, at) => (one.value = fills?.[at] ?? ""));
      fit();
      // A box of one line drops a line break.
      return Boolean(fills?.every((fill, at) => fields[at].value === fill));
    },
  };
}

/** The fills of a text as this writes it, or as the server does. Null if a label could be part of a fill. */
function split(text, count) {
  const pieces = text.split(text.includes("\n") ? /(?:^|\n)(\d+): ?/ : /(?:^|; )(\d+): /);
  const [numbers, fills] = [1, 0].map((side) => pieces.slice(1).filter((_, at) => at % 2 !== side));
  const isInOrder = numbers.length === count && numbers.every((number, at) => +number === at + 1);
  const isAligned = fills.every((fill) => !fill.replaceAll(NEXT_LINE, "").includes("\n"));
  return !pieces[0] && isInOrder && isAligned ? fills.map((fill) => fill.replaceAll(NEXT_LINE, "\n")) : null;
}
