// htmx ignores a request that fails. A student must know that an answer was not taken.
const isConflict = (xhr) => xhr.status === 409 && xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
const DOUBLE_TAP_MS = 500;
const filesSent = new WeakSet();

document.body.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (isConflict(detail.xhr)) detail.shouldSwap = true;
});
document.body.addEventListener("htmx:beforeSend", ({ target }) => {
  if (target.matches("form")) for (const input of target.querySelectorAll("[type=file]")) [...input.files].forEach((file) => filesSent.add(file));
});
document.body.addEventListener("htmx:afterRequest", report, { capture: true });

function report({ target, detail }) {
  // When a poll replaces itself, htmx sends its event to the form around it. That says nothing of an answer.
  const notice = target === detail.requestConfig.elt && target.matches("form") && target.querySelector(".failure");
  if (!notice) return;
  const isOurs = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const cause = isConflict(detail.xhr) ? "" : isOurs ? detail.xhr.responseText : "The server did not answer. Submit again.";
  notice.textContent = detail.successful ? "" : `Not submitted. ${cause}`;
  if (!detail.successful) return;
  // A file that was chosen while the request was under way stays.
  for (const input of target.querySelectorAll("[type=file]")) if (filesSent.has(input.files[0])) input.value = "";
  target.querySelectorAll(".reading, .conflict").forEach((element) => element.replaceChildren());
}

// The second click of a double click would use up a sign-in link, or lose the page that the first one brings.
// Nor may it press whatever a verdict has just moved under the finger.
let submittedAt = -Infinity;
document.addEventListener("click", (event) => {
  const isSubmit = event.target.closest("button")?.type === "submit";
  const isSecondTap = event.pointerType === "touch" && event.timeStamp - submittedAt < DOUBLE_TAP_MS;
  if (isSecondTap || (isSubmit && event.detail > 1)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (isSubmit) submittedAt = event.timeStamp;
}, { capture: true });

// A page that Back brings out of the browser's cache is a new showing of its forms, which may be sent again.
window.addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const input of document.querySelectorAll("[name=form_id]")) input.value += "+";
});
