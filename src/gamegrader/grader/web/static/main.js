// Every page works without these.
import { countDown } from "./clock.js";
import { keepDrafts } from "./drafts.js";
import "./failures.js";
import { markByKeys } from "./marking.js";
import "./menus.js";
import { addSteps } from "./steps.js";
import "./verdicts.js";
import { addWidget } from "./widgets/index.js";
import { addWordsToChoices } from "./widgets/lettered.js";
import { addPreview } from "./widgets/preview.js";
import { addStage, offerOnStage } from "./widgets/stage.js";

const enhancements = {
  "form[data-draft]": keepDrafts,
  "[data-seconds-left]": countDown,
  ".stage": addStage,
  ".widget": addWidget,
  ".choices[data-lettered]": addWordsToChoices,
  ".preview[data-for]": addPreview,
  // The editor is large, so only a page with a program loads it.
  "textarea.program:enabled": async (box) => (await import("./editor.js")).addEditor(box),
  ".question .verdict figure": offerOnStage,
  "figure[data-line]:not(.stage *)": addSteps,
  "[data-own-zone]": chooseOwnZone,
  ".tabs [aria-current]": (tab) => (tab.parentElement.scrollLeft = tab.offsetLeft - innerWidth / 2),
  "select[data-submits]": (select) => select.addEventListener("change", () => select.form.requestSubmit()),
  "form[data-sends-itself]": (form) => form.submit(),
  "#marking": markByKeys,
};
const done = new WeakSet();

function chooseOwnZone(select) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === own)) select.value = own;
}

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
