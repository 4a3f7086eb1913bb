// An editor for Python.
import { KEYS, pythonEditor } from "../python-editor.js";
import { element } from "../widgets/parts.js";
import { grouped, keyed, tag } from "./pieces.js";
import { textOf } from "./values.js";

export function code(spec, slot, { isLocked }) {
  if (isLocked?.(spec.name)) return grouped(spec, slot, tag("pre", "", textOf(slot.value)));
  const holder = keyed(element("div", { className: "code-editor" }), slot.key);
  const onChange = (text) => slot.type(text || undefined);
  const view = pythonEditor(holder, { text: textOf(slot.value), label: `${spec.label}.`, minHeight: "6rem", onChange });
  holder.focus = () => view.focus();
  return grouped(spec, slot, holder, tag("p", "muted editor-keys", KEYS));
}
