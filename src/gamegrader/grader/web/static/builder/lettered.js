// Choices and lines to order. The file names them by letter, so the letters follow a row that moves.
import { textArea } from "./inputs.js";
import { typeset } from "./markdown.js";
import { action, faultsAt, grouped, helpLine, labelled, oneStop, tag, tick } from "./pieces.js";
import { rows } from "./rows.js";
import { listOf, textOf } from "./values.js";

const letter = (place) => String.fromCharCode(65 + place);
const lettersIn = (written) => listOf(written).flatMap((text) => textOf(text).toUpperCase().match(/[A-Z]/g) ?? []);
const toggled = (letters, one, isOn) => [...letters.filter((other) => other !== one), ...(isOn ? [one] : [])].sort();
const moved = (letters, order) => order.flatMap((old, place) => (old !== null && letters.includes(letter(old)) ? [letter(place)] : []));

function words(slot, label, isLocked, isCode = false) {
  const spec = { label, bare: true, isRow: true, settings: { is_code: isCode } };
  if (!isLocked) return labelled(spec, slot, textArea(spec, slot));
  return isCode ? tag("pre", "typeset", slot.value) : typeset(slot.form, slot.value);
}

function disabledIf(isLocked, control) {
  for (const input of control.querySelectorAll("input, button")) input.disabled = Boolean(isLocked);
  return control;
}

export function choices(spec, slot, { table, isLocked }) {
  const right = table.at(spec.settings.with[0]).as(lettersIn);
  const isFixed = isLocked?.(spec.name);

  function draw(row, label, place) {
    const mark = (isOn) => (right.set(toggled(right.value, letter(place), isOn)), slot.form.redraw());
    const box = tick(letter(place), right.value.includes(letter(place)), mark, `right ${row.key}`);
    box.firstChild.ariaLabel = `${letter(place)} is right`;
    return [tag("div", "lettered", disabledIf(isLocked?.(spec.settings.with[0]), box), words(row, `Choice ${letter(place)}`, isFixed))];
  }

  const follow = (order) => right.set(moved(right.value, order));
  const hasSeveral = right.value.length > 1 && !table.value.multiple;
  return grouped(
    spec,
    slot,
    ...rows({ ...spec, most: 26 }, slot.as(listOf), { draw, make: () => "", follow, isFixed }),
    hasSeveral && tag("p", "notice wary", "Students choose one, and any of the ticked ones is right."),
    faultsAt(right),
  );
}

export function order(spec, slot, { table, isLocked }) {
  const [strayName, needsName, useAllName] = spec.settings.with;
  const lines = slot.as((written) => (typeof written === "string" ? written.split("\n").filter((line) => line.trim()) : (written ?? [])));
  const strays = table.at(strayName).as(lettersIn, (letters) => (letters.length ? letters : undefined));
  const byLetter = (written) => written && Object.fromEntries(Object.entries(written).map(([line, before]) => [line.toUpperCase(), lettersIn(before)]));
  const needs = table.at(needsName).as(byLetter);
  const useAll = table.at(useAllName);
  const [isFixed, isKeyLocked] = [isLocked?.(spec.name), isLocked?.(needsName)];
  const belonging = () => lines.value.map((_, place) => letter(place)).filter((one) => !strays.value.includes(one));
  const then = (change) => (value) => (change(value), slot.form.redraw());

  function markStray(line, isOn) {
    strays.set(toggled(strays.value, line, isOn));
    if (isOn && useAll.value && !isLocked?.(useAllName)) useAll.set(undefined);
    const others = Object.entries(needs.value ?? {}).filter(([other]) => other !== line);
    if (isOn && needs.value) needs.set(Object.fromEntries(others.map(([other, before]) => [other, toggled(before, line, false)])));
  }

  function earlier(line) {
    const before = needs.value[line] ?? [];
    const buttons = belonging().filter((other) => other !== line).map((other) => {
      const press = then(() => needs.at(line).set(toggled(before, other, !before.includes(other))));
      return action(other, press, { look: "plain toggle", key: `${needs.key} ${line} ${other}`, ariaLabel: `${line} comes after ${other}`, ariaPressed: `${before.includes(other)}` });
    });
    return tag("span", "inline", tag("span", "muted", "After"), ...oneStop(buttons));
  }

  function draw(row, label, place) {
    const line = letter(place);
    const isStray = strays.value.includes(line);
    const stray = tick("Does not belong", isStray, then((isOn) => markStray(line, isOn)), `stray ${row.key}`);
    stray.firstChild.ariaLabel = `Does not belong: line ${line}`;
    return [
      tag("div", "lettered", tag("strong", "", line), words(row, `Line ${line}`, isFixed, table.value.code)),
      disabledIf(isKeyLocked, tag("div", "inline under", stray, needs.value && !isStray && earlier(line))),
    ];
  }

  function follow(places) {
    strays.set(moved(strays.value, places));
    const kept = Object.entries(needs.value ?? {}).flatMap(([line, before]) => moved([line], places).map((now) => [now, moved(before, places)]));
    if (needs.value) needs.set(Object.fromEntries(kept));
  }

  const chain = () => Object.fromEntries(belonging().slice(1).map((line, place) => [line, [belonging()[place]]]));
  const isFree = tick("Other orders are right too", Boolean(needs.value), then((isOn) => needs.set(isOn ? chain() : undefined)), needs.key);
  const isTold = tick("Tell students that every line is used", useAll.value ?? !strays.value.length, then((isOn) => useAll.set(isOn)), useAll.key);
  return grouped(
    spec,
    slot,
    ...rows({ ...spec, most: 26 }, lines, { draw, make: () => "", follow, isFixed }),
    disabledIf(isKeyLocked, tag("div", "", isFree)),
    needs.value && helpLine("Under each line, press those that must come before it. Any order that keeps to this is right."),
    !strays.value.length && disabledIf(isLocked?.(useAllName), tag("div", "", isTold)),
    ...[strays, needs, useAll].map((own) => faultsAt(own)),
  );
}
