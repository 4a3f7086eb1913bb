// A button for each node of the graph that the student drew in another part.
import { follow } from "./answer.js";
import { button, element, refill } from "./parts.js";

const positionsIn = (text) => text.match(/\(\d+(?:,\d+)*\)/g) ?? [];
const stonesIn = (name) => name.match(/\d+/g).reduce((sum, pile) => sum + +pile, 0);

export default function positions(about, write, holder) {
  const chips = element("div", { className: "row chips" });
  let [drawn, picked] = [[], []];

  function toggle(name) {
    picked = picked.includes(name) ? picked.filter((one) => one !== name) : [...picked, name];
    write(picked.join(", "));
    show();
  }

  function show() {
    const names = [...new Set([...drawn, ...picked])].sort((a, b) => stonesIn(b) - stonesIn(a) || b.localeCompare(a));
    const chip = (name) => Object.assign(button(name, () => toggle(name), `Position ${name}`), { ariaPressed: picked.includes(name) });
    refill(chips, ...names.map(chip));
  }

  follow(holder, about.graph, (text) => {
    drawn = positionsIn(text);
    show();
  });
  return {
    help: "The nodes of your graph appear here. Click each one.",
    view: [chips],
    load(text) {
      picked = positionsIn(text);
      show();
      return picked.join(", ") === text;
    },
  };
}
