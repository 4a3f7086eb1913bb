// What is typed or attached is saved on the server as a draft. Text that could not be sent waits in this browser.
import { button, element, row } from "./widgets/parts.js";

const PAUSE_MS = 2000;
const LONGEST_UNSAVED_MS = 15_000;
const LEAVING_MS = 1500;
// A browser refuses to finish a larger request once its page has closed.
const LARGEST_KEEPALIVE = 60_000;
const PREFIX = "unsent:";
const NOTES = {
  waiting: "Saving the draft…",
  saved: "Draft saved, not submitted.",
  files: "Your files are not saved. Submit them before you leave this page.",
  failed: "The draft could not be saved. It is kept in this browser for now.",
};

// A browser may forbid storage, or have no room in it.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const withUnixLines = (text) => text.replaceAll("\r\n", "\n");
let saveOpenForm = async () => {};

export function keepDrafts(form) {
  const key = `${PREFIX}${form.dataset.owner}${form.dataset.draft}`;
  const note = form.querySelector(".draft");
  const parts = [...form.querySelectorAll("[name^='seen.']")].map(partOf);
  const basedOn = () => form.elements.based_on ?? {};
  const unsaved = () => parts.filter((part) => part.box.value !== part.saved && !part.notice.firstChild);
  const unsent = () => JSON.parse(stored((store) => store.getItem(key)) ?? "[]");
  const holdsFiles = () => [...form.querySelectorAll("[name^='upload.']")].some((chooser) => chooser.files.length);
  const uploads = new Set();
  let [timer, unsavedSince, hasFailed, saving] = [null, null, false, Promise.resolve()];

  function partOf(seen) {
    const name = seen.name.slice("seen.".length);
    // Something may have been typed before this script arrived.
    const served = form.cloneNode(true);
    served.reset();
    const [box, saved] = [form, served].map(({ elements }) => elements[`answer.${name}`]);
    return { name, seen, box, saved: saved.value, sent: withUnixLines(seen.dataset.sent), notice: seen.nextElementSibling };
  }

  function refresh() {
    const kept = parts.filter((part) => part.box.value !== part.saved);
    const page = form.elements.page.value;
    const copies = kept.map(({ name, box, seen }) => ({ name, text: box.value, seen: seen.value, page, basedOn: basedOn().value }));
    // Another tab may have unsent text in other parts.
    const all = [...unsent().filter(({ name }) => !parts.some((part) => part.name === name && part.isTouched)), ...copies];
    stored((store) => (all.length ? store.setItem(key, JSON.stringify(all)) : store.removeItem(key)));
    note.textContent = NOTES[state(kept)] ?? "";
  }

  function state(kept) {
    if (uploads.size) return "waiting";
    if (holdsFiles()) return "files";
    if (unsaved().length) return hasFailed ? "failed" : "waiting";
    const hasDraft = parts.some((part) => part.box.value.trim() && part.box.value !== part.sent) || form.querySelector("[name^='added.']");
    return hasDraft && !kept.length && "saved";
  }

  function changed() {
    for (const part of parts) part.isTouched ||= part.box.value !== part.saved;
    unsavedSince ??= Date.now();
    clearTimeout(timer);
    timer = setTimeout(save, Math.min(PAUSE_MS, unsavedSince + LONGEST_UNSAVED_MS - Date.now()));
    refresh();
  }

  function post(address, body, options = {}) {
    body.set("csrf_token", form.elements.csrf_token.value);
    return fetch(address, { method: "POST", body, headers: { "HX-Request": "true" }, ...options });
  }

  async function send() {
    const sending = new Map(unsaved().map((part) => [part, part.box.value]));
    if (!sending.size) return;
    const serial = ++form.elements.serial.value;
    const body = new URLSearchParams({ page: form.elements.page.value, serial, based_on: basedOn().value ?? "" });
    for (const [part, text] of sending) {
      body.set(`answer.${part.name}`, text === part.sent ? "" : text);
      // Any version at all tells a submission that there may be a draft to end.
      body.set(part.seen.name, (part.seen.value ||= "none"));
    }
    const response = await post(form.dataset.draft, body, { keepalive: `${body}`.length < LARGEST_KEEPALIVE }).catch(() => null);
    const theirs = response?.ok && (await response.json().catch(() => null));
    hasFailed = !theirs;
    if (hasFailed) timer = setTimeout(save, LONGEST_UNSAVED_MS);
    // A submission may have overtaken it.
    for (const [part, text] of theirs && serial === +form.elements.serial.value ? sending : []) {
      if (theirs[part.name]) offerTheirs(part, theirs[part.name]);
      else [part.saved, part.seen.value] = [text, `${form.elements.page.value}.${serial}`];
    }
    refresh();
  }

  function save() {
    clearTimeout(timer);
    unsavedSince = null;
    return (saving = saving.then(send));
  }

  function offer(part, heading, other, beforeChoice) {
    function keep(text) {
      beforeChoice();
      part.notice.replaceChildren();
      setText(part, text);
    }
    const choices = [button("Keep this one", () => keep(part.box.value)), button("Use the other", () => keep(other))];
    choices.forEach((choice) => (choice.className = "plain"));
    const words = element("p", {}, element("strong", {}, heading), " Nothing was replaced. This is the other:");
    part.notice.replaceChildren(element("div", { className: "notice wary" }, words, element("pre", {}, other), row(...choices)));
  }

  function offerTheirs(part, { text, version }) {
    offer(part, "Another tab or device has a different draft.", text, () => ([part.saved, part.seen.value] = [withUnixLines(text), version]));
  }

  function setText(part, text) {
    part.box.value = text;
    part.box.dispatchEvent?.(new Event("input", { bubbles: true }));
    changed();
  }

  function restoreUnsent() {
    for (const copy of unsent()) {
      const part = parts.find(({ name }) => name === copy.name);
      if (!part) continue;
      const isSameIssue = copy.basedOn?.split(".")[0] === basedOn().value?.split(".")[0];
      const isSameDraft = [copy.seen, ""].includes(part.seen.value) || part.seen.value.startsWith(`${copy.page}.`);
      // After a reissue, only what staff will read is still worth having.
      if (copy.text === part.saved || !(isSameIssue || form.elements[`upload.${part.name}`])) part.isTouched = true;
      else if (isSameDraft && (copy.basedOn === basedOn().value || !isSameIssue)) setText(part, copy.text);
      else offer(part, "This browser has an older draft, and you have since worked elsewhere.", copy.text, () => (part.isTouched = true));
    }
  }

  async function changeFiles(list, name, values) {
    const body = new FormData();
    for (const value of values) body.append(name, value);
    const response = await post(list.dataset.address, body).catch(() => null);
    if (response?.ok) list.innerHTML = await response.text();
    form.querySelector(".failure").textContent = response && !response.ok ? `The files were not saved. ${await response.text()}` : "";
    return response?.ok;
  }

  // Until they are saved they stay in the chooser, and so go with a submission.
  async function upload(list, chooser) {
    const [first] = chooser.files;
    if (first && (await changeFiles(list, "file", [...chooser.files])) && chooser.files[0] === first) chooser.value = "";
  }

  for (const list of form.querySelectorAll(".draft-files")) {
    const chooser = list.parentElement.querySelector("[name^='upload.']");
    list.addEventListener("click", ({ target }) => target.matches("button") && changeFiles(list, "remove", [target.value]).then(refresh));
    chooser.addEventListener("change", () => {
      const going = upload(list, chooser).finally(() => uploads.delete(going) && refresh());
      uploads.add(going);
      refresh();
    });
  }

  let submitted;
  form.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (target === form) detail.parameters.serial = ++form.elements.serial.value;
  });
  form.addEventListener("htmx:beforeSend", ({ target, detail }) => {
    if (target === form) submitted = detail.requestConfig.formData;
  });
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.requestConfig.elt !== form) return;
    for (const part of detail.successful ? parts : []) {
      part.saved = part.sent = withUnixLines(submitted.get(`answer.${part.name}`) ?? "");
      part.notice.replaceChildren();
    }
    for (const input of detail.successful ? form.querySelectorAll("[name^='added.']") : []) {
      if (submitted.getAll(input.name).includes(input.value)) input.closest("li").remove();
    }
    changed();
    // Work from another device was joined with this, and the page must show it.
    if (detail.xhr.getResponseHeader("Page-Is-Behind")) save().then(() => location.reload());
  });

  form.addEventListener("input", changed);
  document.addEventListener("visibilitychange", () => document.hidden && send());
  window.addEventListener("online", save);
  document.addEventListener("save-drafts", save);
  window.addEventListener("beforeunload", (event) => holdsFiles() && event.preventDefault());
  // Text is safe in this browser if the server is slow, but a file is not.
  saveOpenForm = () => Promise.all([...uploads, Promise.race([save(), new Promise((resolve) => setTimeout(resolve, LEAVING_MS))])]);
  // The next page must find the draft saved.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !(unsaved().length || uploads.size) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    saveOpenForm().then(() => location.assign(link.href));
  });
  for (const part of parts.filter(({ seen }) => "overtaken" in seen.dataset)) {
    offer(part, "This is a draft, and you have submitted another answer since.", part.sent, () => {});
  }
  restoreUnsent();
  changed();
}

// The next person at a shared computer must not find them.
document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-signs-out]")) return;
  event.preventDefault();
  await saveOpenForm();
  const hasUnsent = stored((store) => Object.keys(store).some((key) => key.startsWith(PREFIX)));
  if (hasUnsent && !confirm("This browser has a draft that could not be saved. Open its question to save it. Sign out, and lose it?")) return;
  stored((store) => store.clear());
  delete event.target.dataset.signsOut;
  // A form cannot be submitted while its own submit event is being handled.
  setTimeout(() => event.target.requestSubmit(event.submitter));
});
