// How a question is marked: its parts, their weights and attempts, its rubric, and a box for reasoning.
import { element } from "../widgets/parts.js";
import { byName, locked } from "./controls.js";
import { number, select, textArea } from "./inputs.js";
import { disclosureOf, faultsAt, grouped, helpLine, labelled, tag, tick } from "./pieces.js";
import { asList, rows } from "./rows.js";
import { amount, listOf, roughly } from "./values.js";

const askedParts = (question, type) => type.parts.filter(({ name }) => question.value.parts?.includes(name) ?? true);
const isByPart = (question) => typeof question.value.attempts === "object" && !("$literal" in question.value.attempts);
const specOf = (specs, name) => specs.find((spec) => spec.name === name);

export const explainOf = (question) => question.at("explain").as((value) => (value === undefined || (typeof value === "object" && !("$literal" in value)) ? value : { points: value }));

export function marking(question, type, isIssued) {
  const specs = question.form.about.question;
  const field = byName(specs, question);
  const written = listOf((question.value.instance ?? question.value.versions?.[0])?.parts);
  const isByHand = askedParts(question, type).some((part) => part.byHand) || written.some((part) => part.kind === "essay");
  return [
    (type.parts.length > 1 || (isByPart(question) && !type.isDeclaration)) && parts(question, type, isIssued),
    ...(isByHand || question.value.rubric ? rubric(specs, question, isIssued) : []),
    field("bonus"),
    type.isDeclaration ? field("gate") : reasoning(question, specOf(specs, "explain"), isIssued),
    (question.value.mastery !== undefined || !(type.isDeclaration || isByHand)) && disclosureOf(["mastery"], question, "Mastery drill", tag("div", "fields", field("mastery"))),
    !type.isDeclaration && disclosureOf(["attempts", "retry_penalty", "tolerance", "exact"], question, "Attempts and rounding", tag("div", "fields", ...attempts(question, type), field("retry_penalty"), field("tolerance"), field("exact"))),
  ];
}

function parts(question, type, isIssued) {
  const asked = askedParts(question, type);
  const weights = question.at("weights").as((table) => table ?? Object.fromEntries(asked.map(({ name, weight }) => [name, weight])));
  const tries = question.at("attempts");

  function ask(part, isOn) {
    const names = type.parts.filter((other) => (other === part ? isOn : asked.includes(other))).map(({ name }) => name);
    if (question.value.weights) weights.at(part.name).set(isOn ? part.weight : undefined);
    if (isByPart(question) && !isOn) tries.at(part.name).set(undefined);
    question.at("parts").set(names.length < type.parts.length ? names : undefined);
    question.form.redraw();
  }

  const shares = new Map(asked.map((part) => [part, tag("td")]));
  const lines = type.parts.map((part) => {
    const box = tick(part.title, asked.includes(part), (isOn) => ask(part, isOn), `part ${part.name}`);
    box.firstChild.disabled = isIssued || (asked.length === 1 && asked[0] === part);
    const cell = (label, slot, more) => tag("td", "", asked.includes(part) && number({ label: `${label}: ${part.title}`, bare: true, least: 0, ...more }, slot));
    const ownAttempts = isByPart(question) && cell("Attempts", tries.at(part.name), { settings: { blank: "Usual" } });
    return tag("tr", "", element("th", { scope: "row" }, box), cell("Weight", weights.at(part.name), { isRow: true }), ownAttempts, shares.get(part) ?? tag("td"));
  });

  function share() {
    const total = asked.reduce((sum, { name }) => sum + amount(weights.value[name]), 0);
    for (const [{ name }, cell] of shares) cell.textContent = total ? roughly((amount(question.value.points) * amount(weights.value[name])) / total) : "";
  }
  share();
  question.form.holder.oninput = () => question.value && share();
  const headings = ["Ask for", "Weight", isByPart(question) && "Attempts", "Points"].filter(Boolean).map((words) => element("th", { scope: "col" }, words));
  const table = tag("table", "parts", tag("thead", "", tag("tr", "", ...headings)), tag("tbody", "", ...lines));
  return grouped({ label: "Parts", bare: true }, question.at("parts"), table, faultsAt(weights));
}

function attempts(question, type) {
  const slot = question.at("attempts");
  const usual = question.form.document.attempts ?? specOf(question.form.about.assignment, "attempts").default;
  const help = type.parts.length > 1 ? "A part with only a few choices has one, unless you set its own." : "If blank, a question with only a few choices has one.";
  const byPart = tick("Set attempts part by part", isByPart(question), (isOn) => (slot.set(isOn ? {} : undefined), question.form.redraw()), "attempts by part");
  return [
    !isByPart(question) && number({ label: "Attempts", help, least: 1, settings: { blank: `As the assignment (${amount(usual)})` } }, slot),
    (type.parts.length > 1 || isByPart(question)) && tag("div", "field whole ticked", byPart, isByPart(question) && helpLine("They are in the table above."), isByPart(question) && faultsAt(slot)),
  ];
}

/** An item's id is random, so that it is never that of one which a colleague adds meanwhile. */
function rubric(specs, table, isIssued) {
  const spec = specOf(specs, "rubric");
  const items = asList(spec, table.at("rubric"));
  function draw(item, label) {
    const words = { label: `${label}: what the student is told`, bare: true, placeholder: "What the student is told" };
    const points = { label: `${label}: points`, bare: true, required: true };
    return [tag("div", "rubric-item", labelled(words, item.at("text"), textArea(words, item.at("text"))), number(points, item.at("points")))];
  }
  const make = () => ({ id: `item-${Math.random().toString(36).slice(2, 6)}`, points: 1 });
  const help = isIssued ? `${spec.help} Marks may use a published item, so give it 0 points rather than removing it.` : spec.help;
  return [grouped({ ...spec, help }, items, ...rows(spec, items, { draw, make })), items.value.length > 0 && select(specOf(specs, "rubric_start"), table.at("rubric_start"))];
}

function reasoning(question, spec, isIssued) {
  const { form } = question;
  const explain = explainOf(question);
  const field = byName(spec.fields, explain);
  function ask(isOn) {
    if (!isOn) form.state.set(explain.key, explain.value);
    explain.set(isOn ? (form.state.get(explain.key) ?? { points: 2 }) : undefined);
    form.redraw();
  }
  const box = tag("div", "field whole ticked", tick("Also ask students to explain their reasoning", Boolean(explain.value), ask, explain.key), helpLine(spec.help), faultsAt(explain));
  const isFixed = isIssued && form.published.issued[question.value.id].hasReasoning;
  return tag("div", "", isFixed ? locked(box) : box, explain.value && tag("div", "inset", tag("div", "fields", field("points"), field("prompt")), ...rubric(spec.fields, explain, isIssued)));
}
