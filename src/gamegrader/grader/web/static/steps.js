// Buttons that step through the line of play on a board.
import { element, iconButton, picture } from "./widgets/parts.js";

const MOVE_MS = 750;
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export function addSteps(figure) {
  const { play } = JSON.parse(figure.dataset.line);
  const whole = figure.querySelector("svg");
  const said = element("span", { className: "muted", role: "status" }, `${play.length} ${play.length > 1 ? "moves" : "move"}`);
  const frames = new Map();
  let [shown, asked, timer] = [play.length, 0, null];

  async function frame(moves) {
    if (!frames.has(moves)) {
      const response = await fetch(`/frame?${new URLSearchParams({ figure: figure.dataset.line, moves })}`).catch(() => null);
      if (response?.ok) frames.set(moves, await response.text());
    }
    return frames.get(moves);
  }

  async function go(moves, goesOn = false) {
    clearTimeout(timer);
    shown = Math.min(Math.max(moves, 0), play.length);
    const own = ++asked;
    const svg = await frame(shown);
    if (own !== asked) return;
    figure.querySelector("svg").replaceWith(svg ? picture(svg) : whole);
    const move = shown ? `Move ${shown} of ${play.length}: ${play[shown - 1]}` : "Before the first move";
    said.textContent = svg ? move : "That step could not be fetched.";
    if (goesOn && svg && shown < play.length && figure.isConnected) timer = setTimeout(go, MOVE_MS, shown + 1, true);
  }

  const buttons = [
    iconButton("skip-back", "Start", () => go(0)),
    iconButton("chevron-left", "Back", () => go(shown - 1)),
    iconButton("chevron-right", "Forward", () => go(shown + 1)),
    iconButton("skip-forward", "End", () => go(play.length)),
    iconButton("play", "Play the moves", () => go(0, true)),
  ];
  const steps = element("div", { className: "row steps" }, ...buttons, said);
  steps.onkeydown = ({ key }) => {
    if (key in STEPS) go(shown + STEPS[key]);
  };
  figure.append(steps);
  return { play: () => go(0, true) };
}
