// A widget writes into its answer's box the text that could have been typed, and follows what is typed there.
// Each is a function of its description and `write`. It gives its `view`, a `help` line, and `load(text)`.
import { colours } from "./colours.js";
import { expression, sets } from "./expression.js";
import { graph } from "./graph.js";
import { labels } from "./labels.js";
import { moves } from "./moves.js";
import { order } from "./order.js";
import { button, element, row } from "./parts.js";
import { pick } from "./pick.js";
import { piles } from "./piles.js";
import { tiles } from "./tiles.js";

const KINDS = { colours, expression, graph, labels, moves, order, pick, piles, sets, tiles };

export function addWidget(holder) {
  const about = JSON.parse(holder.dataset.widget);
  const box = document.getElementById(holder.dataset.for);
  let written = null;

  function write(text) {
    box.value = written = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (about.submits && about.kind === "pick" && text) box.form.requestSubmit();
  }

  function replaceWith(text) {
    write(text);
    widget.load(text);
  }

  const widget = KINDS[about.kind](about, write);
  const others = [button("Clear", () => replaceWith(""))];
  if (about.none) others.unshift(button(`Answer “${about.none}”`, () => replaceWith(about.none)));
  holder.append(element("p", { className: "muted" }, widget.help), ...widget.view, row(...(widget.buttons ?? []), ...others));
  holder.addEventListener("input", (event) => event.stopPropagation());
  widget.load(box.value);
  box.addEventListener("input", () => box.value === written || widget.load(box.value));

  // The server reads more spellings than the widget does, and says what it read in the plainest.
  const reading = holder.parentElement.querySelector(".reading");
  reading.addEventListener("htmx:afterSwap", () => {
    const plainly = reading.querySelector("p > code");
    if (plainly && box.value !== written) widget.load(plainly.textContent);
  });
  if (about.svg) hideRepeated(holder);
}

/** The statement's own copy of the board is not needed straight above the same one. */
function hideRepeated(holder) {
  const last = holder.closest("section").querySelector(".statement > figure:last-child");
  const isFirstPart = !holder.closest(".part")?.previousElementSibling?.matches(".part");
  if (last && isFirstPart && last.querySelector("svg").ariaLabel === holder.querySelector("svg").ariaLabel) last.hidden = true;
}
