// Before publishing: the whole assignment, as a chosen student will get it.
import { Preview } from "./preview.js";

let shown;

function start() {
  const pane = document.getElementById("preview");
  if (!pane || pane === shown) return;
  const about = JSON.parse((shown = pane).dataset.about);
  new Preview(pane, about).show({ document: about.document, is_whole: true });
}

start();
// The page may still be waiting for its job.
document.body.addEventListener("htmx:afterSettle", start);
