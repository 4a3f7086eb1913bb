// htmx ignores a request that fails. A student must know that an answer was not taken.
document.body.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const notice = target.matches("form") && target.querySelector(".failure");
  if (!notice) return;
  const isOurs = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const cause = isOurs ? detail.xhr.responseText : "The server did not answer. Submit again.";
  notice.textContent = detail.successful ? "" : `Not submitted. ${cause}`;
  if (!detail.successful || detail.requestConfig.elt !== target) return;
  target.querySelectorAll("[type=file]").forEach((input) => (input.value = ""));
  target.querySelectorAll(".reading").forEach((reading) => reading.replaceChildren());
});
