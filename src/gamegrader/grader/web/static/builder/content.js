// What each student gets: a problem of their own, a fixed one, one of some versions, or an earlier question's.
import { element } from "../widgets/parts.js";
import { byName, fields, locked } from "./controls.js";
import { select } from "./inputs.js";
import { action, disclosureOf, faultsAt, helpLine, keyed, tag } from "./pieces.js";
import { job } from "./requests.js";
import { orNothing, same } from "./values.js";

const KEYS = ["options", "difficulty", "instance", "versions", "same_instance_as"];

export const openVersion = ({ form, key, value }) => Math.min(form.state.get(`version ${key}`) ?? 0, value.versions.length - 1);
const sourceOf = (question) => ["same_instance_as", "versions", "instance"].find((key) => key in question) ?? "options";

/** `earlier` has the id and heading of each question whose position it could share, or is null if it may not. */
export function content(question, type, { earlier, isIssued }) {
  const { form } = question;
  const source = sourceOf(question.value);
  const awaited = form.state.get(`drawing ${question.key}`);
  const lock = (made) => (isIssued ? locked(made) : made);
  const isLocked = isIssued ? (name) => !type.wordFields.includes(name) : undefined;
  const bodies = {
    options: () => [
      lock(fields(type.options, question.at("options").as((table) => table ?? {}, orNothing))),
      disclosureOf(["difficulty"], question, "Difficulty", lock(byName(form.about.question, question)("difficulty"))),
    ],
    instance: () => written(question.at("instance"), question, type, isLocked),
    versions: () => versions(question, type, isLocked),
    same_instance_as: () => [lock(select({ label: "Earlier question", required: true, choices: earlier }, question.at("same_instance_as")))],
  };
  const waiting = [element("p", { className: "muted", role: "status" }, "Making a position to start from…"), element("progress", { ariaLabel: "Making a position" })];
  return [lock(sources(question, type, awaited ?? source, earlier)), ...(awaited ? waiting : bodies[source]()), source !== "same_instance_as" && faultsAt(question.at(source), "in-view")];
}

function sources(question, type, chosen, earlier) {
  const offered = type.generates
    ? [
        ["options", "Different for each student", "Random, and equally hard."],
        ["instance", "One fixed position", "You set it, and everyone gets it."],
        ["versions", "Versions", "You set several. Each student gets one."],
        ...(earlier ? [["same_instance_as", "Same position as an earlier question", earlier.length ? "Each student keeps theirs." : "None suits this one yet."]] : []),
      ]
    : [
        ["instance", "One question for everyone"],
        ["versions", "Versions"],
      ];
  const radios = offered.map(([source, title, words]) => {
    const disabled = source === "same_instance_as" && !earlier.length && source !== chosen;
    const input = element("input", { type: "radio", name: "source", checked: source === chosen, disabled, onchange: () => change(question, source, earlier) });
    return tag("label", "", keyed(input, `source ${source}`), tag("span", "", tag("strong", "", title), words && tag("small", "", words)));
  });
  return tag("fieldset", "sources whole", tag("legend", "unseen", "What each student gets"), ...radios);
}

/** What was set under another choice is kept while the page is open, so that trying one loses nothing. */
async function change(question, source, earlier) {
  const { form, value: old } = question;
  const kept = { ...form.state.get(`kept ${question.key}`), ...Object.fromEntries(KEYS.filter((key) => key in old).map((key) => [key, old[key]])) };
  if (sourceOf(old) === "options") Object.assign(kept, { options: old.options, difficulty: old.difficulty });
  form.state.set(`kept ${question.key}`, kept);
  form.state.delete(`drawing ${question.key}`);
  let first = old.instance ?? old.versions?.[0] ?? kept.instance ?? kept.versions?.[0];
  if (!first && ["instance", "versions"].includes(source) && !(first = await drawn(question, source))) return;
  const values = {
    options: { options: kept.options, difficulty: kept.difficulty },
    instance: { instance: first },
    versions: { versions: [first, ...(kept.versions?.slice(1) ?? [])] },
    same_instance_as: { same_instance_as: earlier?.at(-1)?.[0] },
  };
  for (const key of KEYS) question.at(key).set(values[source][key]);
  form.redraw();
  if (old.versions?.length > 1) form.offerUndo("The other versions are no longer used.");
}

/** A random position, or nothing if the person has gone on to something else meanwhile. */
async function drawn(question, source) {
  const { form } = question;
  const key = `drawing ${question.key}`;
  form.state.set(key, source);
  form.redraw();
  const options = question.value.options ?? form.state.get(`kept ${question.key}`)?.options;
  const { position } = await job(form.about.addresses.draw, { problem: question.value.problem, options });
  if (form.state.get(key) !== source) return null;
  form.state.delete(key);
  if (!question.value) return null;
  return position ?? {};
}

function written(table, question, type, isLocked) {
  const { form } = table;
  async function drawAgain() {
    const position = await drawn(question, sourceOf(question.value));
    if (!position) return;
    if (orNothing(position)) table.set(position);
    form.redraw();
  }
  const startBlank = () => (table.set(blankOf(type)), form.redraw(table.key.slice(0, -1)), form.offerUndo("The example is cleared."));
  const isExample = !isLocked && same(table.value, type.example);
  return [
    isExample && tag("div", "notice example", tag("span", "", "This is an example. Edit it, or clear it."), action("Clear the example", startBlank)),
    fields(type.fields, table, { isLocked }),
    type.generates && !isLocked && action("Start from another random position", drawAgain, { symbol: "dices", look: "quiet" }),
  ];
}

/** It has only the rows of text that the type cannot do without. */
function blankOf(type) {
  const lists = type.fields.filter(({ required, control }) => required && ["list", "choices", "order"].includes(control));
  return Object.fromEntries(lists.map(({ name, control, fewest }) => [name, Array(fewest ?? (control === "list" ? 1 : 2)).fill("")]));
}

function versions(question, type, isLocked) {
  const { form } = question;
  const list = question.at("versions");
  const key = `version ${question.key}`;
  const shown = openVersion(question);
  const show = (place) => (form.state.set(key, place), form.redraw(`${key} ${place} `), form.holder.dispatchEvent(new Event("version")));
  const add = () => (list.set([...list.value, list.value[shown]]), show(list.value.length - 1));
  const remove = () => (list.set(list.value.toSpliced(shown, 1)), show(Math.max(shown - 1, 0)), form.offerUndo(`Version ${shown + 1} is removed.`));
  const tabs = list.value.map((_, place) => {
    const tab = action(`Version ${place + 1}`, () => show(place), { look: "plain toggle", key: `${key} ${place} `, ariaPressed: `${place === shown}` });
    return tag("span", "version", tab, place !== shown && faultsAt(list.at(place), "dot"));
  });
  return [
    tag("div", "inline versions", ...tabs, !isLocked && action("Add a version", add, { symbol: "plus", look: "quiet" })),
    helpLine("A new version starts as a copy of this one. The student's id picks their version."),
    ...written(list.at(shown), question, type, isLocked),
    !isLocked && list.value.length > 1 && action(`Remove version ${shown + 1}`, remove, { symbol: "trash-2", look: "quiet danger" }),
    faultsAt(list.at(shown), "in-view"),
  ];
}
