// A form that is drawn from a document, with its faults and the steps that can be undone.
import { action, tag } from "./pieces.js";
import { Slot } from "./values.js";

const MOST_STEPS = 200;

export class Form {
  /** What is chosen or open, which is no part of the document. */
  state = new Map();
  faults = [];
  past = [];
  future = [];
  #typingIn;
  #isMidStep = false;
  #toast = tag("div", "toast");

  /** `draw()` gives the form's children. `changed()` is called after each edit. */
  constructor(holder, about, draw, changed) {
    Object.assign(this, { holder, about, draw, changed, document: about.document });
    this.root = new Slot(this, [], () => this.document, (document) => (this.document = document));
    this.#toast.role = "status";
    holder.after(this.#toast);
  }

  /** All the edits that one event makes are one step. */
  edit(change, typingIn) {
    if (!this.#isMidStep && !(typingIn && typingIn === this.#typingIn)) this.beginStep(this.document);
    [this.#typingIn, this.#isMidStep] = [typingIn, true];
    queueMicrotask(() => (this.#isMidStep = false));
    change();
    this.changed();
  }

  beginStep(before) {
    [this.past, this.future, this.#typingIn] = [[...this.past.slice(-MOST_STEPS), before], [], undefined];
    this.#toast.replaceChildren();
  }

  undo = () => this.#travel(this.past, this.future);
  redo = () => this.#travel(this.future, this.past);

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.document);
    [this.document, this.#typingIn] = [from.pop(), undefined];
    this.#toast.replaceChildren();
    this.changed();
    this.redraw();
  }

  /** Undoing past a colleague's edit would take that back too. */
  forgetSteps() {
    [this.past, this.future, this.#typingIn] = [[], [], undefined];
    this.#toast.replaceChildren();
  }

  offerUndo(words) {
    const dismiss = action("", () => this.#toast.replaceChildren(), { symbol: "x", look: "quiet square", ariaLabel: "Dismiss" });
    this.#toast.replaceChildren(tag("span", "", words), action("Undo", this.undo), dismiss);
  }

  /** The focus goes to the first control whose key starts with `focus`, or stays where it was. */
  redraw(focus) {
    const active = this.holder.contains(document.activeElement) ? document.activeElement : null;
    const scrolled = [...this.holder.querySelectorAll(".scroll")].map((pane) => pane.scrollLeft);
    this.holder.style.minHeight = `${this.holder.offsetHeight}px`;
    this.holder.replaceChildren(...this.draw().filter(Boolean));
    this.showFaults(this.faults);
    this.holder.style.minHeight = "";
    this.holder.querySelectorAll(".scroll").forEach((pane, index) => (pane.scrollLeft = scrolled[index] ?? 0));
    if (!focus && !active) return;
    const controls = [...this.holder.querySelectorAll("[data-key]:not(:disabled)")];
    const again = controls.find(({ dataset }) => (focus ? dataset.key.startsWith(focus) : dataset.key === active.dataset.key));
    (again ?? this.holder).focus({ preventScroll: !(focus && again) });
    if (!focus && Number.isInteger(again?.selectionStart)) again.setSelectionRange(active.selectionStart, active.selectionEnd);
  }

  /** Each goes beside the nearest field that holds its place. */
  showFaults(faults) {
    this.faults = faults;
    const holders = new Map([...this.holder.querySelectorAll("[data-path]")].map((holder) => [holder.dataset.path, holder]));
    const causes = new Map([...holders.values()].map((holder) => [holder, new Set()]));
    for (const { path, cause } of faults) {
      const nearest = path.map((_, cut) => holders.get(JSON.stringify(path.slice(0, path.length - cut)))).find(Boolean);
      causes.get(nearest)?.add(cause);
    }
    for (const [holder, own] of causes) {
      if (holder.textContent !== [...own].join("")) holder.replaceChildren(...[...own].map((cause) => tag("p", "", cause)));
      const input = this.holder.querySelector(`[aria-describedby~="${holder.id}"]`);
      if (input) input.ariaInvalid = own.size ? "true" : null;
      for (let details = own.size && holder.closest("details"); details; details = details.parentElement.closest("details")) details.open = true;
    }
  }

  goToFault() {
    const fault = this.holder.querySelector(".faults p");
    const input = fault?.closest(".field")?.querySelector(":is(input, textarea, select, button):enabled");
    (input ?? this.holder).focus({ preventScroll: true });
    fault?.scrollIntoView({ block: "center" });
  }
}
