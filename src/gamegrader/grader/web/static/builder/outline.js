// The list of a draft's questions, beside its form.
import { element } from "../widgets/parts.js";
import { explainOf } from "./marking.js";
import { action, icon, tag } from "./pieces.js";
import { poolOf } from "./pools.js";
import { titleOf } from "./question.js";
import { amount, counted, roughly, textOf } from "./values.js";

export const addressOf = (id) => (id === undefined ? "#settings" : `#q-${id}`);

export function pointsOf(form, id) {
  const question = form.root.at("question").at(id);
  return amount(question.value.points) + amount(explainOf(question).value?.points);
}

export function dueWords({ due, window: sittings }) {
  if (sittings?.length) return counted(sittings.length, "sitting");
  // The time is the course's, so it is shown as written, whatever this browser's zone.
  const moment = new Date(`${textOf(due).slice(0, 16)}Z`);
  const format = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZone: "UTC" };
  return due && !isNaN(moment) ? `Due ${moment.toLocaleString("en-GB", format)}` : "No due date";
}

/** `removed` has the questions that were taken out since the page was opened. */
export function outline(form, shown, removed, putBack) {
  const { document: draft, about, faults } = form;
  function entry(id, mark, title, note) {
    const isFaulty = faults.some(({ path }) => (id === undefined ? path.length && path[0] !== "question" : path[0] === "question" && path[1] === id));
    const words = tag("span", "", tag("span", "name", title), isFaulty ? tag("small", "fault", icon("circle-alert"), " Needs mending") : tag("small", "", note));
    return tag("li", "", element("a", { href: addressOf(id), ariaCurrent: id === shown ? "true" : null }, tag("span", "disc", mark), words));
  }
  const gone = removed.map(({ question }) => {
    const title = titleOf(about, question);
    return tag("li", "removed", tag("s", "", title), action("Put back", () => putBack(question), { look: "quiet", ariaLabel: `Put back: ${title}` }));
  });
  return [
    entry(undefined, icon("settings"), "Title, dates and rules", dueWords(draft)),
    ...draft.question.map((one, place) => entry(one.id, `${place + 1}`, titleOf(about, one), counted(roughly(pointsOf(form, one.id)), one.bonus ? "bonus point" : "point") + (poolOf(draft, one.id) ? ", in a pool" : ""))),
    ...gone,
  ];
}
