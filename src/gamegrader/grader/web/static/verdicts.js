// A browser opens only six connections to a site. Waiting for verdicts must leave some for the next answer.
const MOST_WAITING = 2;
let waiting = 0;

document.body.addEventListener("htmx:beforeRequest", (event) => {
  if (!event.target.matches("[data-awaits-verdict]")) return;
  if (waiting >= MOST_WAITING || document.hidden) return event.preventDefault();
  waiting += 1;
  event.detail.xhr.addEventListener("loadend", () => (waiting -= 1));
});
