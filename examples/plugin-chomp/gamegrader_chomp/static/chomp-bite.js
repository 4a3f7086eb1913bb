// A click on a square gives it as the answer, and shades all that the bite eats.
import { board } from "./board.js";
import { namesIn, styleSheet } from "./parts.js";

await styleSheet("chomp-bite.css");

export default function bite(about, write) {
  const bar = board(about, (square) => {
    write(square);
    show(square);
  });

  function show(bitten) {
    const isEaten = (square) => bitten && square[0] >= bitten[0] && square[1] >= bitten[1];
    bar.paint((square) => (isEaten(square) ? { kind: "eaten", text: square === bitten ? "✓" : "", says: "eaten" } : null));
  }

  return {
    help: "Click the square to bite.",
    view: [bar.view],
    load: (text) => show(namesIn(text, bar.names)[0]),
  };
}
