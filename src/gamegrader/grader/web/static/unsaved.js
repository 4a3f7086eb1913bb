// The browser asks before it leaves a form whose typing has not been saved.
const form = document.querySelector("form[data-unsaved]");
let isUnsaved = form.dataset.unsaved === "true";

form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("submit", () => (isUnsaved = false));
window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
