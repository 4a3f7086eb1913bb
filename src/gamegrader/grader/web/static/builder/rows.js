// A list whose rows can be added, moved and removed.
import { action, faultsAt, iconAction, tag } from "./pieces.js";
import { capitalised, listOf, range } from "./values.js";

/** A list that may be left out is left out when it is empty. */
export const asList = (spec, slot) =>
  slot.as((value) => listOf(value ?? spec.default), (list) => (list.length || spec.required || spec.default?.length ? list : undefined));

/**
 * `draw(slot, label, place)` gives a row's controls, and `make()` a new row's value.
 * After a change, `follow` is given each row's old place, or null for a new one.
 */
export function rows(spec, list, { draw, make, follow, isFixed, isShort, isUnordered }) {
  const { form } = list;
  const places = range(list.value.length);
  const add = `${list.key} add`;

  function arrange(order, focus) {
    list.set(order.map((old) => (old === null ? make() : list.value[old])));
    follow?.(order);
    form.redraw(focus);
  }

  function buttons(place, label) {
    const key = (at, verb) => `${list.key} ${at} ${verb}`;
    const move = (verb, to) => {
      const isAtEnd = to === 0 || to === places.length - 1;
      const swapped = () => arrange(places.with(place, to).with(to, place), key(to, isAtEnd ? (verb === "up" ? "down" : "up") : verb));
      return iconAction(`arrow-${verb}`, `Move ${verb}: ${label}`, swapped, { key: key(place, verb), disabled: !(to in places) });
    };
    const remove = () => (arrange(places.toSpliced(place, 1), add), form.offerUndo(`${label} is removed.`));
    const moves = isShort || isUnordered ? [] : [move("up", place - 1), move("down", place + 1)];
    return tag("div", "row-buttons", ...moves, iconAction("x", `Remove: ${label}`, remove));
  }

  const drawn = places.map((place) => {
    const label = `${capitalised(spec.noun)} ${place + 1}`;
    const body = tag("div", "row-body", ...draw(list.at(place), label, place));
    if (!body.querySelector(`[data-path="${CSS.escape(list.at(place).key)}"]`)) body.append(faultsAt(list.at(place)));
    return tag("li", "", body, !isFixed && buttons(place, label));
  });
  const more = action(`Add ${/^[aeiou]/.test(spec.noun) ? "an" : "a"} ${spec.noun}`, () => arrange([...places, null], list.at(places.length).key.slice(0, -1)), {
    symbol: "plus",
    key: add,
    look: "quiet",
    disabled: places.length >= spec.most,
  });
  return [drawn.length > 0 && tag("ol", isShort ? "rows chips" : "rows", ...drawn), !isFixed && more];
}

/** A table as rows of a name and a value. Spaces after a name keep it apart from a twin, and in its place. */
export function asPairs(slot) {
  function write(pairs) {
    const table = new Map();
    for (let [name, value] of pairs) {
      while (table.has(name) || /^\d+$/.test(name)) name += " ";
      table.set(name, value);
    }
    return table.size ? Object.fromEntries(table) : undefined;
  }
  return slot.as((table) => Object.entries(table ?? {}).map(([name, value]) => [name.trim(), value]), write);
}
