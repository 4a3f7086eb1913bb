// The one board of a question. It shows one scene at a time: a part's widget, the statement's own figure, or feedback.
import { addSteps } from "../steps.js";
import { button, element, refill, withIcon } from "./parts.js";

// The share of the window's height above which the board would leave no room for the parts under it.
const TALLEST = 0.62;
const stages = new WeakMap();

export const stageOf = (inside) => stages.get(inside.closest(".question"));

export function addStage(stage) {
  const question = stage.closest(".question");
  const parts = [...question.querySelectorAll(".part")];
  const place = stage.querySelector(".scene");
  const drawn = place.querySelector("svg");
  const tabs = element("div", { className: "scenes", role: "group", ariaLabel: "What the board shows" });
  const start = { title: "Start", view: place.firstElementChild };
  const feedbackSeen = new Set([...question.querySelectorAll(".verdict svg[data-kind]")].map((svg) => svg.ariaLabel));
  const scenes = [];
  // `answering` is the last part to have had the board, and gets it back after the start or feedback.
  let [current, answering, feedback, isChosen, isNew] = [start, null, null, false, false];

  function show(scene) {
    const scrolled = place.querySelector(".scroll")?.scrollLeft;
    if (scene !== feedback) feedback = null;
    if (scenes.includes(scene)) answering = scene;
    current = scene;
    if (place.firstElementChild !== scene.view) {
      place.replaceChildren(scene.view);
      scrollAcross(scrolled);
    }
    for (const one of scenes) {
      one.part.classList.toggle("has-board", one === scene && parts.length > 1);
      one.opener.ariaPressed = one === scene;
    }
    showTabs();
  }

  /** A tree opens at its root. */
  function scrollAcross(scrolled) {
    const pane = place.querySelector(".scroll");
    if (pane) pane.scrollLeft = scrolled ?? (drawn?.dataset.kind === "tree" ? (pane.scrollWidth - pane.clientWidth) / 2 : 0);
  }

  function showTabs() {
    const offered = [scenes.some((one) => one.isLater) && start, ...scenes, feedback].filter(Boolean);
    if (feedback && !scenes.length) offered.unshift(start);
    const tab = (one) => (one.tab ??= button(one.title, () => pressTab(one), `Show: ${one.title}`));
    for (const one of offered) tab(one).ariaPressed = one === current;
    if (offered.some((one, at) => tabs.children[at] !== one.tab) || tabs.children.length > offered.length) refill(tabs, ...offered.map(tab));
    tabs.hidden = offered.length < 2;
    if (current.tab) tabs.scrollLeft = current.tab.offsetLeft - (tabs.clientWidth - current.tab.offsetWidth) / 2;
  }

  function choose(scene) {
    isChosen = true;
    show(scene);
  }

  /** The tabs may go when feedback is left, and the focus must not go with them. */
  function pressTab(scene) {
    choose(scene);
    if (tabs.hidden) goTo(scene);
  }

  function goTo(scene) {
    choose(scene);
    stage.scrollIntoView({ block: "nearest" });
    scene.view.querySelector(":enabled:not([tabindex='-1'])")?.focus({ preventScroll: true });
  }

  /** Moves a widget's board here if it is the statement's, and says whether the widget is on the stage. */
  function add(part, about, controls, tools) {
    const pane = controls.querySelector(".pane");
    if (!pane || !(about.replaces || pane.querySelector("svg")?.ariaLabel === drawn?.ariaLabel)) return Boolean(about.on_table);
    const scene = { part, view: pane, title: part.dataset.title, isLater: Boolean(about.replaces || about.played || about.moves) };
    scene.opener = withIcon("mouse-pointer-click", button(about.readOnly ? "Show on the board" : "Use the board", () => goTo(scene)));
    if (parts.length > 1) tools.prepend(scene.opener);
    pane.remove();
    pane.addEventListener("focusin", () => (isChosen = true));
    scenes.push(scene);
    scenes.sort((a, b) => parts.indexOf(a.part) - parts.indexOf(b.part));
    show(part.contains(document.activeElement) ? scene : isChosen ? current : scenes[0]);
    return true;
  }

  /** A figure of feedback is shown on the board. One that has just arrived is played at once. */
  function offer(figure, steps) {
    const label = figure.querySelector("svg").ariaLabel;
    const scene = { title: "Feedback", view: figure };
    const opener = withIcon("play", button(steps ? "Play it on the board" : "Show it on the board", () => open(goTo)));
    opener.className = "plain";
    function open(by) {
      feedback = scene;
      by(scene);
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches) steps?.play();
    }
    figure.replaceWith(element("p", { className: "on-board" }, opener));
    if (!feedbackSeen.has(label) && !isNew) {
      open(choose);
      // Of several that arrive together, the first is shown.
      isNew = true;
      queueMicrotask(() => (isNew = false));
    }
    feedbackSeen.add(label);
  }

  function turnTo({ target, type }) {
    const part = target.closest(".part");
    if (!part || target.closest(".verdict") || (type === "settled" && !part.contains(document.activeElement))) return;
    const own = scenes.find((one) => one.part === part);
    // A part that has no use for the board may be about the position in the statement.
    if (own || current.isLater) choose(own ?? start);
  }

  for (const type of ["focusin", "click", "settled"]) question.addEventListener(type, turnTo);
  question.addEventListener("submit", () => feedback && show(answering ?? start));
  place.addEventListener("click", ({ target }) => answering && !scenes.includes(current) && target.closest("svg") && choose(answering));
  tabs.hidden = true;
  stage.prepend(tabs);
  measure(stage);
  stages.set(question, { add, offer, kind: drawn?.dataset.kind });
}

/** The style sheet pins a board that leaves room, and keeps what has the focus out from under it. */
function measure(stage) {
  new ResizeObserver(() => {
    stage.classList.toggle("leaves-room", stage.offsetHeight <= TALLEST * innerHeight);
    stage.closest(".question").style.setProperty("--stage-height", `${stage.offsetHeight}px`);
  }).observe(stage);
}

export function offerOnStage(figure) {
  const steps = figure.dataset.line ? addSteps(figure) : null;
  const stage = stageOf(figure);
  if (stage && stage.kind === figure.querySelector("svg")?.dataset.kind) stage.offer(figure, steps);
}
