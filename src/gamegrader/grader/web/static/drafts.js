// What has been typed but not submitted stays in this browser, so no lost connection or session loses it.
const PREFIX = "draft:";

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
      if (text !== seen[name]) drafts.set(name, text);
      if (drafts.get(name) === sent[name]) drafts.delete(name);
    }
    seen = now;
    if (drafts.size) store.setItem(key, JSON.stringify([...drafts]));
    else store.removeItem(key);
    note.textContent = Object.keys(now).some((name) => now[name] !== sent[name]) ? "Draft kept in this browser, not submitted." : "";
  }

  for (const [name, text] of stored()) {
    if (form.elements[name]) form.elements[name].value = text;
  }
  save();
  form.addEventListener("input", save);
  form.addEventListener("htmx:beforeSend", ({ target, detail }) => {
    if (target !== form) return;
    const parameters = detail.requestConfig.formData;
    sending = Object.fromEntries(Object.keys(typed()).map((name) => [name, parameters.get(name)]));
  });
  form.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (target === form && detail.successful) [sent, seen] = [sending, sending];
    save();
  });
}

// The next person at a shared computer must not find them.
document.addEventListener("submit", ({ target }) => {
  if (!target.matches("[data-signs-out]")) return;
  for (const key of Object.keys(storage() ?? {})) if (key.startsWith(PREFIX)) storage().removeItem(key);
});
