// A widget writes into its answer's box the text that could have been typed, and follows what is typed there.
// Each is the default export of its script: a function of its description, `write` and its holder.
// It gives its `view`, a `help` line, and `load(text)`.
import { button, element, row } from "./parts.js";

export async function addWidget(holder) {
  const about = JSON.parse(holder.dataset.widget);
  const { default: makeWidget } = await import(`./${about.script ?? about.kind}.js`);
  if (!holder.isConnected) return;
  const box = document.getElementById(holder.dataset.for);
  // Whether the box holds what the widget wrote, and whether it is writing that now.
  let [isOwn, isWriting] = [false, false];
  let replaced = "";

  function write(text) {
    box.value = text;
    isOwn = isWriting = true;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    isWriting = false;
    box.scrollLeft = box.scrollWidth;
    if (about.submits && about.mode === "one" && text) box.form.requestSubmit();
  }

  // One slip must not lose a whole proof tree.
  function replaceWith(text) {
    if (box.value && !words.includes(box.value)) [replaced, restore.hidden] = [box.value, false];
    write(text);
    widget.load(text);
  }

  function bringBack() {
    box.value = replaced;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const widget = makeWidget(about, write, holder);
  const words = [about.none, about.also].filter(Boolean);
  const restore = Object.assign(button("Bring it back", bringBack), { hidden: true });
  const others = [...words.map((word) => button(`Answer “${word}”`, () => replaceWith(word))), button("Clear", () => replaceWith("")), restore];
  holder.append(element("p", { className: "muted" }, widget.help), ...widget.view, row(...(widget.buttons ?? []), ...others));
  holder.addEventListener("input", (event) => event.stopPropagation());
  box.addEventListener("input", () => {
    if (isWriting) return;
    isOwn = false;
    widget.load(box.value);
  });

  // The server reads more spellings than the widget does, and says what it read in the plainest.
  const reading = holder.parentElement.querySelector(".reading");
  reading.addEventListener("htmx:afterSwap", () => {
    const plainly = reading.querySelector("p > code");
    if (plainly && !isOwn) widget.load(plainly.textContent);
  });
  const served = box.value === box.defaultValue && holder.dataset.readAs;
  widget.load(served || box.value);
  if (box.value && !served) box.dispatchEvent(new Event("reread"));
  if (about.svg) hideRepeated(holder);
}

/** The statement's own copy of the board is not needed straight above the same one. */
function hideRepeated(holder) {
  const last = holder.closest("section").querySelector(".statement > figure:last-child");
  const isFirstPart = !holder.closest(".part")?.previousElementSibling?.matches(".part");
  if (last && isFirstPart && last.querySelector("svg").ariaLabel === holder.querySelector("svg").ariaLabel) last.hidden = true;
}
