// Check boxes on the choices themselves.
import { takeLettered } from "./lettered.js";
import { element } from "./parts.js";

export default function choices({ letters }, write, holder) {
  const words = takeLettered(holder, letters);
  const save = () => write(letters.filter((_, at) => boxes[at].checked).join(", "));
  const boxes = letters.map(() => element("input", { type: "checkbox", onchange: save }));
  const labels = letters.map((letter, at) => element("label", {}, boxes[at], words?.get(letter) ?? letter));
  return {
    view: [element("div", { className: words ? "choices worded" : "choices" }, ...labels)],
    isWhole: true,
    load(text) {
      const given = text ? text.split(", ") : [];
      letters.forEach((letter, at) => (boxes[at].checked = given.includes(letter)));
      return given.every((letter) => letters.includes(letter));
    },
  };
}
