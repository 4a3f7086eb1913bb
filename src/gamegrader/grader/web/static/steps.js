// Buttons that step through the line of play on a board.
import { button, element, picture } from "./widgets/parts.js";

export function addSteps(figure) {
  const { play } = JSON.parse(figure.dataset.line);
  const whole = figure.querySelector("svg");
  const said = element("span", { className: "muted", role: "status" });
  let shown = play.length;

  async function go(moves) {
    shown = Math.min(Math.max(moves, 0), play.length);
    const asked = shown;
    const query = new URLSearchParams({ figure: figure.dataset.line, moves: asked });
    const response = await fetch(`/frame?${query}`).catch(() => null);
    const drawn = response?.ok ? picture(await response.text()) : whole;
    if (asked !== shown) return;
    figure.querySelector("svg").replaceWith(drawn);
    const move = asked ? `Move ${asked} of ${play.length}: ${play[asked - 1]}` : "Before the first move";
    said.textContent = response?.ok ? move : "That step could not be fetched.";
  }

  const buttons = [button("Start", () => go(0)), button("Back", () => go(shown - 1)), button("Forward", () => go(shown + 1))];
  figure.append(element("div", { className: "row steps" }, ...buttons, said));
}
