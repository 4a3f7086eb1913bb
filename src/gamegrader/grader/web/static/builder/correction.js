// The pages that correct a question's key or replace its content. Nothing is saved until it is applied.
import { content } from "./content.js";
import { fields } from "./controls.js";
import { Form } from "./form.js";
import { check, textArea } from "./inputs.js";
import { action, card, faultsAt, labelled, tag } from "./pieces.js";
import { Preview, requestsFor } from "./preview.js";
import { post } from "./requests.js";

const PAUSE_MILLISECONDS = 500;
const REASON = { label: "Reason", help: "It is kept in the assignment's history." };
const NEVER_LOWER = { label: "Lower nobody's mark", help: "An answer that was marked right keeps its points.", default: false };

const holder = document.getElementById("form");
const about = JSON.parse(holder.dataset.about);
const isKey = holder.dataset.corrects === "key";
const form = new Form(holder, about, draw, changed);
const question = form.root.at("question").at(about.document.question[0].id);
const edited = isKey ? question.at("instance") : question;
const [before, type] = [edited.value, about.types[question.value.problem]];
const preview = isKey ? null : new Preview(document.getElementById("preview"), about);
const failure = Object.assign(tag("p", "failure"), { role: "alert" });
let timer;
let isLeaving = false;

function draw() {
  const isLocked = (name) => !type.keyFields.includes(name);
  const reason = form.root.at("reason");
  return [
    isKey
      ? card("The key", fields(type.fields, edited, { isLocked, hidesLocked: true }), faultsAt(edited, "in-view"))
      : card("The new question", ...content(question, type, { earlier: null }), faultsAt(question, "in-view")),
    card(
      "",
      labelled(REASON, reason, textArea(REASON, reason, 2)),
      isKey && check(NEVER_LOWER, form.root.at("never_lower")),
      failure,
      tag("div", "inline", action("Preview the change", () => send(true), { look: "" }), tag("span", "muted", "Nothing changes until you apply it.")),
    ),
  ];
}

function changed() {
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MILLISECONDS);
}

async function send(isFinished = false) {
  clearTimeout(timer);
  const sent = form.document;
  try {
    const values = { before, after: edited.value, reason: sent.reason, never_lower: sent.never_lower, is_finished: isFinished };
    const { faults, next } = await post(location.href, values);
    failure.textContent = "";
    if (next) return (isLeaving = true), location.assign(next);
    if (sent !== form.document) return;
    form.showFaults(faults);
    if (isFinished) form.goToFault();
    const own = faults.filter(({ path }) => path[0] === "question");
    if (own.length) preview?.sayFaults(own.map(({ field, cause }) => [field, cause].filter(Boolean).join(": ")));
    else preview?.show(...requestsFor(question));
  } catch ({ message }) {
    failure.textContent = message;
  }
}

holder.addEventListener("version", changed);
addEventListener("beforeunload", (event) => edited.value !== before && !isLeaving && event.preventDefault());
form.redraw();
preview?.show(...requestsFor(question));
