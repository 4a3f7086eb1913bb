// A browser opens only six connections to a site. A tab in the background must not hold one to wait for a verdict.
document.body.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-awaits-verdict]") && document.hidden) event.preventDefault();
});
