// Choices and lines are lettered in the statement, or in a part's prompt. On a page with scripts they move to where they are picked.
import { element } from "./parts.js";

const letterOf = (block) => block.firstChild?.nodeName === "STRONG" && /^([A-Z])\.$/.exec(block.firstChild.textContent)?.[1];

/** For each letter, its blocks taken out of the statement. Null, with nothing taken, if they cannot be told apart. */
export function takeLettered(inside, letters) {
  const statement = [...inside.closest(".question").querySelectorAll(":scope > .statement")].at(-1);
  const inPrompt = [...(inside.closest(".part")?.querySelector(".prompt")?.children ?? [])];
  const blocks = inPrompt.some(letterOf) ? inPrompt : [...(statement?.children ?? [])];
  const starts = blocks.filter(letterOf).slice(-letters.length);
  if (starts.map(letterOf).join() !== letters.join()) return null;
  const places = starts.map((start) => blocks.indexOf(start));
  return new Map(letters.map((letter, at) => [letter, element("div", { className: "words" }, ...blocks.slice(places[at], places[at + 1]))]));
}

export function addWordsToChoices(choices) {
  const radios = [...choices.querySelectorAll("input:not([value=''])")];
  const words = takeLettered(choices, radios.map((radio) => radio.value));
  if (!words) return;
  choices.classList.add("worded");
  for (const radio of radios) radio.nextElementSibling.replaceWith(words.get(radio.value));
}
