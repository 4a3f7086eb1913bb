// A browser opens only six connections to a site. A tab in the background must not hold one to wait for a verdict.
document.body.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.matches("[data-awaits-verdict]") && document.hidden) event.preventDefault();
});

// On a phone, the verdict that matters may be far from the Submit button.
document.body.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (!detail?.requestConfig?.elt.matches("[data-awaits-verdict], form[data-draft]") || document.querySelector("[data-awaits-verdict]")) return;
  const isTyping = document.activeElement.matches("textarea, .editor");
  if (!isTyping) document.querySelector(".question .verdict:is(.bad, .wary)")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
});
