// A widget writes into its answer's box the text that could have been typed, and follows what is typed there.
// Each is the default export of its script: a function of its description, `write` and its holder.
// docs/writing-a-type.md says what it returns.
import { bindAnswer } from "./answer.js";
import { button, element, row, styleSheet, withIcon } from "./parts.js";
import { stageOf } from "./stage.js";

const CANNOT_SHOW = "That would lose some of what is typed in the box. Change the text there, or press Clear first.";

export async function addWidget(holder) {
  const box = document.getElementById(holder.dataset.for);
  const about = { ...JSON.parse(holder.dataset.widget), readOnly: box.disabled };
  const styles = ["board.css", "widgets.css"].map(styleSheet);
  const [{ default: makeWidget }] = await Promise.all([import(`./${about.script ?? about.kind}.js`), ...styles]);
  if (!holder.isConnected) return;
  const part = holder.closest(".part");
  const words = [about.none, about.also].filter(Boolean);
  // In a game, a click is a move at once.
  const isMove = about.submits && about.mode === "one";
  const widget = makeWidget(about, write, holder);
  const show = (text) => widget.load(words.includes(text) ? "" : text);
  const answer = bindAnswer(box, part.querySelector(".reading"), { show, onChange, keepsSpelling: widget.keepsSpelling });

  function write(text) {
    // One choice takes the place of another. Anything else is built on what the box holds.
    if (about.readOnly || (!answer.isShown() && about.mode !== "one")) return queueMicrotask(refuse);
    answer.write(text);
    if (isMove && text) box.form.requestSubmit();
  }

  function refuse() {
    answer.load(box.dataset.plainly);
    if (!about.readOnly) refusal.textContent = CANNOT_SHOW;
  }

  function replaceWith(text) {
    answer.write(text);
    show(text);
  }

  function onChange() {
    const canUndo = answer.canUndo() || Boolean(widget.shorten && box.value && answer.isShown());
    // A button that has the focus must not be disabled under it.
    [undo.ariaDisabled, clear.ariaDisabled] = [!canUndo, !box.value];
    wordButtons.forEach((one, place) => (one.ariaPressed = box.dataset.plainly === words[place]));
    part.classList.toggle("by-widget", answer.isOwn());
    refusal.textContent = "";
    if (typing && !answer.isShown()) typing.open = true;
  }

  const undo = withIcon("undo-2", button("Undo", () => (answer.canUndo() ? answer.undo() : undo.ariaDisabled === "false" && widget.shorten())));
  const clear = withIcon("x", button("Clear", () => box.value && replaceWith("")));
  const wordButtons = words.map((word) => button(`Answer “${word}”`, () => replaceWith(box.value === word ? "" : word)));
  const refusal = element("p", { className: "failure", role: "alert" });
  const tools = Object.assign(row(), { className: "row tools" });
  const controls = element("div", {}, ...widget.view);
  if (about.readOnly) widget.view.forEach(keepDisabled);
  undo.className = clear.className = "quiet";
  if (about.readOnly) tools.append(...wordButtons.map((one) => Object.assign(one, { disabled: true })));
  else tools.append(...(widget.buttons ?? []), ...wordButtons, ...(isMove ? [] : [element("span", { className: "undoing" }, undo, clear)]));

  holder.append(controls);
  holder.addEventListener("input", (event) => event.stopPropagation());
  const help = element("p", { className: "how-to-point" }, widget.help);
  const underBox = part.querySelector(".under-box");
  const typing = widget.isWhole ? foldAway(box, part) : null;
  const isOnStage = stageOf(part)?.add(part, about, controls, tools);
  if (isOnStage && !widget.isWhole) {
    underBox?.prepend(help);
    underBox?.querySelector(".how-to-type > span").replaceChildren("Or type");
    (underBox ?? box).after(tools, refusal);
  } else {
    if (!about.readOnly && widget.help) holder.prepend(help);
    holder.append(tools, refusal);
  }
  answer.start(holder.dataset.readAs);
}

/** A widget may redraw its controls. One that only looks through the answer stays of use. */
function keepDisabled(view) {
  const disable = () => view.querySelectorAll(":is(button, input, select, textarea):not(.browses)").forEach((one) => (one.disabled = true));
  view.classList.add("read-only");
  new MutationObserver(disable).observe(view, { childList: true, subtree: true });
  disable();
}

/** Where the widget does the whole job, the box is there only for those who ask for it. */
function foldAway(box, part) {
  const isInUse = document.activeElement === box;
  const typing = element("details", { className: "typing", open: isInUse }, element("summary", {}, box.disabled ? "As text" : "Type it instead"));
  box.before(typing);
  typing.append(box, ...part.querySelectorAll(".how-to-type"));
  if (isInUse) box.focus();
  return typing;
}
