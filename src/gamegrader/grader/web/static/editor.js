// A code editor in place of a program's box. The box stays in the form, hidden, and always holds the same text.
import { KEYS, pythonEditor } from "./python-editor.js";
import { element } from "./widgets/parts.js";

// In bytes. The server has the limit in characters.
const LARGEST_FILE = 80_000;

export function addEditor(box) {
  const part = box.closest(".part");
  const holder = element("div", { className: "editor" });
  const label = part.querySelector(".prompt").textContent.trim();

  function copyToBox(text) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  box.before(holder);
  const view = pythonEditor(holder, { text: box.value, label, minHeight: "12rem", onChange: copyToBox });
  if (document.activeElement === box) view.focus();
  box.hidden = true;
  // A draft from another device is put into the box.
  box.addEventListener("input", () => {
    if (box.value !== view.state.doc.toString()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: box.value } });
  });
  document.getElementById(box.getAttribute("aria-describedby")).append(` ${KEYS}`);
  part.querySelector("input[type=file][name^='program.']").addEventListener("change", ({ target }) => open(target, view));
}

/** The file goes into the editor, where it can be seen, changed and undone before it is submitted. */
async function open(chooser, view) {
  const [file] = chooser.files;
  const failure = chooser.form.querySelector(".failure");
  if (!file) return;
  try {
    if (file.size > LARGEST_FILE) throw new RangeError();
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, userEvent: "input.paste" });
    failure.textContent = "";
  } catch {
    failure.textContent = "That file is too large, or is not text in UTF-8. Choose a .py file, or paste its code.";
  }
  chooser.value = "";
}
