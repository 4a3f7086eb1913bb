// The form of one question.
import { element } from "../widgets/parts.js";
import { content } from "./content.js";
import { byName } from "./controls.js";
import { text } from "./inputs.js";
import { explainOf, marking } from "./marking.js";
import { card, disclosureOf, faultsAt, icon, iconAction, labelled, tag } from "./pieces.js";

const SHORT_NAME = /^[A-Za-z0-9][\w-]{0,63}$/;
const FIXED = ["options", "instance", "versions", "same_instance_as", "difficulty", "parts", "explain"];

export const titleOf = (about, question) => question.title?.trim() || (about.types[question.problem]?.title ?? "A type that is not installed");

/** `acts` has what can be done to the question as a whole. */
export function questionForm(question, acts) {
  const { form } = question;
  const { about, document: { question: all } } = form;
  const { id, problem } = question.value;
  const [type, place] = [about.types[problem], all.indexOf(question.value)];
  const field = byName(about.question, question);
  const head = tag(
    "div",
    "question-head",
    tag("div", "", tag("h2", "", `Question ${place + 1}`), type && tag("p", "muted", tag("strong", "", `${type.title}. `), type.summary)),
    tag(
      "div",
      "row-buttons",
      iconAction("arrow-up", "Move this question up", () => acts.move(id, -1), { disabled: !place }),
      iconAction("arrow-down", "Move this question down", () => acts.move(id, 1), { disabled: place === all.length - 1 }),
      type && iconAction("copy", "Duplicate this question", () => acts.add(problem, id)),
      iconAction("trash-2", "Remove this question", () => acts.remove(id), { look: "quiet square danger" }),
    ),
  );
  if (!type) return [card("", head, faultsAt(question))];

  const links = form.published?.issued[id];
  // A change that may not be published must stay within reach, so that it can be put back.
  const isIssued = Boolean(links) && !form.faults.some(({ path, isForbidden }) => isForbidden && path[1] === id && FIXED.includes(path[2]));
  const suits = (other) => type.position && about.types[other.problem]?.position === type.position && !other.same_instance_as;
  const earlier = all.slice(0, place).flatMap((other, n) => (suits(other) ? [[other.id, `${n + 1}. ${titleOf(about, other)}`]] : []));
  return [
    card("", head, tag("div", "title-and-points", field("title", { placeholder: type.title }), field("points")), faultsAt(question)),
    card(
      type.generates ? "What each student gets" : "Content",
      links && issuedNotice(type, links),
      ...content(question, type, { earlier: type.position ? earlier : null, isIssued }),
      type.generates && disclosureOf(["prompt"], question, "Add words of your own", field("prompt")),
    ),
    card("Marking", ...marking(question, type, isIssued)),
    disclosureOf(type.generates ? [] : ["prompt"], question, "Advanced", card("", !type.generates && field("prompt"), shortName(question, acts, Boolean(links)), ...itemNames(question, Boolean(links)))),
  ];
}

function issuedNotice(type, links) {
  const link = (href, symbol, words) => element("a", { href, className: "button plain" }, icon(symbol), words);
  const words = `Students already have this question, so ${type.generates ? "its problems are fixed" : "only its wording can be changed"} here.`;
  return tag("div", "notice", tag("p", "", words), tag("div", "inline", type.keyFields.length > 0 && link(links.key, "check", "Correct the key"), link(links.content, "rotate-cw", "Replace the question")));
}

/** The id is how a question is found, so it changes only once a valid one has been typed in full. */
function shortName(question, acts, disabled) {
  const { form, value: { id } } = question;
  const input = element("input", { value: id, disabled, spellcheck: false });
  input.onchange = () => {
    const name = input.value.trim();
    const isTaken = form.document.question.some((other) => other.id !== id && other.id.toLowerCase() === name.toLowerCase());
    const cause = isTaken ? "Another question has this short name." : "Use letters, digits, - and _, starting with a letter or a digit.";
    if (isTaken || !SHORT_NAME.test(name)) form.showFaults([...form.faults.filter(({ path }) => path[2] !== "id"), { path: question.at("id").path, cause }]);
    else setTimeout(() => acts.rename(id, name));
  };
  return labelled(form.about.question.find(({ name }) => name === "id"), question.at("id"), input);
}

function itemNames(question, isPublished) {
  const rubrics = isPublished ? [] : [question.at("rubric"), explainOf(question).at("rubric")];
  return rubrics.flatMap((items, isReasoning) =>
    (items.value ?? []).map((_, place) => text({ label: `Short name of ${isReasoning ? "the reasoning's " : ""}rubric item ${place + 1}`, isRow: true }, items.at(place).at("id"))),
  );
}
