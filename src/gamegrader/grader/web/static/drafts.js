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
    const copy = kept.map(({ name, box, seen }) => ({ name, text: box.value, seen: seen.value, basedOn: basedOn().value }));
    const others = JSON.parse(stored((store) => store.getItem(key)) ?? "[]").filter(({ name }) => !parts.some((part) => part.name === name && part.isTouched));
    stored((store) => (copy.length + others.length ? store.setItem(key, JSON.stringify([...others, ...copy])) : store.removeItem(key)));
    const hasDraft = parts.some((part) => part.box.value.trim() && part.box.value !== part.sent) || form.querySelector("[name^='added.']");
    note.textContent = unsaved().length ? NOTES[hasFailed ? "failed" : "waiting"] : hasDraft && !kept.length ? NOTES.saved : "";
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
      if (theirs[part.name]) offer(part, theirs[part.name]);
      else [part.saved, part.seen.value] = [text, `${form.elements.page.value}.${serial}`];
    }
    refresh();
  }

  function save() {
    clearTimeout(timer);
    unsavedSince = null;
    return (saving = saving.then(send));
  }

  function offer(part, { text, version }) {
    function keep(chosen) {
      [part.saved, part.seen.value] = [withUnixLines(text), version];
      part.notice.replaceChildren();
      setText(part, chosen);
    }
    const choices = [button("Keep this one", () => keep(part.box.value)), button("Use the other", () => keep(text))];
    choices.forEach((choice) => (choice.className = "plain"));
    const words = element("p", {}, element("strong", {}, "Another tab or device has a different draft."), " Nothing was replaced. This is the other:");
    part.notice.replaceChildren(element("div", { className: "notice wary" }, words, element("pre", {}, text), row(...choices)));
  }

  function setText(part, text) {
    part.box.value = text;
    part.box.dispatchEvent?.(new Event("input", { bubbles: true }));
    changed();
  }

  function restoreUnsent() {
    for (const { name, text, seen, basedOn: older } of JSON.parse(stored((store) => store.getItem(key)) ?? "[]")) {
      const part = parts.find((one) => one.name === name);
      const isSameIssue = older?.split(".")[0] === basedOn().value?.split(".")[0];
      if (part) part.isTouched = true;
      // After a reissue, only what staff will read is still worth having.
      if (!part || text === part.saved || !(isSameIssue || form.elements[`upload.${name}`])) continue;
      if (older && isSameIssue) basedOn().value = older;
      part.seen.value = seen;
      setText(part, text);
    }
  }

  async function changeFiles(list, name, values) {
    const body = new FormData();
    for (const value of values) body.append(name, value);
    note.textContent = NOTES.waiting;
    const response = await post(list.dataset.address, body).catch(() => null);
    if (response?.ok) list.innerHTML = await response.text();
    form.querySelector(".failure").textContent = response && !response.ok ? `The files were not saved. ${await response.text()}` : "";
    refresh();
    if (!response) note.textContent = "The files could not be saved. Submit them before you leave this page.";
    return response?.ok;
  }

  for (const list of form.querySelectorAll(".draft-files")) {
    const chooser = list.parentElement.querySelector("[name^='upload.']");
    list.addEventListener("click", ({ target }) => target.matches("button") && changeFiles(list, "remove", [target.value]));
    // Until they are saved they stay in the chooser, and so go with a submission.
    chooser.addEventListener("change", async () => {
      const [first] = chooser.files;
      if (first && (await changeFiles(list, "file", [...chooser.files])) && chooser.files[0] === first) chooser.value = "";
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
  saveOpenForm = () => Promise.race([save(), new Promise((resolve) => setTimeout(resolve, LEAVING_MS))]);
  // The next page must find the draft saved.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || !unsaved().length || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    saveOpenForm().then(() => location.assign(link.href));
  });
  restoreUnsent();
  changed();
}

// The next person at a shared computer must not find them.
document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-signs-out]")) return;
  event.preventDefault();
  await saveOpenForm();
  stored((store) => store.clear());
  delete event.target.dataset.signsOut;
  // A form cannot be submitted while its own submit event is being handled.
  setTimeout(() => event.target.requestSubmit(event.submitter));
});
