// Every page works without these.
import { keepDrafts } from "./drafts.js";
import "./failures.js";
import { markByKeys } from "./marking.js";
import { addSteps } from "./steps.js";
import { showOwnTime } from "./times.js";
import "./verdicts.js";
import { addWidget } from "./widgets/index.js";

const enhancements = {
  "form[data-draft]": keepDrafts,
  ".widget": addWidget,
  // The editor is large, so only a page with a program loads it.
  "textarea.program:enabled": async (box) => (await import("./editor.js")).addEditor(box),
  "figure[data-line]": addSteps,
  "time, [data-own-zone]": showOwnTime,
  "form[data-sends-itself]": (form) => form.submit(),
  "#marking": markByKeys,
};
const done = new WeakSet();

function enhance() {
  for (const [selector, improve] of Object.entries(enhancements)) {
    for (const element of document.querySelectorAll(selector)) {
      if (!done.has(element)) improve(element);
      done.add(element);
    }
  }
}

// By then htmx, which some of them send events to, is listening.
document.addEventListener("DOMContentLoaded", enhance);
document.body.addEventListener("htmx:afterSettle", enhance);
