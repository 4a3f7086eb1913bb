// What has been typed or chosen but not submitted stays in this browser, so no lost connection or session loses it.
import { forgetFiles, keepFiles, restoreFiles } from "./chosen-files.js";

const PREFIX = "draft:";
// Beside each text is kept what it was based on, so that an old draft cannot overwrite newer work unasked.
const BASIS = "based_on:";

function storage() {
  try {
    return window.localStorage;
  } catch {
    return null;
  }
}

export function keepDrafts(form) {
  const store = storage();
  if (!store) return;
  const key = `${PREFIX}${form.dataset.draft}`;
  const note = form.querySelector(".draft");
  const uploads = [...form.querySelectorAll("[type=file][name^='upload.']")];
  const unkept = new Set();
  const typed = (from = form) => Object.fromEntries([...new FormData(from)].filter(([name]) => name.startsWith("answer.")));
  // Something may have been typed before this script arrived.
  const served = form.cloneNode(true);
  served.reset();
  let sent = typed(served);
  let sending = sent;
  const stored = () => new Map(JSON.parse(store.getItem(key) ?? "[]"));
  let seen = sent;

  // Another tab may hold a draft too, so this one changes only the parts that it has touched or sent.
  function save() {
    const [drafts, now] = [stored(), typed()];
    for (const [name, text] of Object.entries(now)) {
      if (text !== seen[name]) drafts.set(name, text).set(BASIS + name, form.elements.based_on.value);
      if (drafts.get(name) === sent[name]) [name, BASIS + name].forEach((entry) => drafts.delete(entry));
    }
    seen = now;
    if (drafts.size) store.setItem(key, JSON.stringify([...drafts]));
    else store.removeItem(key);
    const isDraft = Object.keys(now).some((name) => now[name] !== sent[name]) || uploads.some((input) => input.files.length);
    const kept = unkept.size ? "Not submitted. A reload would lose the files that you chose." : "Draft kept in this browser, not submitted.";
    note.textContent = isDraft ? kept : "";
  }

  async function saveFiles(input) {
    unkept.add(input);
    await keepFiles(`${key}/${input.name}`, input).then(() => unkept.delete(input), () => {});
    save();
  }

  const drafts = stored();
  const bases = [form.elements.based_on.value];
  for (const [name, text] of drafts) {
    if (!form.elements[name] || text === sent[name]) continue;
    const basis = drafts.get(BASIS + name) ?? bases[0];
    const isForThisIssue = basis.split(".")[0] === bases[0].split(".")[0];
    if (isForThisIssue) bases.push(basis);
    // After a reissue, only what staff will read is still worth having.
    if (isForThisIssue || form.elements[name.replace("answer.", "upload.")]) form.elements[name].value = text;
  }
  [form.elements.based_on.value] = bases.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  save();
  form.addEventListener("input", ({ target }) => (uploads.includes(target) ? saveFiles(target) : save()));
  for (const input of uploads) restoreFiles(`${key}/${input.name}`, input).then(save, () => {});

  let sendingFiles = [];
  form.addEventListener("htmx:beforeSend", ({ target, detail }) => {
    if (target !== form) return;
    const parameters = detail.requestConfig.formData;
    sending = Object.fromEntries(Object.keys(typed()).map((name) => [name, parameters.get(name)]));
    sendingFiles = uploads.filter((input) => input.files.length);
  });
  form.addEventListener("htmx:afterRequest", async ({ detail }) => {
    if (detail.requestConfig.elt !== form || !detail.successful) return save();
    [sent, seen] = [sending, sending];
    save();
    await Promise.all(sendingFiles.map(saveFiles));
    // Work from another device was joined with this, and the page must show it.
    if (detail.xhr.getResponseHeader("Page-Is-Behind")) location.reload();
  });
}

// The next person at a shared computer must not find them.
document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-signs-out]")) return;
  event.preventDefault();
  for (const key of Object.keys(storage() ?? {})) if (key.startsWith(PREFIX)) storage().removeItem(key);
  await forgetFiles().catch(() => {});
  delete event.target.dataset.signsOut;
  event.target.requestSubmit(event.submitter);
});
