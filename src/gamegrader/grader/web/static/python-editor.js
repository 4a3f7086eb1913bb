// CodeMirror, set up for Python.
import * as cm from "./vendor/codemirror.min.js";

export const KEYS = "Tab indents. To leave the editor, press Esc and then Tab.";

const colours = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--wary)" },
  { tag: cm.tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export function pythonEditor(holder, { text, label, minHeight, onChange }) {
  // In a shadow root its styles need no <style> element, which the content policy forbids.
  const root = holder.attachShadow({ mode: "open" });
  return new cm.EditorView({
    doc: text,
    root,
    parent: root,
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
      cm.EditorView.contentAttributes.of({ "aria-label": `${label} ${KEYS}`, tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      cm.EditorView.theme({
        "&.cm-focused": { outline: "none" },
        ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "var(--text-s)", lineHeight: "1.6" },
        ".cm-content, .cm-gutter": { minHeight },
        ".cm-content": { caretColor: "var(--ink)" },
        ".cm-gutters": { border: "0", background: "var(--sunken)", color: "var(--muted)" },
      }),
    ],
  });
}
