// An editor for Python.
import * as cm from "../vendor/codemirror.min.js";
import { element } from "../widgets/parts.js";
import { grouped, keyed, tag } from "./pieces.js";
import { textOf } from "./values.js";

const KEYS = "Tab indents. To leave the editor, press Esc and then Tab.";

const look = cm.EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontSize: "var(--text-s)" },
  ".cm-content, .cm-gutter": { minHeight: "6rem" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "0", background: "var(--page)", color: "var(--muted)" },
});
const colours = cm.HighlightStyle.define([
  { tag: cm.tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: cm.tags.string, color: "var(--good)" },
  { tag: [cm.tags.number, cm.tags.bool, cm.tags.null], color: "var(--wary)" },
  { tag: cm.tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export function code(spec, slot, { isLocked }) {
  if (isLocked?.(spec.name)) return grouped(spec, slot, tag("pre", "", textOf(slot.value)));
  const holder = keyed(element("div", { className: "code-editor" }), slot.key);
  // In a shadow root its styles need no <style> element, which the content policy forbids.
  const root = holder.attachShadow({ mode: "open" });
  const view = new cm.EditorView({
    doc: textOf(slot.value),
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
      cm.EditorView.contentAttributes.of({ "aria-label": `${spec.label}. ${KEYS}`, tabindex: "0" }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => docChanged && slot.type(state.doc.toString() || undefined)),
      look,
    ],
  });
  holder.focus = () => view.focus();
  return grouped(spec, slot, holder, tag("p", "muted editor-keys", KEYS));
}
