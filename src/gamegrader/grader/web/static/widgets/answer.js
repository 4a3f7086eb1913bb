// Keeps a widget and its answer's box in step. The box is the truth.

const entriesOf = (text) => text.split(/[,;] |\n/).map((entry) => entry.replace(/[\s()]/g, "")).sort().join();

/** `show(text)` returns false if it cannot show all that the text says. `onChange` follows every change. */
export function bindAnswer(box, reading, { show, onChange, keepsSpelling }) {
  const history = [];
  let [isShown, isOwn, isWriting, lastField] = [true, false, false, null];

  function announce() {
    isWriting = true;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    isWriting = false;
    box.scrollLeft = box.scrollWidth;
  }

  /** `text` is the box's own, or the server's plainer way to say it. */
  function settle(text) {
    box.dataset.plainly = text;
    box.dispatchEvent(new CustomEvent("settled", { bubbles: true }));
    onChange();
  }

  function load(text) {
    isShown = show(text) !== false;
    settle(text);
  }

  function loadReading(plainly) {
    if (plainly && !isOwn && !(keepsSpelling && isShown)) load(plainly);
  }

  function write(text) {
    // A run of typing in one field is one step to undo.
    const field = document.activeElement?.matches("[type=text], textarea") ? document.activeElement : null;
    if (text !== box.value && !(field && field === lastField)) history.push(box.value);
    [box.value, isShown, isOwn, lastField] = [text, true, true, field];
    announce();
    settle(text);
  }

  function undo() {
    [box.value, isOwn, lastField] = [history.pop(), false, null];
    announce();
    load(box.value);
  }

  box.addEventListener("input", () => {
    if (isWriting) return;
    // Undo must not throw away what has been typed since.
    [history.length, isOwn, lastField] = [0, false, null];
    load(box.value);
  });
  // The server reads more spellings than a widget does, and says what it read in the plainest.
  reading?.addEventListener("htmx:afterSwap", ({ detail }) => {
    const isCurrent = detail.requestConfig.formData.get(box.name)?.replaceAll("\r\n", "\n") === box.value;
    const plainly = isCurrent && reading.querySelector("p > code")?.textContent;
    // It need not repeat what a widget shows.
    const isWidgets = isOwn || box.closest("details:not([open])");
    reading.hidden = Boolean(isWidgets && plainly && !reading.querySelector("math") && entriesOf(plainly) === entriesOf(box.value));
    loadReading(plainly);
  });

  return {
    write,
    undo,
    load,
    /** `readAs` is how the text that the page came with was read, if it has been. */
    start(readAs) {
      load(box.value);
      if (readAs && box.value === box.defaultValue.replaceAll("\r\n", "\n")) loadReading(readAs);
      else if (box.value) box.dispatchEvent(new Event("reread"));
    },
    canUndo: () => history.length > 0,
    isShown: () => isShown,
    isOwn: () => isOwn,
  };
}

/** Calls `act` with the answer to another part of the question, now and whenever it changes. */
export function follow(holder, part, act) {
  const box = holder.closest("form").elements[`answer.${part}`];
  const tell = () => act(box?.dataset.plainly ?? box?.value ?? "");
  box?.addEventListener("settled", tell);
  tell();
}
