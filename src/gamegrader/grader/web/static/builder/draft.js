// The page of a draft: its outline, the form of one question or of the settings, and the preview.
import { Form } from "./form.js";
import { typeset } from "./markdown.js";
import { addressOf, dueWords, outline, pointsOf } from "./outline.js";
import { action, served, tag } from "./pieces.js";
import { following, poolOf } from "./pools.js";
import { Preview, requestsFor } from "./preview.js";
import { questionForm, titleOf } from "./question.js";
import { post } from "./requests.js";
import { Saver } from "./saving.js";
import { settingsForm } from "./settings.js";
import { amount, counted, roughly, same, textOf } from "./values.js";

const find = (id) => document.getElementById(id);
const about = JSON.parse(find("builder").dataset.about);
const form = new Form(find("form"), about, draw, changed);
const questions = form.root.at("question");
const pools = form.root.at("pool");
const preview = new Preview(find("preview"), about);
const saver = new Saver(form, find("saved"), find("trouble"), answered);
const gallery = find("gallery");
/** The id of the question that the form shows, or nothing for the settings. */
let shown;
let removed = [];

const acts = {
  async add(problem, original) {
    const answer = await saver.saveAndWait({ add: problem, copy_of: original });
    if (answer) open(answer.added);
  },
  move(id, step) {
    const place = questions.value.findIndex((one) => one.id === id);
    questions.set(questions.value.toSpliced(place, 1).toSpliced(place + step, 0, questions.value[place]));
    form.redraw();
  },
  remove(id) {
    const place = questions.value.findIndex((one) => one.id === id);
    const question = questions.value[place];
    removed.push({ question, place, pool: poolOf(form.document, id)?.id });
    questions.set(questions.value.toSpliced(place, 1));
    if (pools.value) pools.set(following(pools.value, id));
    open((questions.value[place] ?? questions.value.at(-1))?.id);
    form.offerUndo(`“${titleOf(about, question)}” is removed.`);
  },
  rename(id, name) {
    const renamed = (one) => (one.id === id ? { ...one, id: name } : one.same_instance_as === id ? { ...one, same_instance_as: name } : one);
    form.state.set(`${questions.at(name).key} Advanced`, true);
    if (shown === id) history.replaceState(null, "", addressOf((shown = name)));
    questions.set(questions.value.map(renamed));
    if (pools.value) pools.set(following(pools.value, id, name));
    form.redraw();
  },
};

function putBack(question) {
  const { place, pool } = removed.find((one) => one.question === question);
  let { id } = question;
  while (questions.at(id).value) id += "-2";
  removed = removed.filter((one) => one.question !== question);
  questions.set(questions.value.toSpliced(place, 0, { ...question, id }));
  if (pool) pools.set(pools.value?.map((one) => (one.id === pool ? { ...one, questions: [...one.questions, id] } : one)));
  open(id);
}

function draw() {
  if (shown !== undefined && !questions.at(shown).value) history.replaceState(null, "", addressOf((shown = undefined)));
  preview.turnTo(addressOf(shown));
  drawFrame();
  return shown === undefined ? settingsForm(form) : questionForm(questions.at(shown), acts);
}

function drawFrame() {
  const list = find("outline");
  const focused = list.contains(document.activeElement) && document.activeElement.hash;
  removed = removed.filter(({ question }) => !questions.value.includes(question));
  list.replaceChildren(...outline(form, shown, removed, putBack));
  if (focused) [...list.querySelectorAll("a")].find(({ hash }) => hash === focused)?.focus({ preventScroll: true });
  const title = textOf(form.document.title).trim() || "Untitled";
  const shareOf = (pool) => (pool ? Math.min(amount(pool.pick) / pool.questions.length, 1) : 1);
  const points = roughly(questions.value.reduce((sum, { id, bonus }) => sum + (bonus ? 0 : pointsOf(form, id) * shareOf(poolOf(form.document, id))), 0));
  document.querySelector("h1").textContent = title;
  document.title = `${title} · gamegrader`;
  find("totals").textContent = `${counted(questions.value.length, "question")}, ${counted(points, "point")}`;
  [find("undo").disabled, find("redo").disabled] = [!form.past.length, !form.future.length];
}

function changed() {
  drawFrame();
  saver.soon();
}

function open(id) {
  if (location.hash !== addressOf(id)) history.pushState(null, "", addressOf(id));
  shown = id;
  form.redraw();
  revealInOutline();
  form.holder.focus({ preventScroll: true });
  if (form.holder.getBoundingClientRect().top < 0) scrollTo(0, 0);
  if (!saver.isDirty) showPreview();
}

function revealInOutline() {
  const [list, entry] = [find("outline"), find("outline").querySelector("[aria-current]").parentElement];
  const within = (scrolled, start, size, room) => Math.min(Math.max(scrolled, start + size - room), start);
  list.scrollTo(within(list.scrollLeft, entry.offsetLeft, entry.offsetWidth, list.clientWidth), within(list.scrollTop, entry.offsetTop, entry.offsetHeight, list.clientHeight));
}

const idIn = ({ hash }) => (hash.startsWith("#q-") ? hash.slice(3) : undefined);

function answered(answer, old) {
  const isNewDocument = old !== form.document;
  const partOf = (draft) => (shown === undefined ? { ...draft, question: [] } : [draft.question.map(({ id }) => id), draft.question.find(({ id }) => id === shown)]);
  const hasChanged = !same(answer.published, form.published ?? null) || !same(partOf(old), partOf(form.document));
  if (isNewDocument && answer.isMerged) form.forgetSteps();
  else if (isNewDocument) form.beginStep(old);
  form.published = answer.published;
  form.showFaults(answer.faults);
  if (hasChanged) form.redraw();
  drawFrame();
  showStanding(answer);
  if (!saver.isDirty) showPreview();
}

function showPreview() {
  const { document: draft, faults } = form;
  const question = shown !== undefined && questions.at(shown).value;
  find("preview").classList.toggle("of-settings", !question);
  if (!question) {
    const list = draft.question.map((one, place) => tag("li", "", tag("span", "disc", `${place + 1}`), tag("div", "title", titleOf(about, one))));
    const intro = draft.intro && typeset(form, textOf(draft.intro));
    return preview.say(tag("div", "", tag("h3", "", textOf(draft.title)), tag("p", "muted", dueWords(draft)), intro, list.length > 0 && tag("ol", "list", ...list)));
  }
  const own = faults.filter(({ path }) => path[0] === "question" && [question.id, question.same_instance_as ?? question.id].includes(path[1]));
  if (own.length) preview.sayFaults(own.map(({ path, place, field, cause }) => [path[1] === question.id ? field : place, cause].filter(Boolean).join(": ")));
  else preview.show(...requestsFor(questions.at(shown)));
}

/** What is wrong with the draft as a whole. */
function showStanding({ stale, faults }) {
  const general = faults.filter(({ path }) => !path.length || same(path, ["question"])).map(({ cause }) => tag("p", "notice wary", cause));
  async function update() {
    await saver.save();
    await post(`${location.pathname}/update`, { revision: stale.revision }).catch(() => {});
    await saver.saveAndWait();
  }
  const words = " The assignment has changed since it was made, so publishing it now would undo that. Updating takes in those changes, and keeps your own.";
  const standing = find("standing");
  if (same(standing.shown, [stale, general.length])) return;
  standing.shown = [stale, general.length];
  standing.replaceChildren(...general);
  if (stale) standing.append(tag("div", "notice wary", tag("p", "", tag("strong", "", "This draft is out of date."), words), served(stale.table), action("Update this draft", update)));
}

/** Every button that leaves the page saves first. Those that need a valid draft go to its first fault. */
async function submit(event) {
  const { target, submitter } = event;
  event.preventDefault();
  const isDeleting = submitter.value === "delete";
  if (isDeleting && !confirm("Delete this draft? Nothing that is published will change.")) return;
  const version = saver.version;
  const answer = await saver.saveAndWait();
  if (!answer) return find("trouble").focus();
  if (!isDeleting && answer.faults.length) {
    const [key, id] = answer.faults[0].path;
    if (key === "question" && answer.faults[0].path[2] === "versions") form.state.set(`version ${questions.at(id).key}`, answer.faults[0].path[3] ?? 0);
    open(key === "question" ? id : undefined);
    Object.assign(find("saved"), { textContent: `Saved. Mend ${counted(answer.faults.length, "fault")} first`, className: "bad" });
    return form.goToFault();
  }
  if (!isDeleting && answer.stale) return find("standing").focus();
  target.elements.form.value = submitter.value;
  target.elements.version.value = answer.isMerged ? version : answer.version;
  target.submit();
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.closest("#outline")) return event.preventDefault(), open(idIn(link));
  if (link.hash || !saver.isDirty) return;
  event.preventDefault();
  await saver.save();
  location.assign(link.href);
});
addEventListener("popstate", () => location.hash !== "#main" && ((shown = idIn(location)), form.redraw(), showPreview()));
// A page that Back brings out of the browser's cache may be of a draft that has changed or gone.
addEventListener("pageshow", ({ persisted }) => persisted && saver.save());
form.holder.addEventListener("version", () => saver.isDirty || showPreview());
find("acts").addEventListener("submit", submit);
find("undo").onclick = form.undo;
find("redo").onclick = form.redo;
find("add").onclick = () => (gallery.showModal(), gallery.querySelector("input").select());
gallery.addEventListener("submit", ({ submitter }) => submitter.name === "problem" && acts.add(submitter.value));

shown = idIn(location);
form.redraw();
revealInOutline();
saver.save();
