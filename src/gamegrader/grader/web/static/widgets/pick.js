// One spot, a set of them, or a sequence. Words such as “pass” are picked in the same way.
import { board, stones, turnAfter } from "./board.js";
import { button, element, hasOnly, namesIn, oneStop } from "./parts.js";

const HELP = { one: "Click your answer.", set: "Click each one, and again to take it out.", list: "Click them in order." };

export default function pick(about, write) {
  const { mode, words = [], typed = {}, covers = {}, played = [], tags = {}, joiner = ", " } = about;
  const figure = about.svg && board(about, (name) => played.includes(name) || press(name));
  const buttons = words.map((word) => button(word, () => press(word)));
  const known = [...(figure ? figure.names : []).filter((name) => !covers[name]), ...words];
  const isPicked = (name) => (covers[name] ?? [name]).every((one) => picked.includes(one));
  const sign = about.sign ?? (["x", "o"].includes(about.first) ? about.first.toUpperCase() : "✓");
  let picked = [];

  function press(name) {
    const these = covers[name] ?? [name];
    if (mode === "one") picked = isPicked(name) ? [] : these;
    else if (mode === "list") picked = picked.includes(name) ? picked.slice(0, picked.indexOf(name)) : [...picked, name];
    else picked = known.filter((one) => (these.includes(one) ? !isPicked(name) : picked.includes(one)));
    write(picked.map((one) => typed[one] ?? one).join(joiner));
    paint();
  }

  function look(name) {
    const place = picked.indexOf(name) + 1;
    if (played.includes(name)) return { ...stones(played, about.first)(name), tag: tags[name] };
    if (!isPicked(name)) return null;
    if (mode === "list") return { kind: "picked", text: `${place}`, says: `number ${place}` };
    return about.sign ? { kind: "cut", text: sign, says: "cut" } : { kind: "picked", text: sign, says: "picked" };
  }

  function paint() {
    if (figure && about.alternates) figure.paint(stones(picked, about.first), turnAfter(picked, about.first));
    else if (figure) figure.paint(look);
    buttons.forEach((one, place) => (one.ariaPressed = isPicked(words[place])));
  }

  if (!figure) oneStop(buttons);
  return {
    help: about.covers ? "Click a node to cut it off, with all the leaves below it." : about.submits ? "Click your move." : HELP[mode],
    view: [figure ? figure.view : element("div", { className: "row chips" }, ...buttons)],
    buttons: figure ? buttons : [],
    isWhole: !figure,
    load(text) {
      const entries = text.split(joiner);
      const areWords = entries.every((entry) => words.includes(entry));
      picked = areWords ? entries : namesIn(text, known);
      paint();
      return areWords || hasOnly(text, picked);
    },
  };
}
