// A code editor in place of a program's box. The box stays in the form, hidden, and always holds the same text.
import * as cm from "./vendor/codemirror.min.js";
import { element } from "./widgets/parts.js";

// In bytes. The server has the limit in characters.
const LARGEST_FILE = 80_000;

const look = cm.EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "var(--text-s)", lineHeight: "1.6" },
  ".cm-content, .cm-gutter": { minHeight: "12rem" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "0", background: "var(--sunken)", color: "var(--muted)" },
});
const colours = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--wary)" },
  { tag: cm.tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export function addEditor(box) {
  const part = box.closest(".part");
  const holder = element("div", { className: "editor" });
  const keys = "Tab indents. To leave the editor, press Esc and then Tab.";
  const label = `${part.querySelector(".prompt").textContent.trim()} ${keys}`;

  function copyToBox({ docChanged, state }) {
    if (!docChanged) return;
    box.value = state.doc.toString();
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  box.before(holder);
  const view = new cm.EditorView({
    doc: box.value,
    // In a shadow root its styles need no <style> element, which the content policy forbids.
    parent: holder.attachShadow({ mode: "open" }),
    extensions: [
      cm.pythonLanguage,
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.lineNumbers(),
      cm.history(),
      cm.highlightSpecialChars(),
      cm.syntaxHighlighting(colours),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      cm.EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      cm.EditorView.updateListener.of(copyToBox),
      look,
    ],
  });
  if (document.activeElement === box) view.focus();
  box.hidden = true;
  // A draft from another device is put into the box.
  box.addEventListener("input", () => {
    if (box.value !== view.state.doc.toString()) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: box.value } });
  });
  document.getElementById(box.getAttribute("aria-describedby")).append(` ${keys}`);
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
