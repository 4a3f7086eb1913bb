// A control's key is its aria-keyshortcuts. The keys work anywhere on the page, except while typing.
export function markByKeys(form) {
  const { comment, none } = form.elements;
  const leaveBox = () => form.focus({ preventScroll: true });
  let isChanged = "unsaved" in form.dataset;

  function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
    const editor = target.closest(".edit-item > div");
    if (key === "Escape") return leaveBox;
    // What a scanned answer says is typed in a form of its own.
    if (key === "Enter" && target.closest("#reading")) return (ctrlKey || metaKey) && (() => target.form.querySelector("button").click());
    if (key === "Enter" && editor) return () => editor.querySelector("button").click();
    if (key === "Enter" && (ctrlKey || metaKey || !target.matches("a, button, summary, select, textarea"))) return () => form.requestSubmit();
    if (ctrlKey || metaKey || altKey || target.matches("textarea, select, [type=text]")) return null;
    // Arrows scroll a wide formula.
    if (key.startsWith("Arrow") && target.scrollWidth > target.clientWidth && target !== document.body) return null;
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
    return control && (() => use(control));
  }

  function use(control) {
    if (control.matches("a, button, [type=checkbox]")) return control.click();
    control.focus();
    if (control.matches("select")) control.showPicker?.();
  }

  document.addEventListener("keydown", (event) => {
    const act = actionFor(event);
    if (!act) return;
    event.preventDefault();
    if (!event.repeat) act();
  });
  // A click in a PDF gives it the keyboard.
  window.addEventListener("blur", () => setTimeout(() => document.activeElement.matches("iframe") && leaveBox()));
  window.addEventListener("beforeunload", (event) => isChanged && event.preventDefault());
  form.addEventListener("submit", () => (isChanged = false));

  // Moving to another answer saves the mark first.
  for (const link of document.querySelectorAll("a[data-item]")) {
    link.addEventListener("click", (event) => {
      if (!isChanged) return;
      event.preventDefault();
      form.elements.then.value = link.dataset.item;
      form.requestSubmit();
    });
  }

  form.addEventListener("input", ({ target }) => {
    isChanged = true;
    if (target === none) form.querySelectorAll("[name=items]").forEach((box) => (box.checked = false));
    if (target.name === "items" && none) none.checked = false;
  });
  form.querySelector("[data-comments]")?.addEventListener("change", ({ target }) => {
    comment.value = [comment.value.trimEnd(), target.value].filter(Boolean).join("\n");
    target.value = "";
    leaveBox();
  });
  for (const editor of form.querySelectorAll(".edit-item")) {
    editor.addEventListener("toggle", () => editor.open && editor.querySelector("[type=text]").focus());
  }
  for (const button of document.querySelectorAll("[data-turns]")) {
    const photo = button.closest(".handed-in").querySelector("img");
    button.addEventListener("click", () => {
      photo.dataset.turned = (+(photo.dataset.turned ?? 0) + 1) % 4;
      leaveBox();
    });
  }
  if (!document.querySelector("#marking [autofocus], #reading [autofocus]")) leaveBox();
}
