// Choosing one of the course's files, or storing a new one.
import { element } from "../widgets/parts.js";
import { textArea } from "./inputs.js";
import { action, disclosure, grouped, keyed, labelled, picker, tag } from "./pieces.js";
import { post } from "./requests.js";

/** `chosen` gets the name and the media type that the file was stored under. */
export function fileChooser(form, chosen) {
  const failure = element("p", { className: "failure", role: "alert" });
  const input = element("input", { type: "file", hidden: true });
  input.onchange = async () => {
    try {
      const { name, type } = await post(form.about.addresses.upload, null, input.files[0]);
      form.about.files[name] = type;
      input.closest(".menu")?.removeAttribute("open");
      chosen(name, type);
    } catch ({ message }) {
      failure.textContent = message;
    }
  };
  const button = action("Upload a file…", () => input.click(), { symbol: "upload" });
  button.dataset.keepsMenu = input.dataset.keepsMenu = "";
  return [button, input, failure];
}

/** Text that comes from a file, or is written in the assignment. */
export function file(spec, slot) {
  const take = (value) => (slot.set(value), slot.form.redraw());
  const isWritten = typeof slot.value === "string";
  const names = new Set([...Object.keys(slot.form.about.files), slot.value?.file].filter(Boolean));
  const choices = [[undefined, "None"], ...(isWritten ? [[null, "The text below"]] : []), ...[...names].map((name) => [name, name])];
  const select = keyed(picker(choices, isWritten ? null : slot.value?.file, (name) => take(name && { file: name })), slot.key);
  select.ariaLabel = spec.label;
  const written = { label: "Its text", bare: true, isRow: true, settings: { is_code: true } };
  return grouped(
    spec,
    slot,
    tag("div", "inline", select, ...fileChooser(slot.form, (name) => take({ file: name }))),
    isWritten && disclosure(slot, "Its text", labelled(written, slot, keyed(textArea(written, slot, 8), `${slot.key} text`))),
  );
}
